"""Places in a decoded payload, and names made from what is there."""

from collections.abc import Iterable, Mapping
from typing import Any

from edgeclust.settings.ingest import PLACEHOLDER


def _follow(tree: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        if type(tree) is dict:
            members = tree
            tree = members.get(key)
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


class _Placeholder:
    def __init__(self, before: str, slash: str, name: str) -> None:
        self.before = before  # fixed text
        self.with_slash = before + slash
        self.path = tuple(name.split("."))
        self.is_key = name == "key"


class Template:
    """A name with `{placeholders}`. Those that the topic does not fill are looked up in each record.

    An empty one takes the slash before it along. If a record fills none, the name is `fallback`.

    >>> Template("{site}/{model}/{channel}/{id}", {"site": "roof"}, "").fill({"model": "TH", "id": 7}, None)
    'roof/TH/7'
    """

    def __init__(self, template: str, levels: Mapping[str, str], fallback: str) -> None:
        self._fallback = fallback
        self._placeholders: list[_Placeholder] = []
        parts = PLACEHOLDER.split(template)
        text = ""
        for index in range(1, len(parts), 2):
            literal, name = parts[index - 1], parts[index]
            slash = "/" if literal.endswith("/") else ""
            text += literal.removesuffix("/")
            if name not in levels:
                self._placeholders.append(_Placeholder(text, slash, name))
                text = ""
            elif levels[name]:
                text += slash + levels[name]
        self._ending = text + parts[len(parts) - 1]
        self.fixed = None if self._placeholders else self._ending

    def fill(self, record: Any, key: Any) -> str:
        """`key` is the record's own key, where a rule's `each` gives it one."""
        name = ""
        found = False
        for placeholder in self._placeholders:
            value = key if placeholder.is_key and key is not None else _follow(record, placeholder.path)
            text = "" if value is None else _as_text(value)
            if text:
                found = True
                if name:
                    name = f"{name}{placeholder.with_slash}{text}"
                else:
                    name = placeholder.with_slash + text if placeholder.before else text
            elif placeholder.before:
                name += placeholder.before
        return (name + self._ending if self._ending else name) if found else self._fallback


def _as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is dict:  # tags
        tags, text = value, ""
        for item in tags.values():
            if type(item) is not dict:
                text = f"{text}/{_as_text(item)}" if text else _as_text(item)
        return text
    return str(value) if type(value) is int or type(value) is float else ""
