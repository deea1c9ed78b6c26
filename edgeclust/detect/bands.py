"""The range that each view of each feature has kept to."""

from cython.cimports.libc.math import fabs, isnan

from edgeclust.arrays import doubles, from_bytes, to_bytes

INF = float("inf")
NAN = float("nan")

# A band's row holds these fields, then its high edge and its low edge.
NOW = 0  # the view's latest value
TOTAL = 1  # of the values in this block
COUNT = 2
WAITING_MEAN = 3  # of the block before
BLOCKS = 4
CENTRE = 5
WANDER = 6  # how far a block's mean usually lies from the centre
HIGH = 7
LOW = 13  # holds the negatives of values, so that both edges push upward
ROW = 19

# The fields of an edge.
RECORD = 0
PER_MARGIN = 1
LATEST = 2  # the extreme of this block, or of this incident
WAITING = 3  # of the block before
ONCE = 4  # the furthest that an incident went
TWICE = 5  # the furthest that two did

FIRST_BLOCKS = 3.0
MEAN_MEMORY = 0.08  # these shares are for each block
RECORD_FADE = 0.015
INCIDENT_FADE = 0.02
FIRST_UPTAKE = 0.5  # how much of one incident's excess becomes normal
MOST_UPTAKE = 2.0  # the most of that excess that counts, in margins
SETTLED_WITHIN = 3.0


