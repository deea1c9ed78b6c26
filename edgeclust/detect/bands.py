"""The range that each view of a feature has kept to."""

from array import array
from itertools import islice

from cython.cimports.libc.math import fabs, isnan

from edgeclust.arrays import from_bytes, to_bytes

INF = float("inf")
NAN = float("nan")

VIEW_COUNT = 8  # an array in the .pxd must be given its length as a literal
LOW = 8  # a view's high edge has its number, and its low edge this much more
SAVED_BYTES = VIEW_COUNT * (8 + 2 * 7) * 8  # a view has eight doubles, and each of its edges seven

FIRST_BLOCKS = 3.0
MEAN_MEMORY = 0.08  # these shares are for each block
LEAN_SHARE = 0.4
WANDER_MEMORY = 0.058
RECORD_FADE = 0.04
RECORD_STANDS = 24.0  # blocks before it fades: over a week, so that weekly routines are remembered
NEAR_RECORD = 0.85
ROUTINE_SLACK = 0.4
INCIDENT_FADE = 0.008
FIRST_UPTAKE = 0.29  # how much of one incident's excess becomes normal
MOST_UPTAKE = 2.0  # the most of that excess that counts, as a share of the record's distance from the centre
SETTLED_WITHIN = 3.0


class Bands:
    """A band learns block by block, and one block late.

    So the beginnings of a fault are still waiting when its incident opens, and are never learned.
    """

    def __init__(self) -> None:
        self.now = [NAN] * 8  # each view's latest value; NaN is none
        self.total = [0.0] * 8  # of the values in this block
        self.count = [0.0] * 8
        self.waiting_mean = [NAN] * 8  # of the block before
        self.blocks = [0.0] * 8
        self.centre = [0.0] * 8
        # How far the last few blocks lie from the centre; cycles and spikes cancel out of it.
        self.lean = [0.0] * 8
        self.wander = [0.0] * 8  # the usual size of that
        # A low edge holds the negatives of values, so that both edges push upward.
        self.record = [-INF] * 16
        self.per_margin = [0.0] * 16
        self.latest = [-INF] * 16  # the extreme of this block, or of this incident
        self.waiting = [-INF] * 16  # of the block before
        self.once = [-INF] * 16  # the furthest that an incident went
        self.twice = [-INF] * 16  # the furthest that two did
        self.unmatched = [0.0] * 16  # blocks since one came near the record

    def low(self, view: int) -> float:
        return -self.record[LOW + view]

    def high(self, view: int) -> float:
        return self.record[view]

    def within(self, view: int, value: float) -> float:
        """The nearest value that breaks no record."""
        return min(max(value, self.low(view)), self.high(view))

    def level(self, view: int, value: float) -> float:
        """How many margins past its record a value is: 1 is an incident, and 0 is inside."""
        if not self._is_past(view, value) or self.blocks[view] < FIRST_BLOCKS:
            return 0.0
        above, below = value - self.record[view], -value - self.record[LOW + view]
        return max(above * self.per_margin[view], below * self.per_margin[LOW + view])

    def _is_past(self, view: int, value: float) -> bool:
        return value > self.record[view] or -value > self.record[LOW + view]

    def highest_level(self) -> float:
        """Of all the views' values `now`."""
        highest = 0.0
        for view in range(VIEW_COUNT):
            highest = max(highest, self.level(view, self.now[view]))
        return highest

    def note(self) -> float:
        """Takes the values `now` into the block, and returns their highest level."""
        highest = 0.0
        for view in range(VIEW_COUNT):
            value = self.now[view]
            if not isnan(value):
                self.total[view] += value
                self.count[view] += 1
                self.latest[view] = max(self.latest[view], value)
                self.latest[LOW + view] = max(self.latest[LOW + view], -value)
                if self._is_past(view, value):
                    highest = max(highest, self.level(view, value))
        return highest

    def overshoot(self, view: int) -> float:
        """How far this block or incident has gone past either record."""
        return max(self.latest[view] - self.record[view], self.latest[LOW + view] - self.record[LOW + view])

    def set_margins(self, view: int, below: float, above: float) -> None:
        self.per_margin[LOW + view] = 1.0 / below
        self.per_margin[view] = 1.0 / above

    def recurs(self, view: int) -> bool:
        """Whether two earlier incidents went about as far as the view is now."""
        value, centre = self.now[view], self.centre[view]
        if value > centre:
            return value <= self._routine(view, centre)
        return -value <= self._routine(LOW + view, -centre)

    def _routine(self, edge: int, centre: float) -> float:
        """How far a routine may go: somewhat past what two incidents reached, if they broke the record."""
        twice = self.twice[edge]
        return twice + ROUTINE_SLACK * (twice - centre) if twice > self.record[edge] else -INF

    def end_block(self, at_once: bool) -> None:
        """Learns the block that was waiting, or `at_once` the one that ends."""
        for view in range(VIEW_COUNT):
            if self.count[view] > 0:
                self.blocks[view] += 1
                self._learn(view, at_once or self.blocks[view] <= FIRST_BLOCKS)

    def _learn(self, view: int, at_once: bool) -> None:
        blocks = self.blocks[view]
        latest = self.total[view] / self.count[view]
        mean = latest if at_once else self.waiting_mean[view]
        self.waiting_mean[view] = NAN if at_once else latest
        self.total[view] = self.count[view] = 0.0
        if not isnan(mean):
            gap = mean - self.centre[view]
            self.centre[view] += max(1.0 / blocks, MEAN_MEMORY) * gap
            if blocks > 1:
                share = max(1.0 / (blocks - 1), WANDER_MEMORY)
                self.lean[view] += LEAN_SHARE * (gap - self.lean[view])
                self.wander[view] += share * (fabs(self.lean[view]) - self.wander[view])
        self._advance(view, self.centre[view], at_once)
        self._advance(LOW + view, -self.centre[view], at_once)

    def _advance(self, edge: int, centre: float, at_once: bool) -> None:
        record = max(self.record[edge], centre)
        extreme = self.latest[edge] if at_once else self.waiting[edge]
        is_matched = extreme - centre >= NEAR_RECORD * (record - centre)
        self.unmatched[edge] = 0.0 if is_matched else self.unmatched[edge] + 1
        if is_matched or self.unmatched[edge] > RECORD_STANDS:
            record -= RECORD_FADE * (record - centre)
        record = max(record, extreme)
        self.record[edge] = record
        self.waiting[edge] = self.latest[edge]
        self.latest[edge] = -INF
        self.once[edge] = _faded(self.once[edge], record)
        self.twice[edge] = _faded(self.twice[edge], record)

    def recover(self) -> None:
        """An incident ended by itself. What three of them have reached is a routine, and normal."""
        for view in range(VIEW_COUNT):
            self._remember(view, self.centre[view])
            self._remember(LOW + view, -self.centre[view])
            self.drop_pending(view)

    def _remember(self, edge: int, centre: float) -> None:
        record, peak = self.record[edge], self.latest[edge]
        if peak > record and self.per_margin[edge] > 0:
            record += FIRST_UPTAKE * min(peak - record, MOST_UPTAKE * (record - centre))
            record = max(record, min(peak, self._routine(edge, centre)))
            self.record[edge], self.unmatched[edge] = record, 0.0
            self.twice[edge] = max(self.twice[edge], min(peak, self.once[edge]))
            self.once[edge] = max(self.once[edge], peak)

    def accept(self, view: int) -> None:
        """What an incident reached is normal, but for a glitch that lies far from where it settled."""
        now = self.now[view]
        if not isnan(now):
            reach = SETTLED_WITHIN * max(fabs(now - self.centre[view]), self.high(view) - self.low(view))
            self.cover(view, max(-self.latest[LOW + view], now - reach), min(self.latest[view], now + reach))
        self.drop_pending(view)

    def cover(self, view: int, low: float, high: float) -> None:
        self.record[LOW + view] = -min(self.low(view), low)
        self.record[view] = max(self.high(view), high)
        self.unmatched[LOW + view] = self.unmatched[view] = 0.0

    def recentre(self, view: int, centre: float) -> None:
        self.centre[view] = self.within(view, centre)

    def drop_pending(self, view: int) -> None:
        self.total[view] = self.count[view] = 0.0
        self.waiting_mean[view] = NAN
        for edge in (view, LOW + view):
            self.latest[edge] = self.waiting[edge] = -INF

    def reset(self, view: int) -> None:
        """The band learns afresh."""
        self.drop_pending(view)
        self.blocks[view] = self.centre[view] = self.lean[view] = self.wander[view] = 0.0
        for edge in (view, LOW + view):
            self.record[edge] = self.once[edge] = self.twice[edge] = -INF

    def save(self) -> bytes:
        """For each view, its own fields, then its high edge's and its low edge's."""
        saved: list[float] = []
        for view in range(VIEW_COUNT):
            saved += self.now[view], self.total[view], self.count[view], self.waiting_mean[view]
            saved += self.blocks[view], self.centre[view], self.lean[view], self.wander[view]
            for edge in (view, LOW + view):
                saved += self.record[edge], self.per_margin[edge], self.latest[edge], self.waiting[edge]
                saved += self.once[edge], self.twice[edge], self.unmatched[edge]
        return to_bytes(array("d", saved))

    def load(self, data: bytes) -> None:
        saved = iter(from_bytes("d", data))
        for view in range(VIEW_COUNT):
            self.now[view], self.total[view], self.count[view], self.waiting_mean[view] = islice(saved, 4)
            self.blocks[view], self.centre[view], self.lean[view], self.wander[view] = islice(saved, 4)
            for edge in (view, LOW + view):
                self.record[edge], self.per_margin[edge], self.latest[edge] = islice(saved, 3)
                self.waiting[edge], self.once[edge], self.twice[edge], self.unmatched[edge] = islice(saved, 4)


def _faded(peak: float, record: float) -> float:
    excess = peak - record
    return record + (1.0 - INCIDENT_FADE) * excess if excess > 0 else -INF
