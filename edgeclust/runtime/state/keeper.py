"""What is written to the store and when: events at once, and learning at a pace that spares the card."""

import logging
import math
import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import msgpack

from edgeclust.engine.engine import Engine
from edgeclust.runtime.clock import Clock, Moment
from edgeclust.runtime.state.outbox import Outbox
from edgeclust.runtime.state.store import Store

log = logging.getLogger(__name__)

LAZY_DELAY = 2.0  # for changes whose loss costs no more than a repeated message
RETRY_DELAY = 10.0
ALIASES_INTERVAL = 10.0
SNAPSHOT_BYTES_PER_SECOND = 20e6 / 86400  # SQLite writes each a little more than twice
ROW_BYTES = 1000  # a device's share of the index and of each commit's own writes
SHORTEST_SNAPSHOT_INTERVAL = 900.0
LONGEST_SNAPSHOT_INTERVAL = 86400.0
DEVICES_PER_COMMIT = 50  # so that a snapshot holds up no event for long
DAMAGE_SHOWN = 86400.0


def restore(engine: Engine, store: Store) -> Clock:
    """Loads all of the store that is whole into a new engine."""
    moment, node = store.get("clock"), store.get("engine")
    clock = Clock(engine.timeline, msgpack.decode(moment, type=Moment) if moment else None)
    if node:
        engine.restore_node(node)
    engine.ingest.restore(store.get("ingest") or b"")
    for name, data in store.rows("device"):
        try:
            engine.restore_device(name, data)
        except Exception as error:
            store.damage = f"the model of {name} cannot be read ({error})"
    return clock


class Keeper:
    """While the disk fails, `problems` says so and changes wait. `extras` puts the caller's own values."""

    def __init__(
        self, store: Store, engine: Engine, outbox: Outbox, clock: Clock, extras: Callable[[], None]
    ) -> None:
        self.due = -math.inf
        self._store = store
        self._engine = engine
        self._outbox = outbox
        self._clock = clock
        self._extras = extras
        self._urgent: dict[str, None] = {}
        self._snapshot: dict[str, None] = {}
        self._snapshot_bytes = 0
        self._snapshot_at = clock.now()
        self._commit_at = -math.inf  # at once, to learn whether the disk takes writes
        self._aliases_at = -math.inf
        self._failure = ""
        self._damage = ""
        self._damaged_at = -math.inf

    def advance(self, now: float, *, at_once: bool) -> None:
        """With `at_once`, all that waits is on disk when this returns, unless the disk fails."""
        self._gather()
        if not self._snapshot and now >= self._snapshot_at + self._snapshot_interval():
            self._begin_snapshot(now)
        if now >= self._aliases_at:
            self._keep_aliases(now)
        if self._store.changed or self._store.damage:
            self._commit_at = min(self._commit_at, now + LAZY_DELAY)
        pressing = self._urgent or self._snapshot or (at_once and self._store.changed)
        if now >= self._commit_at or (pressing and not self._failure):
            self._commit(now, DEVICES_PER_COMMIT)
        self.due = now if self._snapshot and not self._failure else self._commit_at

    def save_all(self, now: float) -> None:
        self._gather()
        self._begin_snapshot(now)
        self._keep_aliases(now)
        self._commit(now, None)

    def problems(self, now: float) -> list[str]:
        if self._store.damage:  # and it could not be set aside yet
            return [self._failure, f"the store is damaged ({self._store.damage})"]
        return [self._failure, self._damage if now - self._damaged_at < DAMAGE_SHOWN else ""]

    def _gather(self) -> None:
        self._urgent |= dict.fromkeys(self._engine.take_urgent())
        for incident in self._engine.take_history():
            self._store.record(incident)

    def _snapshot_interval(self) -> float:
        if chosen := self._engine.settings.state.save_interval:
            return chosen
        affordable = self._snapshot_bytes / SNAPSHOT_BYTES_PER_SECOND
        return min(max(affordable, SHORTEST_SNAPSHOT_INTERVAL), LONGEST_SNAPSHOT_INTERVAL)

    def _begin_snapshot(self, now: float) -> None:
        self._snapshot |= dict.fromkeys(self._engine.unsaved())
        self._snapshot_at, self._snapshot_bytes = now, 0

    def _keep_aliases(self, now: float) -> None:
        """A Sparkplug device names its metrics only when it starts, so they cannot wait for a snapshot."""
        data = self._engine.ingest.save()
        cost = len(data) / SNAPSHOT_BYTES_PER_SECOND if data != self._store.get("ingest") else 0.0
        self._aliases_at = now + max(cost, ALIASES_INTERVAL)
        self._store.put("ingest", data)

    def _commit(self, now: float, most_of_snapshot: int | None) -> None:
        was_damaged = bool(self._store.damage)
        try:
            if was_damaged:
                self._start_afresh(now)
            part = list(islice(self._snapshot, most_of_snapshot))
            self._store.put("clock", msgpack.encode(self._clock.moment()))
            self._store.put("engine", self._engine.save_node())
            self._extras()
            self._store.commit(self._saved(self._urgent | dict.fromkeys(part)))
        except (sqlite3.Error, OSError) as error:
            if self._store.damage and not was_damaged:  # no reason to wait, or to acknowledge without it
                self._commit(now, most_of_snapshot)
            else:
                self._fail(error, now)
            return
        if self._failure:
            log.info("The state is being saved again")
        self._failure, self._commit_at = "", math.inf
        self._urgent.clear()
        for name in part:
            del self._snapshot[name]

    def _saved(self, names: dict[str, None]) -> Iterator[tuple[str, bytes]]:
        for name in names:
            if name in self._engine.devices and (data := self._engine.save_device(name)):
                self._snapshot_bytes += len(data) + ROW_BYTES if name in self._snapshot else 0
                yield name, data

    def _start_afresh(self, now: float) -> None:
        damage = self._store.damage
        aside = self._store.set_aside()
        fate = f"set aside as {aside}" if aside.exists() else "begun anew"
        self._damage, self._damaged_at = f"the store was damaged ({damage}), and is {fate}", now
        log.error("T%s; going on with what could be read", self._damage[1:])
        self._urgent |= dict.fromkeys(name for name, one in self._engine.devices.items() if one.exported)
        self._outbox.write_again()

    def _fail(self, error: Exception, now: float) -> None:
        failure = f"cannot write to {self._store.path} ({error}), so a restart would lose what is new"
        if failure != self._failure:
            log.error("C%s; detecting and publishing go on", failure[1:])
        self._failure = failure
        self._commit_at = now + RETRY_DELAY
        self._urgent = {name: None for name in self._urgent if name in self._engine.devices}
