"""Patterns for topics and field names. They can arrive over MQTT, so none is a regular expression."""

import re
from collections.abc import Iterable

from edgeclust.wildcards import fits

LITERAL = 0
GLOB = 1
ONE = 2
SPAN = 3
WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\s:-]+")


class _Level:
    def __init__(self, level: str) -> None:
        self.text = level
        self.pieces = level.split("*")
        self.kind = GLOB if "*" in level else LITERAL
        if level in ("+", "#") or level.startswith("{"):
            self.kind = SPAN if level == "#" or level.endswith("...}") else ONE
            self.text = level.strip("+#{}.")


class TopicPattern:
    """An MQTT filter in which `#` may stand anywhere, and levels can be given names.

    >>> TopicPattern("{site...}/pump-*/{field}").match(["north", "hall", "pump-3", "flow"])
    {'field': 'flow', 'site': 'north/hall'}
    """

    def __init__(self, pattern: str) -> None:
        self._levels = [_Level(level) for level in pattern.split("/")]
        pieces = [piece for level in self._levels if level.kind <= GLOB for piece in level.pieces]
        self.clue = max(pieces, key=len, default="")  # a topic without this text cannot fit

    def match(self, levels: list[str]) -> dict[str, str] | None:
        """The named levels, or None if the topic does not fit."""
        return self._match(levels, 0, 0)

    def _match(self, levels: list[str], step: int, at: int) -> dict[str, str] | None:
        if step == len(self._levels):
            return {} if at == len(levels) else None
        level = self._levels[step]
        if level.kind == SPAN:
            shortest = 1 if level.text else 0
            for end in range(at + shortest, len(levels) + 1):
                named = self._match(levels, step + 1, end)
                if named is not None:
                    if level.text:
                        named[level.text] = "/".join(levels[at:end])
                    return named
            return None
        if at == len(levels) or (level.kind == LITERAL and levels[at] != level.text):
            return None
        if level.kind == GLOB and not fits(levels[at], level.pieces, True, True):
            return None
        named = self._match(levels, step + 1, at + 1)
        if named is not None and level.kind == ONE and level.text:
            named[level.text] = levels[at]
        return named


def spellings_of(name: str) -> tuple[str, ...]:
    """The forms in which names and patterns are compared: case and the style of word breaks don't count.

    >>> spellings_of("Wifi/LinkCount")
    ('.wifi.link_count.', '.wifi.linkcount.')
    """
    dotted = f".{name.replace('/', '.')}."
    return tuple(dict.fromkeys([WORD_BREAK.sub("_", dotted).lower(), dotted.lower()]))


class NamePatterns:
    """Each pattern is one or more whole keys of a dotted name, with `*` for any text.

    It covers what lies below those keys too, unless it ends in `$`.

    >>> patterns = NamePatterns(["wifi", "port$"])
    >>> [patterns.match(spellings_of(name), False) for name in ("wifi.db", "port.amps")]
    [True, False]
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = [
            (form.split("*"), pattern.endswith("$"))
            for pattern in patterns
            for form in spellings_of(pattern.removesuffix("$"))
        ]

    def match(self, spellings: tuple[str, ...], whole: bool) -> bool:
        """With `whole`, every pattern must reach the name's end."""
        for spelling in spellings:
            for pieces, to_end in self._patterns:
                if fits(spelling, pieces, False, whole or to_end):
                    return True
        return False
