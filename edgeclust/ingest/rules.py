"""Which rules apply to a topic, and what they come to together."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from edgeclust.ingest import reasons
from edgeclust.ingest.paths import Paths
from edgeclust.ingest.patterns import TopicPattern
from edgeclust.settings.ingest import PLACEHOLDER, FieldRules, IngestSettings, Rule

TOPIC_PARTS = ("topic", "parent", "leaf", "key")  # placeholders that every rule has


@cache
def conventions() -> IngestSettings:
    text = Path(__file__).with_name("conventions.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), IngestSettings)


class Matcher:
    """One rule, ready to be tried."""

    def __init__(self, rule: Rule, built_in: bool) -> None:
        self.rule = rule
        self.built_in = built_in
        self.conditional = bool(rule.when or rule.payload)
        self.patterns = [TopicPattern(pattern) for pattern in rule.topics]
        self._kind = rule.payload
        self._needed = [Paths([path]) for path in rule.when]

    def levels_of(self, topic: str, levels: list[str]) -> dict[str, str] | None:
        """The levels that the first fitting pattern names."""
        for pattern in self.patterns:
            named = pattern.match(levels) if pattern.clue in topic else None
            if named is not None:
                return named
        return None

    def accepts(self, kind: str, record: Any) -> bool:
        if self._kind is not None and self._kind != kind:
            return False
        for path in self._needed:  # noqa: SIM110 (a generator would cost more than the test)
            if path.find(record) is None:
                return False
        return True

    def field_rules(self) -> FieldRules:
        """The rule's lists. The keys that it takes a name or a time from are no measurements."""
        rule = self.rule
        levels = {name.rstrip(".") for topic in rule.topics for name in PLACEHOLDER.findall(topic)}
        keys = PLACEHOLDER.findall(f"{rule.device or ''}{rule.field or ''}")
        spent = [key for key in (*keys, *rule.time) if key not in levels and key not in TOPIC_PARTS]
        return msgspec.structs.replace(rule, ignore=(*rule.ignore, *spent))


class RuleBook:
    """The user's rules, of which all that fit apply, and then the first built-in one that fits."""

    def __init__(self, settings: IngestSettings) -> None:
        self.settings = settings
        excluding = [Rule(topics=settings.exclude, skip=True)] if settings.exclude else []
        self._matchers = [Matcher(rule, False) for rule in (*excluding, *settings.rule)]
        self._matchers += [Matcher(rule, True) for rule in conventions().rule]

    def candidates(self, topic: str) -> tuple[Matcher, ...]:
        """The rules that may apply to the topic, depending on the payload."""
        levels = topic.split("/")
        found = []
        for matcher in self._matchers:
            if matcher.levels_of(topic, levels) is not None:
                found.append(matcher)
                if matcher.built_in and not matcher.conditional:
                    break
        return tuple(found)

    def layers(self, chosen: Sequence[Matcher]) -> list[FieldRules]:
        """The lists of fields, from the most particular to the most general."""
        own = msgspec.structs.replace(self.settings, ignore=(*self.settings.ignore, *self.settings.time))
        users = [matcher.field_rules() for matcher in chosen if not matcher.built_in]
        built_in = [matcher.field_rules() for matcher in chosen if matcher.built_in]
        return [*users, own, *built_in, conventions()]


def choose(candidates: tuple[Matcher, ...], kind: str, record: Any) -> tuple[Matcher, ...]:
    """Those that apply to this payload."""
    chosen = []
    for matcher in candidates:
        if not matcher.conditional or matcher.accepts(kind, record):
            chosen.append(matcher)
            if matcher.built_in:
                break
    return tuple(chosen)


def setting(chosen: Sequence[Matcher], name: str, default: Any) -> Any:
    """What the first rule that sets it says."""
    for matcher in chosen:
        value = getattr(matcher.rule, name)
        if value is not None and value != ():
            return value
    return default


def skip_reason(matchers: Sequence[Matcher], payload_known: bool) -> str | None:
    for matcher in matchers:
        if matcher.conditional and not payload_known:
            if not matcher.rule.skip and (matcher.built_in or matcher.rule.skip is not None):
                return None  # the payload may yet win it for a rule that reads it
        elif matcher.rule.skip is not None:
            if not matcher.rule.skip:
                return None
            return reasons.NOT_A_MEASUREMENT if matcher.built_in else reasons.EXCLUDED
    return None
