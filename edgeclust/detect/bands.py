"""The range that each view of each feature has kept to."""

from cython.cimports.libc.math import fabs, isnan

from edgeclust.arrays import doubles, from_bytes, to_bytes

INF = float("inf")
NAN = float("nan")

# A band's row holds these fields, then its high edge and its low edge. Rows are saved as they are.
NOW = 0  # the view's latest value
TOTAL = 1  # of the values in this block
COUNT = 2
WAITING_MEAN = 3  # of the block before
BLOCKS = 4
CENTRE = 5
LEAN = 6  # how far the last few blocks lie from the centre; cycles and spikes cancel out of it
WANDER = 7  # the usual size of that
HIGH = 8
LOW = 15  # holds the negatives of values, so that both edges push upward
ROW = 22

# The fields of an edge.
RECORD = 0
PER_MARGIN = 1
LATEST = 2  # the extreme of this block, or of this incident
WAITING = 3  # of the block before
ONCE = 4  # the furthest that an incident went
TWICE = 5  # the furthest that two did
UNMATCHED = 6  # blocks since one came near the record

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
    """One table for a device. A band learns block by block, and one block late.

    So the beginnings of a fault are still waiting when its incident opens, and are never learned.
    """

    def __init__(self) -> None:
        self.table = doubles(0)

    def add(self, count: int) -> None:
        edge = [-INF, 0.0, -INF, -INF, -INF, -INF, 0.0]
        table = from_bytes("d", self.save())
        table.extend([NAN, 0.0, 0.0, NAN, 0.0, 0.0, 0.0, 0.0, *edge, *edge] * count)
        self.table = table

    def keep(self, firsts: list[int], count: int) -> None:
        """Keeps only so many bands from each of these on."""
        old, table = from_bytes("d", self.save()), doubles(0)
        for first in firsts:
            table += old[first * ROW : (first + count) * ROW]
        self.table = table

    def see(self, band: int, value: float) -> float:
        """Notes a value for learning, and gives its level, or 0 if it is inside. NaN is no value."""
        row = band * ROW
        self.table[row + NOW] = value
        if isnan(value):
            return -INF
        self.table[row + TOTAL] += value
        self.table[row + COUNT] += 1
        self.table[row + HIGH + LATEST] = max(self.table[row + HIGH + LATEST], value)
        self.table[row + LOW + LATEST] = max(self.table[row + LOW + LATEST], -value)
        if -self.table[row + LOW + RECORD] <= value <= self.table[row + HIGH + RECORD]:
            return 0.0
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

    def overshoot(self, band: int) -> float:
        """How far this block or incident has gone past either record."""
        high, low = band * ROW + HIGH, band * ROW + LOW
        above = self.table[high + LATEST] - self.table[high + RECORD]
        return max(above, self.table[low + LATEST] - self.table[low + RECORD])

    def set_margins(self, band: int, below: float, above: float) -> None:
        self.table[band * ROW + LOW + PER_MARGIN] = 1.0 / below
        self.table[band * ROW + HIGH + PER_MARGIN] = 1.0 / above

    def recurs(self, band: int) -> bool:
        """Whether two earlier incidents went about as far as the view is now."""
        row = band * ROW
        value = self.table[row + NOW]
        edge = row + HIGH if value > self.table[row + CENTRE] else row + LOW
        sign = 1.0 if edge == row + HIGH else -1.0
        return sign * value <= self._routine(edge, sign * self.table[row + CENTRE])

    def _routine(self, edge: int, centre: float) -> float:
        """How far a routine may go: somewhat past what two incidents reached, if they broke the record."""
        twice = self.table[edge + TWICE]
        return twice + ROUTINE_SLACK * (twice - centre) if twice > self.table[edge + RECORD] else -INF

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
                share = max(1.0 / (blocks - 1), WANDER_MEMORY)
                self.table[row + LEAN] += LEAN_SHARE * (gap - self.table[row + LEAN])
                self.table[row + WANDER] += share * (fabs(self.table[row + LEAN]) - self.table[row + WANDER])
        self._advance(row + HIGH, self.table[row + CENTRE], at_once)
        self._advance(row + LOW, -self.table[row + CENTRE], at_once)

    def _advance(self, edge: int, centre: float, at_once: bool) -> None:
        record = max(self.table[edge + RECORD], centre)
        extreme = self.table[edge + (LATEST if at_once else WAITING)]
        is_matched = extreme - centre >= NEAR_RECORD * (record - centre)
        self.table[edge + UNMATCHED] = 0.0 if is_matched else self.table[edge + UNMATCHED] + 1
        if is_matched or self.table[edge + UNMATCHED] > RECORD_STANDS:
            record -= RECORD_FADE * (record - centre)
        record = max(record, extreme)
        self.table[edge + RECORD] = record
        self.table[edge + WAITING] = self.table[edge + LATEST]
        self.table[edge + LATEST] = -INF
        for past in range(edge + ONCE, edge + TWICE + 1):
            excess = self.table[past] - record
            self.table[past] = record + (1.0 - INCIDENT_FADE) * excess if excess > 0 else -INF

    def recover(self, band: int) -> None:
        """An incident ended by itself. What three of them have reached is a routine, and normal."""
        self._remember(band * ROW + HIGH, self.centre(band))
        self._remember(band * ROW + LOW, -self.centre(band))
        self.drop_pending(band)

    def _remember(self, edge: int, centre: float) -> None:
        record, peak = self.table[edge + RECORD], self.table[edge + LATEST]
        if peak > record and self.table[edge + PER_MARGIN] > 0:
            record += FIRST_UPTAKE * min(peak - record, MOST_UPTAKE * (record - centre))
            record = max(record, min(peak, self._routine(edge, centre)))
            self.table[edge + RECORD], self.table[edge + UNMATCHED] = record, 0.0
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
        self.table[band * ROW + LOW + UNMATCHED] = self.table[band * ROW + HIGH + UNMATCHED] = 0.0

    def recentre(self, band: int, centre: float) -> None:
        self.table[band * ROW + CENTRE] = min(max(centre, self.low(band)), self.high(band))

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
        for field in (BLOCKS, CENTRE, LEAN, WANDER):
            self.table[row + field] = 0.0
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
