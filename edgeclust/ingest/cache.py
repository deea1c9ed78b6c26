"""Tables within one byte budget, in which a flood of newcomers cannot push out the regulars."""

from collections import OrderedDict
from typing import Any

PROVEN = 3  # uses
IDLE = 86400.0  # seconds after which a regular loses its place, if another needs it
SWEEP_EVERY = 60.0


class Entry:
    """Something to keep under a key. `cost` is an estimate of its bytes."""

    def __init__(self, key: str, cost: int) -> None:
        self.key = key
        self.cost = cost
        self.table: dict[str, Any] | None = None  # the one that holds it, while one does
        self.uses = 1
        self.used = 0.0
        self.settled = False


class Cache:
    """Entries start on trial, and only those are evicted, oldest first.

    An entry that is used again settles, while the settled take less than seven eighths of the budget.
    """

    def __init__(self, budget: int) -> None:
        self.room = budget
        self._settled_room = budget // 8 * 7
        self._tables: list[dict[str, Any]] = []
        self._on_trial: OrderedDict[Entry, None] = OrderedDict()
        self._swept = 0.0

    def new_table(self) -> dict[str, Any]:
        """To look entries up in. Only the cache changes it."""
        table: dict[str, Any] = {}
        self._tables.append(table)
        return table

    def add(self, table: dict[str, Any], entry: Entry, now: float) -> None:
        table[entry.key] = entry
        entry.table = table
        entry.used = now
        self._on_trial[entry] = None
        self.room -= entry.cost

    def use(self, entry: Entry, now: float) -> None:
        entry.used = now
        if not entry.settled:
            entry.uses += 1
            if entry.uses >= PROVEN:
                self._settle(entry, now)

    def charge(self, entry: Entry, cost: int) -> None:
        """The entry has grown or shrunk to `cost`, and so must find room among the settled again."""
        if entry.settled:
            self._unsettle(entry)
        self.room -= cost - entry.cost
        entry.cost = cost
        if entry.uses >= PROVEN:
            self._settle(entry, entry.used)

    def remove(self, entry: Entry) -> None:
        assert entry.table is not None
        if entry.settled:
            self._unsettle(entry)
        del self._on_trial[entry], entry.table[entry.key]
        entry.table = None
        self.room += entry.cost

    def next_to_go(self) -> Entry:
        """What to remove while `room` is negative."""
        return next(iter(self._on_trial))

    def _settle(self, entry: Entry, now: float) -> None:
        if entry.cost > self._settled_room and abs(now - self._swept) > SWEEP_EVERY:
            self._sweep(now)
        if entry.cost <= self._settled_room:
            del self._on_trial[entry]
            self._settled_room -= entry.cost
            entry.settled = True

    def _unsettle(self, entry: Entry) -> None:
        self._on_trial[entry] = None
        self._settled_room += entry.cost
        entry.settled = False

    def _sweep(self, now: float) -> None:
        self._swept = now
        for table in self._tables:
            for entry in table.values():
                if entry.settled and now - entry.used > IDLE:
                    self._unsettle(entry)
