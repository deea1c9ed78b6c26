"""The sensors' messages, gathered into batches: waking up costs more than a message does."""

import math

from edgeclust.records.messages import Message
from edgeclust.runtime.filters import Coverage
from edgeclust.runtime.link import Link
from edgeclust.runtime.session import Identity, Subscription
from edgeclust.settings.schema import Settings
from edgeclust.wire.topics import topic

GATHER = 0.03
SHORTEST_GATHER = 0.0001
BUSY_GATHER = 0.001  # it falls below this only while every batch fills the window
SMALLEST_WINDOW = 10  # of the QoS 1 messages that a broker sends before it waits for us
BEHIND_AFTER = 10.0


class Intake:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._gather = GATHER
        self._window = SMALLEST_WINDOW
        self._caught_up = self._read_at = -math.inf
        self._heard = False

    def configure(self, settings: Settings) -> None:
        self._coverage = Coverage(settings.broker.topics)
        identity = Identity(
            settings.broker.client_id or f"edgeclust-{settings.node}",
            lasting=True,
            ignored=topic(settings.node, ""),
        )
        self.link.configure(settings.broker.link(), identity, map(Subscription, self._coverage.filters))

    def receive(self, now: float) -> list[Message]:
        messages = self.link.receive(now)
        self._heard = bool(messages)
        return self._coverage.narrow(messages)

    def acknowledge(self, now: float) -> float:
        """Call it once the batch's events are on disk. Returns the seconds to let the next batch gather."""
        self.link.flush(now)
        heard, self._heard = self._heard, False
        if not (session := self.link.session):
            self._window = SMALLEST_WINDOW
        if not session or not heard:
            return 0.0
        pause = 0.0 if session.stream.more else self._next_gather(session.acknowledged)
        if pause > BUSY_GATHER or now - self._read_at > BEHIND_AFTER / 2:
            self._caught_up = now
        self._read_at = now
        return pause

    def problem(self, now: float) -> str:
        behind = self._read_at - self._caught_up > BEHIND_AFTER > now - self._read_at
        return "messages come faster than we can read them, so the broker may drop some" if behind else ""

    def _next_gather(self, acknowledged: int) -> float:
        """No broker tells how many it sends ahead. A batch as large as any may be all that it would."""
        if acknowledged >= self._window:
            self._window = acknowledged
            self._gather = max(self._gather / 4, SHORTEST_GATHER)
        else:
            self._gather = min(self._gather * 1.5, GATHER)
        return self._gather
