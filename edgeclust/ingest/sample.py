"""The values of one record, picked out of its decoded payload."""

from sys import getsizeof
from typing import Any

from cython.cimports.libc.math import fabs

from edgeclust.ingest import limits, numbers, reasons
from edgeclust.ingest.fields import Field, FieldPolicy, is_name

NAN = float("nan")
LARGEST = 1e18  # beyond it a number is garbage
NEAR_NOW = 2 * 86400.0  # a number this near the present, in seconds to microseconds, is a time
SHAPE_BYTES = 150
FIELD_BYTES = 480  # a Field, its place in its parent, and a share of the parents' tables

# Module attributes of their own, which the compiler turns into C variables.
_MAX_DEPTH = limits.MAX_DEPTH
_MAX_FEATURES = limits.MAX_FEATURES
_MAX_ARRAY = limits.MAX_ARRAY


class Sample:
    """One object serves all messages in turn. `fields` is scratch space, of which `count` are valid."""

    def __init__(self) -> None:
        self.fields: list[Any] = [None] * _MAX_FEATURES
        self.values: list[float] = []
        self.count = 0
        self.lost: list[Field] = []  # fields that were present, but without a value
        self.fingerprint = 0.0
        self.stamp = self.latest = self.time = NAN
        self.timed = False  # whether `time` is the device's own
        self.learned = 0  # bytes of all the Fields and names made so far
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
        self.values = []
        self.count = 0
        self.fingerprint = 0.0
        if self.lost:
            self.lost = []
        if type(tree) is dict or type(tree) is list:
            self._visit(root, tree, 0)
        elif not root.ignored:
            self._take(root if root.name else self.child(root, "value"), tree)

    def names(self) -> tuple[str, ...]:
        """The features of the values, as one tuple for all the devices that have them."""
        fields = tuple(self.fields[: self.count])
        names = self._names.get(fields)
        if names is None:
            names = self._names[fields] = tuple([field.feature for field in fields])
            self.learned += SHAPE_BYTES + 16 * self.count
        return names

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
        if type(tree) is dict:
            members, place = tree, 0
            for key, item in members.items():
                self._visit_item(self._child_at(parent, key, place), item, depth)
                place += 1  # noqa: SIM113 (with `enumerate`, the loop over a dict is not compiled)
        elif depth == 0 or len(tree) <= _MAX_ARRAY:
            items = tree
            if len(items) > _MAX_FEATURES:
                raise reasons.Skip(reasons.TOO_MANY_FEATURES)
            for place in range(len(items)):
                item = items[place]
                key = item.get("name") if type(item) is dict else None
                self._visit_item(
                    self._child_at(parent, key if type(key) is str else place, place), item, depth
                )

    def _child_at(self, parent: Field, key: object, place: int) -> Field:
        """Keys mostly come in the same order, and from the decoder's cache, which spares the look-up."""
        if place < len(parent.last_order):
            field = parent.last_order[place]
            if field.last_key is not key:
                field = parent.last_order[place] = self.child(parent, key)
                field.last_key = key
        else:
            field = self.child(parent, key)
            field.last_key = key
            parent.last_order.append(field)
        return field

    def _visit_item(self, field: Field, item: object, depth: int) -> None:
        if type(item) is dict or type(item) is list:
            self._visit(field, item, depth + 1)
        elif not field.ignored:
            self._take(field, item)

    def _take(self, field: Field, value: Any) -> None:
        amount = value if type(value) is float else _as_number(value)
        if not self._is_value(field, amount):
            if self.join:
                self.lost.append(field)
            return
        if self.count == _MAX_FEATURES:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        if self.fields[self.count] is not field:
            self.fields[self.count] = field
        self.count += 1
        if type(value) is not float:
            value = amount
        self.values.append(value)
        self.fingerprint += (amount + field.weight) * field.weight

    def _is_value(self, field: Field, amount: float) -> bool:
        if not fabs(amount) < 1e9:
            if not fabs(amount) < LARGEST:
                return False
            seconds = amount / 1e6 if amount > 1e14 else amount / 1e3 if amount > 1e11 else amount
            if not field.counter and fabs(seconds - self.wall) < NEAR_NOW:
                return False
        return not self._policy.missing or amount not in self._policy.missing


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
