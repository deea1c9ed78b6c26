"""How a feature has run lately: its last step, and the running means that its views are made of."""

from cython.cimports.libc.math import fabs, isnan
from msgspec import Struct

INF = float("inf")
NAN = float("nan")

# The weight of one reading in each mean.
FAST_SHARE = 0.17
SLOW_SHARE = 0.028
DRIFT_SHARE = 0.04
NOISE_SHARE = 0.09
RELATION_SHARE = 0.2
DAILY_SHARE = 0.69
GAP_SHARE = 0.05

BREAK_GAPS = 5.0  # a gap of so many usual ones breaks the thread from reading to reading
BREAK_SECONDS = 60.0
LINGER = 13.0  # readings, by which each mean has peaked after a jump


class SavedCourse(Struct, frozen=True, array_like=True):
    last: float
    heard: float
    usual_gap: float
    watched: float
    unbroken: float
    since_jump: float
    fast: float
    slow: float
    drift: float
    noise: float
    misfit: float
    relation: float
    daily: float


class Course:
    def __init__(self) -> None:
        self.last = NAN
        self.since_jump = INF
        self.step = self.jump = self.heard = self.gap = self.usual_gap = self.watched = self.unbroken = 0.0
        self.fast = self.slow = self.drift = self.noise = self.misfit = self.relation = self.daily = 0.0

    def advance(self, value: float, time: float, readings: float) -> None:
        """Finds the `step` from the last value, and the `jump`, which is NaN if that is long past."""
        if isnan(self.last):
            self.last = self.fast = self.slow = value
            self.heard = time
        self.jump = value - self.last
        self.step, self.last = fabs(self.jump), value
        self.gap, self.heard = max(0.0, time - self.heard), time
        longest = BREAK_GAPS * self.usual_gap + BREAK_SECONDS
        seen = min(self.gap, 2 * longest)
        self.watched += seen
        self.usual_gap += max(GAP_SHARE, 1.0 / readings) * (seen - self.usual_gap)
        self.unbroken += 1
        if self.gap > longest:
            self.break_thread()

    def break_thread(self) -> None:
        self.unbroken, self.jump = 0.0, NAN

    def is_unbroken(self) -> bool:
        """Whether the slow mean has had time to cross the last break."""
        return self.unbroken * SLOW_SHARE > 2

    def blend(self, most_departure: float) -> None:
        """Takes the last value into the means. Drift tells by lasting, so a spike's part in it is bounded."""
        if not isnan(self.jump):
            self.noise += NOISE_SHARE * (self.step - self.noise)
        self.drift += DRIFT_SHARE * (_within(self.last - self.slow, 0.0, most_departure) - self.drift)
        self.fast += FAST_SHARE * (self.last - self.fast)
        self.slow += SLOW_SHARE * (self.last - self.slow)

    def blend_misfit(self, misfit: float) -> float:
        """The smaller of two in a row counts, since one reading may catch a machine as it switches."""
        self.relation += RELATION_SHARE * (_within(misfit, 0.0, fabs(self.misfit)) - self.relation)
        self.misfit = misfit
        return self.relation

    def blend_daily(self, distance: float) -> float:
        self.daily += DAILY_SHARE * (distance - self.daily)
        return self.daily

    def is_due_to_settle(self, is_wild: bool) -> bool:
        self.since_jump = 0.0 if is_wild else self.since_jump + 1
        return self.since_jump == LINGER

    def settle(self, width: float) -> None:
        """Brings the means near the last value, or a huge glitch would linger in them."""
        self.fast = _within(self.fast, self.last, width)
        self.slow = _within(self.slow, self.last, width)
        self.noise = min(self.noise, self.step + width)
        self.relation = _within(self.relation, 0.0, width)
        self.daily = _within(self.daily, 0.0, width)

    def catch_up(self) -> None:
        """The slow means forget an incident that is over."""
        self.slow = self.fast
        self.drift = self.misfit = self.relation = 0.0


def _within(value: float, middle: float, reach: float) -> float:
    return min(max(value, middle - reach), middle + reach)
