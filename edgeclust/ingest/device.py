"""What is kept about one device between its messages."""

from sys import getsizeof
from typing import Any

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.cache import Entry
from edgeclust.ingest.clock import Clock
from edgeclust.ingest.fields import Field
from edgeclust.ingest.joining import Column, Round
from edgeclust.ingest.sample import Sample
from edgeclust.records.messages import Reading

NAN = float("nan")
UNSEEN = 86400.0  # seconds after which a feature gives up its place, if another needs it
DEVICE_BYTES = 560
COLUMN_BYTES = 190
CLOCK_BYTES = 600
ROUND_BYTES = 240
_MAX_FEATURES = limits.MAX_FEATURES


class Device(Entry):
    """Turns a device's samples into readings. `key` is its name, and `size` its present bytes."""

    def __init__(self, name: str, format: str) -> None:
        self.size = DEVICE_BYTES + getsizeof(name)
        Entry.__init__(self, name, self.size)
        self.format = format
        self.waiting = False  # it is on the list of those to flush
        self.clear()

    def clear(self) -> None:
        """Frees its memory, since topics may still point to a device that is gone."""
        self.round: Round | None = None  # made when the first part of a reading comes
        self._clock: Clock | None = None  # and this with the first time
        self._columns: dict[str, Column] = {}
        self._shape: list[Any] = []  # the columns of the last sample, in its order; `_width` are valid
        self._width = 0
        self._names: tuple[str, ...] | None = None
        self._counts = False  # the shape has a counter

    def take(self, sample: Sample, out: list[Reading]) -> str | None:
        """Appends the readings that the sample completes, or returns why it was of no use."""
        if sample.lost:
            self._lose(sample)
            if sample.count == 0:
                return reasons.NO_VALUES
        sample.timed = False
        if sample.stamp == sample.stamp:
            if self._clock is None:
                self._clock = Clock()
                self.size += CLOCK_BYTES
            if self._clock.repeats(sample.stamp, sample.fingerprint, sample.arrival, sample.latest):
                return reasons.DUPLICATE
            sample.timed = self._clock.believes(sample.stamp, sample.arrival, sample.latest)
        sample.time = sample.stamp if sample.timed else sample.arrival
        if sample.join and self.round is None:
            self.round = Round(self.key)
            self.round.arrange(list(self._columns.values()))
            self.size += ROUND_BYTES
        if self._names is None or not sample.has_names(self._names):
            self._reshape(sample)
            if self._width == 0:
                return reasons.TOO_MANY_FEATURES
        return self._emit(sample, out) if self.round is None else self._join(sample, out)

    def _lose(self, sample: Sample) -> None:
        """A field that reports no value is no longer held at its last one."""
        for field in sample.lost:
            column = self._columns.get(field.name)
            if column is not None and not column.fresh:
                column.value = NAN

    def _reshape(self, sample: Sample) -> None:
        """Finds the sample's columns. A value that can have none is taken out of the sample."""
        for index in range(0 if self._names is None else self._width):
            column = self._shape[index]
            column.seen = sample.arrival  # which is left undone while the shape stays
        self._width = 0
        self._names = None
        self._counts = False
        for index in range(sample.count):
            field = sample.fields[index]
            column = self._columns.get(field.name)
            if column is None:
                column = self._add_column(field, sample.arrival)
            if column is None or (column.place < self._width and self._shape[column.place] is column):
                continue  # no room, or a second key that comes to the same name
            sample.values[self._width] = sample.values[index]
            column.seen = sample.arrival
            column.place = self._width
            self._counts = self._counts or column.counter is not None
            if self._width == len(self._shape):
                self._shape.append(column)
            else:
                self._shape[self._width] = column
            self._width += 1
        if self._width == sample.count and (
            self._width > 1 or self.round is None
        ):  # a lone field takes turns
            self._names = sample.names()

    def _add_column(self, field: Field, now: float) -> Column | None:
        if len(self._columns) >= _MAX_FEATURES:
            for column in self._columns.values():
                if now - column.seen > UNSEEN:
                    break
            else:
                return None
            del self._columns[column.name]
            self.size -= _size_of(column)
        column = self._columns[field.name] = Column(field)
        self.size += _size_of(column)
        if self.round is not None:
            self.round.arrange(list(self._columns.values()))
        return column

    def _emit(self, sample: Sample, out: list[Reading]) -> str | None:
        """The sample as a reading of its own."""
        values = sample.values[: self._width]
        if self._counts:
            rated = False
            for index in range(self._width):
                column = self._shape[index]
                if column.counter is None:
                    rated = True
                else:
                    rate = column.counter.rate(values[index], sample.time, sample.timed)
                    values[index] = rate
                    rated = rated or rate == rate
            if not rated:
                return reasons.FIRST_COUNT
        names = self._names
        if names is None:
            names = tuple([column.feature for column in self._shape[: self._width]])
        out.append(Reading.of(self.key, sample.time, sample.arrival, names, values))
        return None

    def _join(self, sample: Sample, out: list[Reading]) -> str | None:
        assert self.round is not None
        ends = news = rated = False
        source = hash(sample.topic)
        for index in range(self._width):
            column = self._shape[index]
            if sample.timed and sample.stamp < column.stamp <= sample.arrival:
                return self._emit(sample, out)  # late: it must not replace newer values, or mix with them
            if not column.echoes(sample.values[index], source):
                news = True
                ends = ends or self.round.is_ended_by(column)
        if not news:
            return reasons.DUPLICATE
        if ends:
            self.round.close(sample.arrival, out)
        for index in range(self._width):
            column, raw = self._shape[index], sample.values[index]
            if column.echoes(raw, source):
                continue
            column.raw = raw
            column.source = source
            column.stamp = sample.stamp if sample.timed else NAN
            if column.counter is not None:
                raw = column.counter.rate(raw, sample.time, sample.timed)
            self.round.put(column, raw, sample.time, sample.arrival)
            rated = rated or raw == raw
        return None if rated else reasons.FIRST_COUNT


def _size_of(column: Column) -> int:
    """Its name is shared with other devices, but may outlive them."""
    return (COLUMN_BYTES + getsizeof(column.feature)) * (1 if column.counter is None else 2)