class Bands:
    """One table for a device. A band learns block by block, and one block late.

    So the beginnings of a fault are still waiting when its incident opens, and are never learned.
    """

    def __init__(self) -> None:
        self.table = doubles(0)

    def add(self, count: int) -> None:
        edge = [-INF, 0.0, -INF, -INF, -INF, -INF]
        table = from_bytes("d", self.save())
        table.extend([NAN, 0.0, 0.0, NAN, 0.0, 0.0, 0.0, *edge, *edge] * count)
        self.table = table

    def see(self, band: int, value: float) -> float:
        """Notes a value for learning, and gives its level. NaN is no value."""
        row = band * ROW
        self.table[row + NOW] = value
        if isnan(value):
            return -INF
        self.table[row + TOTAL] += value
        self.table[row + COUNT] += 1
        self.table[row + HIGH + LATEST] = max(self.table[row + HIGH + LATEST], value)
        self.table[row + LOW + LATEST] = max(self.table[row + LOW + LATEST], -value)
        return self.level(band, value)

    def level(self, band: int, value: float) -> float:
        """How many margins past its record a value is: 1 is an incident, and under 0 is inside."""
        row = band * ROW
        if self.table[row + BLOCKS] < FIRST_BLOCKS:
            return -INF
        above = (value - self.table[row + HIGH + RECORD]) * self.table[row + HIGH + PER_MARGIN]
        below = (-value - self.table[row + LOW + RECORD]) * self.table[row + LOW + PER_MARGIN]
        return max(above, below)

    def now(self, band: int) -> float:
        return self.table[band * ROW + NOW]

    def blocks(self, band: int) -> float:
        return self.table[band * ROW + BLOCKS]

    def centre(self, band: int) -> float:
        return self.table[band * ROW + CENTRE]

    def wander(self, band: int) -> float:
        return self.table[band * ROW + WANDER]

    def low(self, band: int) -> float:
        return -self.table[band * ROW + LOW + RECORD]

    def high(self, band: int) -> float:
        return self.table[band * ROW + HIGH + RECORD]

    def set_margins(self, band: int, below: float, above: float) -> None:
        self.table[band * ROW + LOW + PER_MARGIN] = 1.0 / below
        self.table[band * ROW + HIGH + PER_MARGIN] = 1.0 / above

    def recurs(self, band: int) -> bool:
        """Whether two earlier incidents went about as far as the view is now."""
        row = band * ROW
        value = self.table[row + NOW]
        edge = row + HIGH if value > self.table[row + CENTRE] else row + LOW
        beyond = (value if edge == row + HIGH else -value) - self.table[edge + TWICE]
        return beyond * self.table[edge + PER_MARGIN] < 1.0

    def end_block(self, band: int, at_once: bool) -> None:
        """Learns the block that was waiting, or `at_once` the one that ends."""
        row = band * ROW
        if self.table[row + COUNT] == 0:
            return
        self.table[row + BLOCKS] += 1
        blocks = self.table[row + BLOCKS]
        at_once = at_once or blocks <= FIRST_BLOCKS
        latest = self.table[row + TOTAL] / self.table[row + COUNT]
        mean = latest if at_once else self.table[row + WAITING_MEAN]
        self.table[row + WAITING_MEAN] = NAN if at_once else latest
        self.table[row + TOTAL] = self.table[row + COUNT] = 0.0
        if not isnan(mean):
            gap = mean - self.table[row + CENTRE]
            self.table[row + CENTRE] += max(1.0 / blocks, MEAN_MEMORY) * gap
            if blocks > 1:
                share = max(1.0 / (blocks - 1), MEAN_MEMORY)
                self.table[row + WANDER] += share * (fabs(gap) - self.table[row + WANDER])
        self._advance(row + HIGH, self.table[row + CENTRE], at_once)
        self._advance(row + LOW, -self.table[row + CENTRE], at_once)

    def _advance(self, edge: int, centre: float, at_once: bool) -> None:
        record = max(self.table[edge + RECORD], centre)
        record -= RECORD_FADE * (record - centre)
        record = max(record, self.table[edge + (LATEST if at_once else WAITING)])
        self.table[edge + RECORD] = record
        self.table[edge + WAITING] = self.table[edge + LATEST]
        self.table[edge + LATEST] = -INF
        for past in range(edge + ONCE, edge + TWICE + 1):
            self.table[past] = record + (1.0 - INCIDENT_FADE) * max(0.0, self.table[past] - record)

    def recover(self, band: int, learns_routine: bool) -> None:
        """An incident ended by itself. What three of them have reached is a routine, and normal."""
        self._remember(band * ROW + HIGH, learns_routine)
        self._remember(band * ROW + LOW, learns_routine)
        self.drop_pending(band)

    def _remember(self, edge: int, learns_routine: bool) -> None:
        record, peak = self.table[edge + RECORD], self.table[edge + LATEST]
        if peak > record and self.table[edge + PER_MARGIN] > 0:
            record += FIRST_UPTAKE * min(peak - record, MOST_UPTAKE / self.table[edge + PER_MARGIN])
            routine = min(peak, self.table[edge + TWICE]) if learns_routine else -INF
            self.table[edge + RECORD] = max(record, routine)
            self.table[edge + TWICE] = max(self.table[edge + TWICE], min(peak, self.table[edge + ONCE]))
            self.table[edge + ONCE] = max(self.table[edge + ONCE], peak)

    def accept(self, band: int) -> None:
        """What an incident reached is normal, but for a glitch that lies far from where it settled."""
        row = band * ROW
        now, centre = self.table[row + NOW], self.table[row + CENTRE]
        if not isnan(now):
            reach = SETTLED_WITHIN * max(fabs(now - centre), self.high(band) - self.low(band))
            low = max(-self.table[row + LOW + LATEST], now - reach)
            self.cover(band, low, min(self.table[row + HIGH + LATEST], now + reach))
        self.drop_pending(band)

    def cover(self, band: int, low: float, high: float) -> None:
        self.table[band * ROW + LOW + RECORD] = -min(self.low(band), low)
        self.table[band * ROW + HIGH + RECORD] = max(self.high(band), high)

    def drop_pending(self, band: int) -> None:
        row = band * ROW
        self.table[row + TOTAL] = self.table[row + COUNT] = 0.0
        self.table[row + WAITING_MEAN] = NAN
        self.table[row + HIGH + LATEST] = self.table[row + HIGH + WAITING] = -INF
        self.table[row + LOW + LATEST] = self.table[row + LOW + WAITING] = -INF

    def reset(self, band: int) -> None:
        """The band learns afresh."""
        row = band * ROW
        self.drop_pending(band)
        self.table[row + BLOCKS] = self.table[row + CENTRE] = self.table[row + WANDER] = 0.0
        for edge in (row + HIGH, row + LOW):
            self.table[edge + RECORD] = self.table[edge + ONCE] = self.table[edge + TWICE] = -INF

    def footprint(self) -> int:
        return 8 * len(self.table)

    def save(self) -> bytes:
        return to_bytes(self.table)

    def load(self, data: bytes, count: int) -> None:
        self.table = from_bytes("d", data)
        if len(self.table) != count * ROW:
            raise ValueError("its bands do not fit its features")
