"""The values of one record, picked out of its decoded payload."""

from sys import getsizeof
from typing import Any

from cython.cimports.libc.math import fabs

from edgeclust.ingest import limits, numbers, reasons
from edgeclust.ingest.clock import unix_seconds
from edgeclust.ingest.fields import Field, FieldPolicy, is_name

NAN = float("nan")
GARBAGE = 1e18  # no sensor measures this much
NEAR_NOW = 2 * 86400.0  # a number this near the present is a time
SHAPE_BYTES = 150
FIELD_BYTES = 480  # a Field, its place in its parent, and a share of the parents' tables

# Module attributes of their own, which the compiler turns into C variables.
_MAX_DEPTH = limits.MAX_DEPTH
_MAX_FEATURES = limits.MAX_FEATURES
_MAX_ARRAY = limits.MAX_ARRAY


class Sample:
    """One object serves all messages in turn. Of `fields` and `values`, the first `count` are valid."""

    def __init__(self) -> None:
        self.fields: list[Any] = [None] * _MAX_FEATURES
        self.values = [NAN] * _MAX_FEATURES
        self.count = 0
        self.lost: list[Field] = []  # fields that were present, but without a value
        self.fingerprint = 0.0
        self.stamp = self.latest = self.time = NAN
        self.timed = False  # whether `time` is the device's own
        self.learned = 0  # bytes of all the Fields and names made so far
        self._fitting: tuple[str, ...] | None = None  # names that the first `fields` are known to have
        self._names: dict[tuple[Field, ...], tuple[str, ...]] = {}
        self.begin("", 0.0, 0.0)
        self.use(FieldPolicy([]), False)

    def begin(self, topic: str, arrival: float, wall: float) -> None:
        """Starts on a message."""
        self.topic = topic
        self.arrival = arrival
        self.wall = wall
        self._new_keys = 0

    def use(self, policy: FieldPolicy, join: bool) -> None:
        self._policy = policy
        self.join = join

    def collect(self, root: Field, tree: object) -> None:
        """Takes the values of one record."""
        self.count = 0
        self.fingerprint = 0.0
        if self.lost:
            self.lost = []
        if type(tree) is dict or type(tree) is list:
            self._visit(root, tree, 0)
        elif not root.ignored:
            self._take(root if root.name else self.child(root, "value"), _as_float(tree))

    def names(self) -> tuple[str, ...]:
        """The features of the values, as one tuple for all the devices that have them."""
        fields = tuple(self.fields[: self.count])
        names = self._names.get(fields)
        if names is None:
            names = self._names[fields] = tuple([field.feature for field in fields])
            self.learned += SHAPE_BYTES + 16 * self.count
        return names

    def has_names(self, names: tuple[str, ...]) -> bool:
        """Whether these are the features of its values. Devices of one kind share one tuple."""
        if self.count != len(names):
            return False
        if names is not self._fitting:
            for index in range(self.count):
                field = self.fields[index]
                if names[index] is not field.feature:
                    return False
            self._fitting = names
        return True

    def child(self, parent: Field, key: object) -> Field:
        field = parent.children.get(key)
        return self._learn(parent, key) if field is None else field

    def _learn(self, parent: Field, key: object) -> Field:
        self._new_keys += 1
        if self._new_keys > limits.MAX_NEW_KEYS:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        name = f"{parent.name}/{_spelled(key)}".replace("/", ".").strip(".") or "value"
        if not is_name(name):
            raise reasons.Skip(reasons.BAD_NAME)
        field = parent.children[key] = self._policy.field(name)
        self.learned += FIELD_BYTES + getsizeof(key) + getsizeof(name)
        return field

    def _visit(self, parent: Field, tree: Any, depth: int) -> None:
        """Goes through an object or an array."""
        if depth == _MAX_DEPTH:
            raise reasons.Skip(reasons.TOO_DEEP)
        field = None
        if type(tree) is dict:
            members = tree
            for key, item in members.items():
                field = self._child_after(parent, field, key)
                self._visit_item(field, item, depth)
        elif depth == 0 or len(tree) <= _MAX_ARRAY:
            items = tree
            if len(items) > _MAX_FEATURES:
                raise reasons.Skip(reasons.TOO_MANY_FEATURES)
            for place in range(len(items)):
                item = items[place]
                key = item.get("name") if type(item) is dict else None
                field = self._child_after(parent, field, key if type(key) is str else place)
                self._visit_item(field, item, depth)

    def _child_after(self, parent: Field, before: Field | None, key: object) -> Field:
        """Keys mostly come in the same order, and from the decoder's cache, which spares the look-up."""
        field = parent.first_child if before is None else before.next_sibling
        if field is None or field.last_key is not key:
            field = self.child(parent, key)
            field.last_key = key
            if before is None:
                parent.first_child = field
            else:
                before.next_sibling = field
        return field

    def _visit_item(self, field: Field, item: Any, depth: int) -> None:
        if type(item) is dict or type(item) is list:
            self._visit(field, item, depth + 1)
        elif not field.ignored:
            self._take(field, _as_float(item))

    def _take(self, field: Field, value: float) -> None:
        amount = value  # a C double once compiled, while `value` stays the decoder's object
        if not self._is_value(field, amount):
            if self.join:
                self.lost.append(field)
            return
        if self.count == _MAX_FEATURES:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        if self.fields[self.count] is not field:
            self.fields[self.count], self._fitting = field, None
        self.values[self.count] = value
        self.count += 1
        self.fingerprint += (amount + field.weight) * field.weight

    def _is_value(self, field: Field, amount: float) -> bool:
        if not fabs(amount) < 1e9:
            if not fabs(amount) < GARBAGE:
                return False
            if not field.counter and fabs(unix_seconds(amount) - self.wall) < NEAR_NOW:
                return False
        return not self._policy.missing or amount not in self._policy.missing


def _as_float(value: Any) -> float:
    return value if type(value) is float else _as_number(value)


def _as_number(value: Any) -> float:
    if type(value) is str:
        text = value
        return numbers.number(text.encode("utf-8", "replace"))
    if not isinstance(value, int):
        return NAN
    try:
        return float(value)
    except OverflowError:
        return NAN


def _spelled(key: object) -> str:
    """Binary encodings allow any value as a key."""
    if isinstance(key, bytes):
        return key.decode(errors="replace")
    if not isinstance(key, (str, int, float)):
        raise reasons.Skip(reasons.BAD_NAME)
    return str(key)
