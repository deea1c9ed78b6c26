"""Topic filters that never overlap, since a broker may send one copy of a message for each that matches."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest

from edgeclust.records.messages import Message

CACHED_TOPICS = 2048
LONGEST_CACHED = 200


def covers(wide: str, narrow: str) -> bool:
    """Whether `wide` matches all that `narrow`, a filter or a topic, does.

    >>> covers("a/#", "a/+/c"), covers("a/+", "a/#"), covers("#", "$SYS/uptime")
    (True, False, False)
    """
    return _union(wide, narrow) == wide


def _union(first: str, second: str) -> str | None:
    """The narrowest filter that covers both, or None if no topic matches both."""
    if first.startswith("$") != second.startswith("$"):
        return None
    levels: list[str] = []
    for one, other in zip_longest(first.split("/"), second.split("/")):
        if "#" in (one, other):
            return "/".join([*levels, "#"])
        if one is None or other is None or (one != other and "+" not in (one, other)):
            return None
        levels.append(one if one == other else "+")
    return "/".join(levels)


class Coverage:
    """`filters` are disjoint and cover those wanted. `narrow` drops what they let in besides.

    >>> Coverage(["a/+/c", "a/b/+", "d/#", "d/e"]).filters
    ['a/+/+', 'd/#']
    """

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = wanted = list(wanted)
        self.filters: list[str] = []
        for new in wanted:
            while joined := next(((old, both) for old in self.filters if (both := _union(old, new))), None):
                self.filters.remove(joined[0])
                new = joined[1]
            self.filters.append(new)
        self._widened = [name for name in self.filters if name not in wanted]
        self._is_surplus_cached = lru_cache(CACHED_TOPICS)(self._is_surplus)

    def narrow(self, messages: list[Message]) -> list[Message]:
        if not self._widened:
            return messages
        cached, plain = self._is_surplus_cached, self._is_surplus
        return [m for m in messages if not (cached if len(m.topic) <= LONGEST_CACHED else plain)(m.topic)]

    def _is_surplus(self, topic: str) -> bool:
        let_in = any(covers(name, topic) for name in self._widened)
        return let_in and not any(covers(name, topic) for name in self._wanted)
