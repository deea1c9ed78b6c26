"""A table within a byte budget, in which a flood of newcomers cannot push out the regulars."""

PROVEN = 3  # uses
IDLE = 86400.0  # seconds after which a regular loses its place, if another needs it
SWEEP_EVERY = 60.0


class Entry:
    """Something to keep under a key. `cost` is an estimate of its bytes."""

    def __init__(self, key: str, cost: int) -> None:
        self.key = key
        self.cost = cost
        self.uses = 1
        self.used = 0.0
        self.settled = False


class Cache:
    """Entries start on trial, and only those are evicted, oldest first.

    An entry that is used again settles, while the settled take less than three quarters of the budget.
    """

    def __init__(self, budget: int) -> None:
        self.held = 0
        self._budget = budget
        self._settled_room = budget // 4 * 3
        self._entries: dict[str, Entry] = {}
        self._on_trial: dict[str, Entry] = {}
        self._swept = 0.0

    def get(self, key: str, now: float) -> Entry | None:
        entry = self._entries.get(key)
        if entry is not None:
            entry.used = now
            if not entry.settled:
                entry.uses += 1
                if entry.uses >= PROVEN:
                    self._settle(entry, now)
        return entry

    def add(self, entry: Entry, now: float) -> None:
        entry.used = now
        self._entries[entry.key] = self._on_trial[entry.key] = entry
        self.held += entry.cost

    def charge(self, entry: Entry, cost: int) -> None:
        """The entry has grown or shrunk to `cost`, and so must find room among the settled again."""
        if entry.settled:
            self._unsettle(entry)
        self.held += cost - entry.cost
        entry.cost = cost
        if entry.uses >= PROVEN:
            self._settle(entry, entry.used)

    def remove(self, key: str) -> Entry | None:
        entry = self._entries.pop(key, None)
        if entry is not None:
            if entry.settled:
                self._unsettle(entry)
            del self._on_trial[key]
            self.held -= entry.cost
        return entry

    def evict(self) -> Entry | None:
        """Removes and returns an entry while the budget is exceeded."""
        return self.remove(next(iter(self._on_trial))) if self.held > self._budget else None

    def _settle(self, entry: Entry, now: float) -> None:
        if entry.cost > self._settled_room and abs(now - self._swept) > SWEEP_EVERY:
            self._sweep(now)
        if entry.cost <= self._settled_room:
            del self._on_trial[entry.key]
            self._settled_room -= entry.cost
            entry.settled = True

    def _unsettle(self, entry: Entry) -> None:
        self._on_trial[entry.key] = entry
        self._settled_room += entry.cost
        entry.settled = False

    def _sweep(self, now: float) -> None:
        self._swept = now
        for entry in self._entries.values():
            if entry.settled and now - entry.used > IDLE:
                self._unsettle(entry)
