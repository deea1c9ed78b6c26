"""What is kept about one device between its messages."""

from sys import getsizeof

from cython.cimports.libc.math import fmod

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.cache import Entry
from edgeclust.ingest.clock import Clock
from edgeclust.ingest.fields import Field
from edgeclust.ingest.joining import Column, Round
from edgeclust.ingest.sample import Sample
from edgeclust.records.messages import Reading

NAN = float("nan")
UNSEEN = 86400.0  # seconds after which a feature gives up its place, if another needs it
REMEMBERED = 64  # fingerprints; the length of `_recent` in the .pxd
DEVICE_BYTES = 1400
COLUMN_BYTES = 260
make_reading = Reading


class Device(Entry):
    """Turns a device's samples into readings. `key` is its name, and `size` its present bytes."""

    def __init__(self, name: str, format: str) -> None:
        self.size = DEVICE_BYTES + getsizeof(name)
        Entry.__init__(self, name, self.size)
        self.format = format
        self.round: Round | None = None  # made when the first part of a reading comes
        self.waiting = False  # it is on the list of those to flush
        self._clock = Clock()
        self._columns: dict[str, Column] = {}
        self._shape: list[Column] = []  # the columns of the last sample, in its order
        self._names: tuple[str, ...] | None = None
        self._counts = False  # the shape has a counter
        self._recent = [0.0] * 64  # REMEMBERED, which the compiler needs spelled out
        self._cursor = 0

    def take(self, sample: Sample, out: list[Reading]) -> str | None:
        """Appends the readings that the sample completes, or returns why it was of no use."""
        if self._is_repeat(sample):
            return reasons.DUPLICATE
        sample.timed = sample.stamp == sample.stamp and self._clock.believes(
            sample.stamp, sample.arrival, sample.latest
        )
        sample.time = sample.stamp if sample.timed else sample.arrival
        if sample.join and self.round is None:
            self.round = Round(self.key)
            self.round.arrange(list(self._columns.values()))
        if not self._keeps_shape(sample):
            self._reshape(sample)
            if not self._shape:
                return reasons.TOO_MANY_FEATURES
        return self._emit(sample, out) if self.round is None else self._join(sample, out)

    def lose(self, sample: Sample) -> None:
        """A field that reports no value is no longer held at its last one."""
        for field in sample.lost:
            column = self._columns.get(field.name)
            if column is not None and not column.fresh:
                column.value = NAN

    def _is_repeat(self, sample: Sample) -> bool:
        """Equal values alone are no repeat: it takes the broker's word, or an equal time as well."""
        stamped = sample.stamp == sample.stamp
        fingerprint = sample.fingerprint + fmod(sample.stamp, 1e6) if stamped else sample.fingerprint
        if sample.duplicate or self._clock.has_passed(sample.stamp, sample.arrival):
            for index in range(REMEMBERED):
                if self._recent[index] == fingerprint:
                    if not stamped:
                        self._recent[index] = NAN  # each earlier message accounts for one redelivery
                    return True
        if stamped or not sample.duplicate:
            self._recent[self._cursor] = fingerprint
            self._cursor = self._cursor + 1 if self._cursor + 1 < REMEMBERED else 0
        return False

    def _keeps_shape(self, sample: Sample) -> bool:
        if len(sample.values) != len(self._shape):
            return False
        for index in range(len(self._shape)):
            column, field = self._shape[index], sample.fields[index]
            if column.name is not field.name:
                return False
            column.seen = sample.arrival
        return True

    def _reshape(self, sample: Sample) -> None:
        """Finds the sample's columns. A value that can have none is taken out of the sample."""
        shape: list[Column] = []
        self._names = None
        self._counts = False
        for index in range(len(sample.values)):
            field = sample.fields[index]
            column = self._columns.get(field.name)
            if column is None:
                column = self._add_column(field, sample.arrival)
            if column is None or (column.seen == sample.arrival and column in shape):
                del sample.values[len(shape)]
                continue
            column.name = field.name
            column.seen = sample.arrival
            self._counts = self._counts or column.counter is not None
            shape.append(column)
        self._shape = shape

    def _add_column(self, field: Field, now: float) -> Column | None:
        if len(self._columns) >= limits.MAX_FEATURES:
            for column in self._columns.values():
                if now - column.seen > UNSEEN:
                    break
            else:
                return None
            del self._columns[column.name]
            self.size -= COLUMN_BYTES + getsizeof(column.feature)
        column = self._columns[field.name] = Column(field.name, field.counter)
        self.size += COLUMN_BYTES + getsizeof(column.feature)
        if self.round is not None:
            self.round.arrange(list(self._columns.values()))
        return column

    def _emit(self, sample: Sample, out: list[Reading]) -> str | None:
        """The sample as a reading of its own."""
        values = sample.values
        if self._counts:
            rated = False
            for index in range(len(values)):
                column = self._shape[index]
                if column.counter is None:
                    rated = True
                else:
                    values[index] = rate = column.counter.rate(values[index], sample.time, sample.timed)
                    rated = rated or rate == rate
            if not rated:
                return reasons.FIRST_COUNT
        if self._names is None:
            self._names = tuple([column.feature for column in self._shape])
        out.append(make_reading(self.key, sample.time, self._names, values))
        return None

    def _join(self, sample: Sample, out: list[Reading]) -> str | None:
        assert self.round is not None
        ends = news = False
        for index in range(len(self._shape)):
            column = self._shape[index]
            if sample.timed and sample.stamp < column.stamp <= sample.arrival:
                return self._emit(sample, out)  # late: it must not replace newer values, or mix with them
            if not column.echoes(sample.values[index], sample.topic):
                news = True
                ends = ends or self.round.is_ended_by(column)
        if not news:
            return reasons.DUPLICATE
        if ends:
            self.round.close(out, False)
        for index in range(len(self._shape)):
            column, raw = self._shape[index], sample.values[index]
            if column.echoes(raw, sample.topic):
                continue
            column.raw = raw
            column.topic = sample.topic
            column.stamp = sample.stamp if sample.timed else NAN
            if column.counter is not None:
                raw = column.counter.rate(raw, sample.time, sample.timed)
            self.round.put(column, raw, sample.time, sample.arrival)
        return None
