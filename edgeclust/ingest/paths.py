"""Places in a decoded payload, and names made from what is there."""

from collections.abc import Iterable, Mapping
from typing import Any

from edgeclust.settings.ingest import PLACEHOLDER

KEY = ("key",)


def _follow(tree: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        if type(tree) is dict:
            tree = tree.get(key)
        elif type(tree) is list and key.isdecimal() and len(key) < 6:
            index = int(key)
            tree = tree[index] if index < len(tree) else None
        else:
            return None
    return tree


class Paths:
    """Dotted paths, to be tried in turn. The empty one is the payload itself.

    >>> Paths(["ts", "meta.sent.0"]).find({"meta": {"sent": [7, 8]}})
    7
    """

    def __init__(self, dotted: Iterable[str]) -> None:
        self.paths = tuple([tuple(path.split(".")) if path else () for path in dotted])

    def find(self, tree: Any) -> Any:
        for path in self.paths:
            found = _follow(tree, path)
            if found is not None:
                return found
        return None


class Template:
    """A name with `{placeholders}`. Those that the topic does not fill are looked up in each record.

    An empty one takes the slash before it along. If a record fills none, the name is `fallback`.

    >>> Template("{site}/{model}/{channel}/{id}", {"site": "roof"}, "").fill({"model": "TH", "id": 7}, None)
    'roof/TH/7'
    """

    def __init__(self, template: str, levels: Mapping[str, str], fallback: str) -> None:
        self._fallback = fallback
        self._pieces: list[tuple[str, str, tuple[str, ...]]] = []  # fixed text, a slash or none, a path
        parts = PLACEHOLDER.split(template)
        text = ""
        for index in range(1, len(parts), 2):
            literal, name = parts[index - 1], parts[index]
            slash = "/" if literal.endswith("/") else ""
            text += literal.removesuffix("/")
            if name not in levels:
                self._pieces.append((text, slash, tuple(name.split("."))))
                text = ""
            elif levels[name]:
                text += slash + levels[name]
        text += parts[len(parts) - 1]
        self.fixed = None if self._pieces else text
        if text:
            self._pieces.append((text, "", ()))

    def fill(self, record: Any, key: Any) -> str:
        """`key` is the record's own key, where a rule's `each` gives it one."""
        parts = []
        found = False
        for piece in self._pieces:
            if piece[0]:
                parts.append(piece[0])
            if piece[2]:
                text = _as_text(key if key is not None and piece[2] == KEY else _follow(record, piece[2]))
                if text:
                    found = True
                    if parts:
                        parts.append(piece[1])
                    parts.append(text)
        return "".join(parts) if found else self._fallback


def _as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is dict:  # tags
        return "/".join(
            [
                item if type(item) is str else _as_text(item)
                for item in value.values()
                if type(item) is not dict
            ]
        )
    return str(value) if type(value) is int or type(value) is float else ""
