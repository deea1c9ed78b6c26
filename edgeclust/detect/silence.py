"""How long a device may be quiet, judged by its own habits."""

from cython.cimports.libc.math import fabs
from msgspec import Struct

from edgeclust.constants import DAY

INF = float("inf")
SAME_BURST = 1.0  # seconds: arrivals closer than this are one report
SHORTEST = 300.0  # so that a reboot or a Wi-Fi hiccup is no incident
FIRST_GAPS = 8
PATIENCE = 3.0  # times the longest usual gap, and more while few gaps are known
MEMORY = 20 * DAY
ROUTINE_WITHIN = 8 * DAY  # a weekend comes round in this time
NIGHT = 16 * 3600.0


class SavedSilence(Struct, frozen=True, array_like=True):
    heard: float
    gaps: int
    watched: float
    mean: float
    scatter: float
    longest: float
    outage: float
    outage_at: float
    silent: bool
    counts: bool


class Silence:
    """Keeps the longest usual gap between reports, and from it the time `due` for the next."""

    def __init__(self) -> None:
        self.heard = -INF
        self.due = INF
        self.fixed = -1.0
        self.gaps = 0
        self.watched = self.mean = self.scatter = self.longest = self.outage = self.outage_at = 0.0
        self.silent = self.counts = False

    def fix(self, seconds: float | None) -> None:
        """A set allowance in place of the learned one; 0 for no end."""
        self.fixed = -1.0 if seconds is None else seconds or INF
        self._schedule()

    def hear(self, arrived: float) -> None:
        gap = arrived - self.heard
        if gap >= SAME_BURST or self.silent:
            if self.counts:
                self._learn(gap)
            self.heard = arrived
            self.counts = True
            self.silent = False
            self._schedule()
        elif gap < -SAME_BURST:  # a file's clock stepped back
            self.heard = arrived
            self._schedule()

    def resume(self, now: float) -> None:
        """The wait starts afresh, and the gap that spans our absence teaches nothing."""
        if self.heard > -INF:
            self.heard = now
        self.counts = False
        self._schedule()

    def fall_silent(self) -> None:
        self.silent = True
        self.due = INF

    def allow(self, gap: float) -> None:
        """Takes a gap as usual."""
        self.longest = max(self.longest, gap)
        self._schedule()

    def allowance(self) -> float:
        if self.fixed >= 0:
            return self.fixed
        if self.gaps < FIRST_GAPS or self.watched < SHORTEST / 10:
            return INF
        # A device that reports when something happens may not have shown us a night yet.
        irregular = self.scatter > 0.5 * self.mean and self.watched < 2 * DAY
        return max(self.longest * (PATIENCE + 40.0 / self.gaps), NIGHT if irregular else SHORTEST)

    def _schedule(self) -> None:
        self.due = INF if self.silent or self.heard == -INF else self.heard + self.allowance()

    def _learn(self, gap: float) -> None:
        if self.silent:  # one outage teaches nothing; a second soon after is a habit
            if self.watched - self.outage_at < ROUTINE_WITHIN:
                self.longest = max(self.longest, min(gap, self.outage))
            self.watched += gap
            self.outage, self.outage_at = gap, self.watched
            return
        self.gaps += 1
        self.watched += gap
        share = 1.0 / min(self.gaps, 200)
        self.mean += share * (gap - self.mean)
        self.scatter += share * (fabs(gap - self.mean) - self.scatter)
        self.longest = max(gap, self.longest * (1.0 - min(gap / MEMORY, 0.002)))
