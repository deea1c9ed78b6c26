"""What a field is, judged by its name: a measurement, a counter, or neither."""

import re
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from edgeclust.ingest.limits import MAX_NAME
from edgeclust.ingest.patterns import NamePatterns, spellings_of
from edgeclust.settings.ingest import FieldRules

RATE_SUFFIX = "_per_hour"
NAMELESS_END = re.compile(r"(\.(\d+|value))+$")  # `Total.0` and `energy.value` count as `Total` and `energy`

_compiled = lru_cache(maxsize=256)(NamePatterns)  # most policies share most of their lists


def is_name(text: str) -> bool:
    """Whether it may name a device or a feature. JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return 0 < len(text) <= MAX_NAME and (text.isascii() or text.encode(errors="replace").decode() == text)


class Field:
    """One place in a payload. The fields below it are added as they are met."""

    def __init__(self, name: str, ignored: bool, counter: bool) -> None:
        self.name = name
        self.feature = name + RATE_SUFFIX if counter else name  # its name in readings
        self.ignored = ignored
        self.counter = counter
        self.weight = 1.0 + crc32(name.encode(errors="replace")) / 2.0**32  # its part in fingerprints
        self.children: dict[object, Field] = {}
        self.first_child: Field | None = None  # in the order that they last came in
        self.next_sibling: Field | None = None
        self.last_key: object = None


class FieldPolicy:
    """Layers of rules, of which the first to mention a field decides."""

    def __init__(self, layers: Sequence[FieldRules]) -> None:
        self.missing = tuple({float(marker) for layer in layers for marker in layer.missing})
        self._layers = [
            (_compiled(layer.keep), _compiled(layer.ignore), _compiled(layer.counters)) for layer in layers
        ]

    def field(self, name: str) -> Field:
        spellings, stems = spellings_of(name), spellings_of(NAMELESS_END.sub("", name))
        for keep, ignore, counters in self._layers:
            if keep.match(spellings, False):
                break
            if ignore.match(spellings, False):
                return Field(name, True, False)
            if counters.match(stems, True) or counters.match(spellings, True):
                return Field(name, False, True)
        return Field(name, False, False)
