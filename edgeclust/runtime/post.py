"""Turns what the engine found into letters in the outbox."""

import logging

from msgspec.structs import replace

from edgeclust.engine.engine import Engine
from edgeclust.records.events import Event
from edgeclust.runtime.clock import Clock
from edgeclust.runtime.discovery import Discovery
from edgeclust.runtime.state.outbox import Outbox
from edgeclust.runtime.state.store import Store
from edgeclust.wire.codec import event_publication, summary_publication, summary_removal

log = logging.getLogger(__name__)


def is_passing(event: Event) -> bool:
    """A storm's notice stands for openings, so it counts as an incident."""
    return event.state == "notice" and event.kind != "storm"


class Post:
    def __init__(self, engine: Engine, outbox: Outbox, store: Store, clock: Clock) -> None:
        self.discovery = Discovery(engine, outbox, store)
        self._engine = engine
        self._outbox = outbox
        self._store = store
        self._clock = clock

    def events(self, events: list[Event], now: float) -> None:
        """Also takes back all that was stored or retained of the devices that are gone."""
        for name in self._engine.take_forgotten():
            self._store.remove("device", name)
            self._outbox.add(summary_removal(self._engine.settings.node, name))
            self.discovery.forget(name)
        for event in events:
            marked = replace(event, clock_unsynced=self._clock.is_unsynced())
            self._outbox.add(event_publication(marked), "notices" if is_passing(event) else "incidents")
            self.discovery.tell(event, now)
            if not is_passing(event):
                fields = {"DEVICE": event.device, "INCIDENT": event.id}
                log.info("%s %s: %s: %s", event.kind, event.state, event.device, event.message, extra=fields)

    def updates(self, now: float) -> None:
        """A few of the summaries and states that are due. Call it by `updates_due()`."""
        settings = self._engine.settings
        for summary in self._engine.summaries(now):
            self._outbox.add(summary_publication(settings.node, summary, settings.publish.summary_format))
        self.discovery.advance(now)

    def updates_due(self) -> float:
        return min(self._engine.summaries_due(), self.discovery.due)

    def repeat_retained(self) -> None:
        """For a broker that has lost its memory."""
        self.discovery.announce()
        for name in self._engine.devices:
            self._engine.resend_summary(name)
