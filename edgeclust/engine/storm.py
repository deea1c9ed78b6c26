"""Folds a flood of openings into a few notices that name the devices."""

import math
from collections import deque
from hashlib import blake2b

from msgspec import Struct

from edgeclust.records.events import Event
from edgeclust.timeline import Timeline

OPENINGS_A_MINUTE = 50
GATHER_SECONDS = 5.0
MAX_NAMES = 100  # in one notice
NAMES_IN_MESSAGE = 3


class Gathering(Struct):
    """The folded openings that no notice has named yet."""

    since: float
    first_id: str
    scores: dict[str, float]


class Storm:
    def __init__(self, timeline: Timeline) -> None:
        self.gathering: Gathering | None = None
        self._timeline = timeline
        self._sent: deque[float] = deque(maxlen=OPENINGS_A_MINUTE)

    def folds(self, opening: Event, now: float) -> bool:
        """Whether this opening is one too many, and will be named in a notice instead."""
        if len(self._sent) < OPENINGS_A_MINUTE or abs(now - self._sent[0]) >= 60:
            self._sent.append(now)
            return False
        self.gathering = self.gathering or Gathering(now, opening.id, {})
        self.gathering.scores[opening.device] = opening.score
        return True

    def due(self) -> float:
        if not self.gathering:
            return math.inf
        return self.gathering.since + (0 if len(self.gathering.scores) >= MAX_NAMES else GATHER_SECONDS)

    def notice(self) -> Event:
        """Ends the gathering."""
        assert self.gathering
        gathering, self.gathering = self.gathering, None
        names = tuple(gathering.scores)
        listed = ", ".join(names[:NAMES_IN_MESSAGE]) + (", …" if len(names) > NAMES_IN_MESSAGE else "")
        count = "1 more device" if len(names) == 1 else f"{len(names)} more devices"
        return Event(
            id=blake2b(f"storm {gathering.first_id}".encode(), digest_size=8).hexdigest(),
            device="",
            kind="storm",
            state="notice",
            time=self._timeline.stamp(gathering.since),
            score=max(gathering.scores.values()),
            message=f"over {OPENINGS_A_MINUTE} incidents opened in a minute, and on {count}: {listed}",
            features=(),
            devices=names,
        )
