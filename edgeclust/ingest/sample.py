"""The values of one record, picked out of its decoded payload."""

from sys import getsizeof
from typing import Any

from cython.cimports.libc.math import fabs

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.fields import Field, FieldPolicy, is_name
from edgeclust.ingest.numbers import number

NAN = float("nan")
LARGEST = 1e18  # beyond it a number is garbage, and its square overflows the models' single precision
NEAR_NOW = 2 * 86400.0  # a number this near the present, in seconds or milliseconds, is a time
FIELD_BYTES = 360  # a Field, its place in its parent, and a share of the parents' tables

# Module attributes of their own, which the compiler turns into C variables.
_MAX_DEPTH = limits.MAX_DEPTH
_MAX_FEATURES = limits.MAX_FEATURES
_MAX_ARRAY = limits.MAX_ARRAY
read_number = number


class Sample:
    """One object serves all messages in turn. `fields` is scratch space, valid as far as `values` goes."""

    def __init__(self) -> None:
        self.fields: list[Any] = [None] * _MAX_FEATURES
        self.values: list[float] = []
        self.lost: list[Field] = []  # fields that were present, but without a value
        self.fingerprint = 0.0
        self.stamp = self.latest = self.time = NAN
        self.timed = False  # whether `time` is the device's own
        self.learned = 0  # bytes of all the Fields made so far
        self.begin("", 0.0, 0.0, False)
        self.use(FieldPolicy([]), False)

    def begin(self, topic: str, arrival: float, wall: float, duplicate: bool) -> None:
        """Starts on a message."""
        self.topic = topic
        self.arrival = arrival
        self.wall = wall
        self.duplicate = duplicate
        self._new_keys = 0

    def use(self, policy: FieldPolicy, join: bool) -> None:
        self._policy = policy
        self.join = join

    def collect(self, root: Field, tree: object) -> int:
        """Takes the values of one record, and returns how many there are."""
        self.values = []
        self.fingerprint = 0.0
        if self.lost:
            self.lost = []
        self._visit(root, tree, 0)
        return len(self.values)

    def child(self, parent: Field, key: object) -> Field:
        if parent.children is None:
            parent.children = {}
        field = parent.children.get(key)
        return self._learn(parent, key) if field is None else field

    def _learn(self, parent: Field, key: object) -> Field:
        self._new_keys += 1
        if self._new_keys > limits.MAX_NEW_KEYS:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        name = key.decode(errors="replace") if isinstance(key, bytes) else str(key)
        name = f"{parent.name}/{name}".replace("/", ".").strip(".") or "value"
        if not is_name(name):
            raise reasons.Skip(reasons.BAD_NAME)
        field = self._policy.field(name)
        if isinstance(key, (str, int)) and parent.children is not None:
            parent.children[key] = field
            self.learned += FIELD_BYTES + getsizeof(key) + getsizeof(name)
        return field

    def _visit(self, field: Field, value: object, depth: int) -> int:
        if type(value) is dict:
            if depth == _MAX_DEPTH:
                raise reasons.Skip(reasons.TOO_DEEP)
            for key, item in value.items():
                self._visit(self.child(field, key), item, depth + 1)
        elif type(value) is list:
            if depth == _MAX_DEPTH:
                raise reasons.Skip(reasons.TOO_DEEP)
            if depth == 0 or len(value) <= _MAX_ARRAY:
                for index in range(len(value)):
                    item = value[index]
                    key = item.get("name") if type(item) is dict else None
                    self._visit(self.child(field, key if type(key) is str else index), item, depth + 1)
        elif not field.ignored:
            self._take(field if field.name else self.child(field, "value"), value)
        return 0

    def _take(self, field: Field, value: Any) -> int:
        if type(value) is not float:
            if type(value) is str:
                value = read_number(value)
            elif isinstance(value, int):
                try:
                    value = float(value)
                except OverflowError:
                    value = NAN
            else:
                value = NAN
        amount = value
        if not self._is_value(field, amount):
            if self.join:
                self.lost.append(field)
            return 0
        count = len(self.values)
        if count == _MAX_FEATURES:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        self.fields[count] = field
        self.values.append(value)
        self.fingerprint += (amount + field.weight) * field.weight
        return 0

    def _is_value(self, field: Field, amount: float) -> bool:
        if not fabs(amount) < 1e9:
            if not fabs(amount) < LARGEST:
                return False
            if not field.counter and min(fabs(amount - self.wall), fabs(amount / 1e3 - self.wall)) < NEAR_NOW:
                return False
        return not self._policy.missing or amount not in self._policy.missing
