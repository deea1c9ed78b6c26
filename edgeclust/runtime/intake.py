"""The sensors' messages, gathered into batches: waking up costs more than a message does."""

import math

from edgeclust.records.messages import Message
from edgeclust.runtime.mqtt.filters import Coverage
from edgeclust.runtime.mqtt.link import Link
from edgeclust.runtime.mqtt.reader import WINDOW
from edgeclust.runtime.mqtt.session import Identity, Subscription
from edgeclust.settings.schema import Settings
from edgeclust.wire.topics import topic

GATHER = 0.03
WORTHWHILE_BATCH = 128  # a trickle gathers for longer, until about so many have come
# On MQTT 3.1.1 a broker sends only a few ahead, so a burst would fill its queue without waking us.
LONGEST_GATHER = {"5": 0.25, "3.1.1": 0.08}
TRICKLE_BYTES = 16 * 1024  # so many end the gathering early, and so does a full socket
BURST_BYTES = 1024 * 1024
SHORTEST_GATHER = 0.0001
BUSY_GATHER = 0.001  # it falls below this only while every batch fills the window
SMALLEST_WINDOW = 10  # of the QoS 1 messages that a broker sends before it waits for us
READS_PER_ACKNOWLEDGEMENT = 4  # while more waits to be read; each one wakes the broker
BEHIND_AFTER = 10.0


class Intake:
    """After `acknowledge`, let the next batch gather for `pause` seconds, or until the socket is ready."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.pause = 0.0
        self._gather = GATHER
        self._window = SMALLEST_WINDOW
        self._caught_up = self._read_at = -math.inf
        self._heard = False
        self._reads = self._acknowledged = 0  # since the last pause
        self._counted, self._counted_from = 0, -math.inf
        self._worthwhile = GATHER  # the seconds in which a worthwhile batch comes

    def configure(self, settings: Settings) -> None:
        self._coverage = Coverage(settings.broker.topics)
        self._longest_gather = LONGEST_GATHER[settings.broker.protocol]
        identity = Identity(
            settings.broker.client_id or f"edgeclust-{settings.node}",
            lasting=True,
            ignored=topic(settings.node, ""),
        )
        self.link.configure(settings.broker.link(), identity, map(Subscription, self._coverage.filters))

    def receive(self, now: float) -> list[Message]:
        messages = self.link.receive(now)
        self._heard = bool(messages)
        self._reads += 1
        self._counted += len(messages)
        return self._coverage.narrow(messages)

    def acknowledge(self, now: float) -> None:
        """Call it once the batch's events are on disk."""
        heard, self._heard, self.pause = self._heard, False, 0.0
        if not (session := self.link.session):
            self._window = SMALLEST_WINDOW
            return
        more = heard and session.stream.more
        if not more or self._reads % READS_PER_ACKNOWLEDGEMENT == 0:
            self.link.flush(now)
            self._acknowledged += session.acknowledged
        if heard:
            self._plan_pause(now, more)
        if self.link.session:  # the flush may have lost it
            enough = TRICKLE_BYTES if self.pause > GATHER else BURST_BYTES
            session.stream.be_ready_at(enough if self.pause else 1)

    def problem(self, now: float) -> str:
        behind = self._read_at - self._caught_up > BEHIND_AFTER > now - self._read_at
        return "messages come faster than we can read them, so the broker may drop some" if behind else ""

    def _plan_pause(self, now: float, more: bool) -> None:
        self._note_rate(now)
        if now - self._read_at > self._longest_gather:  # the burst that shortened it is over
            self._gather = max(self._gather, GATHER)
        self.pause = 0.0 if more else self._next_gather()
        if self.pause > BUSY_GATHER or now - self._read_at > BEHIND_AFTER / 2:
            self._caught_up = now
        self._read_at = now

    def _note_rate(self, now: float) -> None:
        """Other work may cut a pause short, so a few messages in a moment say nothing."""
        elapsed = now - self._counted_from
        if elapsed >= GATHER or self._counted >= WORTHWHILE_BATCH:
            self._worthwhile = max(GATHER, elapsed * WORTHWHILE_BATCH / self._counted)
            self._counted, self._counted_from = 0, now

    def _next_gather(self) -> float:
        """No broker tells how many it sends ahead. A batch as large as any may be all that it would."""
        if self._acknowledged >= self._window:
            self._window = min(self._acknowledged, WINDOW)
            self._gather = max(self._gather / 4, SHORTEST_GATHER)
        else:
            growth = 4 if 8 * self._acknowledged < self._window else 1.5
            self._gather = min(growth * self._gather, self._worthwhile, self._longest_gather)
        self._reads = self._acknowledged = 0
        return self._gather
