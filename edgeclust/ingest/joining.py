"""Joins the fields that a device sends apart into whole readings."""

from cython.cimports.libc.math import fabs

from edgeclust.ingest.counter import Counter
from edgeclust.ingest.fields import Field
from edgeclust.records.messages import Reading

NAN = float("nan")
QUIET = 0.5  # seconds without a field that end a round
LONGEST_WAIT = 45.0  # for a field that usually comes in the same round
SLACK = 1.5  # by which a period or a pause may exceed another, and still count as the same
HOLD = 86400.0  # how long a value stands if nothing replaces it
TRUSTED = 8  # rounds that one field must have led before its coming ends a round
REGULAR = 4  # times on schedule, after which a field that fails to come is left out once, not held


class Column:
    """One feature of one device."""

    def __init__(self, field: Field) -> None:
        self.name: str = field.name
        self.feature: str = field.feature
        self.counter = Counter() if field.counter else None
        self.seen = NAN
        self.place = 0  # in the last sample that had it
        # The rest serves joining.
        self.value = NAN
        self.raw = NAN  # as it was sent: for a counter, the count
        self.source = 0  # a hash of the topic
        self.stamp = NAN
        self.came = NAN
        self.gap = NAN
        self.period = NAN  # the shorter of its last two gaps, so that one lost message does not double it
        self.fresh = False  # it has come in the open round
        self.streak = 0  # times that it came since it was last overdue
        self.two_valued = True  # only ever 0 or 1

    def echoes(self, raw: float, source: int) -> bool:
        """Whether this is the round's value again, by another way: a second gateway, or a second format."""
        return self.fresh and raw == self.raw and source != self.source


class Round:
    """Gathers fields until one comes again or the device falls quiet; fields that did not come are held.

    A device too fast to fall quiet would stay out of step for good after one lost message. So the field
    that keeps coming after the longest pause is taken as the leader, and starts a new round.
    """

    def __init__(self, device: str) -> None:
        self._device = device
        self._columns: list[Column] = []
        self._names: tuple[str, ...] = ()
        self._opener: Column | None = None
        self._leader: Column | None = None
        self._after_pause: Column | None = None
        self._opened = self._updated = self._time = self._pause = self._pause_before = 0.0
        self._streak = 0
        self._switched = False

    def is_open(self) -> bool:
        return self._opener is not None

    def arrange(self, columns: list[Column]) -> None:
        self._columns = columns
        self._names = tuple([column.feature for column in columns])

    def is_ended_by(self, column: Column) -> bool:
        return column.fresh or (column is self._leader and self._streak >= TRUSTED and self.is_open())

    def put(self, column: Column, value: float, time: float, arrival: float) -> None:
        pause = arrival - self._updated
        if self._opener is None:
            self._opener = column
            self._opened = arrival
            self._pause_before = pause
        if column is self._opener or pause > 2 * self._pause:
            self._after_pause = column
            self._pause = pause
        self._updated = arrival
        self._time = time
        column.two_valued = column.two_valued and (value == 0 or value == 1)
        if column.two_valued and value == 1 - column.value:
            self._switched = True
        column.value = value
        gap = arrival - column.came
        column.period = column.gap if column.gap < gap else gap
        column.gap = gap
        column.came = arrival
        column.fresh = True

    def is_over(self, now: float) -> bool:
        """Whether it has been quiet, and no field that is as fast as the first is about to come.

        It does not wait through a longer pause than the one it began after, so rounds come to start at
        the longest pause in a device's cycle.
        """
        if self._opener is None:
            return True
        if fabs(now - self._updated) < QUIET:
            return False
        period = self._opener.period
        if not 0 <= now - self._opened < min(LONGEST_WAIT, period) or period != period:
            return True
        for column in self._columns:
            if not column.fresh and not column.period > SLACK * period:
                expected = column.came + (column.period if column.period > period / SLACK else period)
                if expected < self._opened - period / 4:  # it missed the last round
                    expected += period
                if expected - self._updated < SLACK * self._pause_before and now < expected + period / 4:
                    return False
        return True

    def close(self, now: float, out: list[Reading]) -> None:
        """Appends the reading, if a round is open."""
        if self._opener is None:
            return
        values = []
        any_value = False
        for column in self._columns:
            if column.fresh:
                column.fresh = False
                column.streak += 1
            else:
                overdue = now - column.came >= column.period
                lost = overdue and column.streak >= REGULAR
                # After a switch, a held number belongs to the old state, and would look wrong beside the new.
                outdated = self._switched and not column.two_valued
                if overdue:
                    column.streak = 0
                if outdated or now - column.came > HOLD:
                    column.value = NAN
                if lost:
                    values.append(NAN)
                    continue
            values.append(column.value)
            any_value = any_value or column.value == column.value
        if any_value:
            out.append(Reading.of(self._device, self._time, now, self._names, values))
        hurried = now - self._updated < QUIET
        self._streak = self._streak + 1 if hurried and self._after_pause is self._leader else 0
        self._leader = self._after_pause
        self._opener = None
        self._switched = False
