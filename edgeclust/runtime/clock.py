"""The daemon's time: it never jumps, whatever the wall clock does."""

import logging
import time
from pathlib import Path

from msgspec import Struct

from edgeclust.text import duration
from edgeclust.timeline import Timeline

log = logging.getLogger(__name__)

LONGEST_DOWNTIME = 7 * 86400.0  # a longer one may be a wrong clock, and must not fade all that was learned
SMALLEST_STEP = 1.0
TIMESYNCD = Path("/run/systemd/timesync")


class Moment(Struct, frozen=True):
    """One instant in engine time and on the wall clock."""

    engine: float
    wall: float


class Clock:
    """Goes on from `saved`, the last moment of the run before."""

    def __init__(self, timeline: Timeline, saved: Moment | None) -> None:
        wall = time.time()
        saved = saved or Moment(wall, wall)
        start = saved.engine + min(max(wall - saved.wall, 0.0), LONGEST_DOWNTIME)
        self._origin = start - time.monotonic()
        self._timeline = timeline
        self._behind = wall < saved.wall - SMALLEST_STEP
        timeline.skew = wall - start

    def now(self) -> float:
        return self._origin + time.monotonic()

    def moment(self) -> Moment:
        return Moment(self.now(), time.time())

    def follow_wall(self) -> None:
        step = time.time() - self.now() - self._timeline.skew
        if abs(step) >= SMALLEST_STEP:
            log.info("The clock was set %s by %s", "ahead" if step > 0 else "back", duration(abs(step)))
            self._timeline.skew += step
            self._behind = self._behind and step < 0

    def is_unsynced(self) -> bool:
        """By systemd-timesyncd's word. Without it, if we started before the last run ended."""
        return not (TIMESYNCD / "synchronized").exists() if TIMESYNCD.exists() else self._behind
