"""Keeps Home Assistant up to date, a few devices at a time."""

import math
from collections.abc import Iterable

from edgeclust.engine.engine import READINGS_WORTH_SAVING, Engine
from edgeclust.records.events import Event
from edgeclust.records.messages import Message, Publication
from edgeclust.runtime.state.outbox import Outbox
from edgeclust.runtime.state.store import Store
from edgeclust.settings.daemon import HomeAssistantSettings
from edgeclust.settings.schema import Settings
from edgeclust.wire.home_assistant import HomeAssistant

PREFIX_KEY = "discovery prefix"
DEVICES_AT_A_TIME = 20
ROUND_SECONDS_PER_DEVICE = 0.05
SHORTEST_ROUND = 1.0


class Discovery:
    """Does nothing while the setting is off, but take back what it once announced."""

    def __init__(self, engine: Engine, outbox: Outbox, store: Store) -> None:
        self.due = math.inf
        self._engine = engine
        self._outbox = outbox
        self._store = store
        self._home: HomeAssistant | None = None
        self._round: list[str] = []

    @property
    def filters(self) -> list[str]:
        return [self._home.birth_topic] if self._home else []

    def configure(self, settings: Settings) -> None:
        announced = (self._store.get(PREFIX_KEY) or b"").decode()
        wanted = settings.home_assistant.prefix if settings.home_assistant.enabled else ""
        if announced and announced != wanted:
            self._home = HomeAssistant(settings.node, HomeAssistantSettings(prefix=announced))
            for name in self._engine.devices:
                self.forget(name)
            self._post(self._home.remove_node())
            self._home, self.due = None, math.inf
        if wanted and not self._home:
            self._home = HomeAssistant(settings.node, settings.home_assistant)
            self.announce()
        self._store.put(PREFIX_KEY, wanted.encode())

    def announce(self) -> None:
        if self._home:
            self._home.reset()
            self._post(self._home.announce_node())
            self._round, self.due = [], -math.inf

    def hear(self, message: Message) -> None:
        if message.topic in self.filters and message.payload == b"online":
            self.announce()

    def tell(self, event: Event, now: float) -> None:
        if self._home:
            self._update(self._home, event.device, now)
            self._post(self._home.event(event))

    def forget(self, name: str) -> None:
        if self._home:
            self._post(self._home.remove(name))

    def advance(self, now: float) -> None:
        if not self._home or now < self.due:
            return
        devices = self._engine.devices
        if not self._round:  # a name that was heard only in passing is left out
            self._round = [n for n, one in devices.items() if one.detector.readings >= READINGS_WORTH_SAVING]
        for name in self._round[:DEVICES_AT_A_TIME]:
            self._update(self._home, name, now)
        del self._round[:DEVICES_AT_A_TIME]
        self.due = now if self._round else now + max(SHORTEST_ROUND, ROUND_SECONDS_PER_DEVICE * len(devices))

    def _update(self, home: HomeAssistant, name: str, now: float) -> None:
        if state := self._engine.export_state(name):
            self._post(home.device(state, now))

    def _post(self, publications: Iterable[Publication]) -> None:
        for publication in publications:
            self._outbox.add(publication)
