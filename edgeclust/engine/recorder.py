"""A few of a device's readings, kept so that an incident can be shown with what led up to it."""

import math
import sys

from msgspec import Struct

from edgeclust import arrays
from edgeclust.arrays import Doubles, doubles, from_bytes, to_bytes
from edgeclust.records.events import Trace

ROWS = 40
LEAD_IN = 16
MAX_COLUMNS = 256
MIN_SPACING = 0.1
MAX_SPACING = 120.0  # so that the lead-in of a fast device spans half an hour
TIME, SCORE, VALUES = 0, 1, 2
MISSING = math.nan


class Recording(Struct, frozen=True):
    """A recorder's rows, packed."""

    columns: list[str]
    cells: bytes

    def trace(self, skew: float) -> Trace:
        cells, width = from_bytes("d", self.cells), VALUES + len(self.columns)
        return Trace(
            [time + skew for time in cells[TIME::width]],
            {
                name: [None if math.isnan(value) else value for value in cells[VALUES + column :: width]]
                for column, name in enumerate(self.columns)
            },
        )


class Recorder:
    """Keeps spaced readings while all is well. Once held, it keeps those, and the strangest of the rest."""

    def __init__(self) -> None:
        self._columns: list[str] = []
        self._width = VALUES
        self._adopt(doubles(ROWS * VALUES))
        self._rows = 0
        self._held_from = -1
        self._stride = self._in_stride = 1
        self._first_time = math.inf
        self._next_time = -math.inf

    def add(self, time: float, score: float, names: tuple[str, ...], values: list[float]) -> None:
        if self._held_from < 0:
            if self._next_time - MAX_SPACING <= time < self._next_time:
                return
            self._first_time = min(self._first_time, time)
            self._next_time = time + min(max((time - self._first_time) / LEAD_IN, MIN_SPACING), MAX_SPACING)
            if self._rows == ROWS:
                self._keep_last(LEAD_IN)
        elif self._in_stride < self._stride:
            self._in_stride += 1
            if score > self._cells[(self._rows - 1) * self._width + SCORE]:
                self._write(self._rows - 1, time, score, names, values)
            return
        else:
            self._in_stride = 1
            if self._rows == ROWS:
                self._thin()
        self._rows += 1
        self._write(self._rows - 1, time, score, names, values)

    def hold(self, time: float, score: float, names: tuple[str, ...], values: list[float]) -> None:
        """An incident opens with this reading."""
        if self._held_from >= 0:
            return
        self._keep_last(LEAD_IN)
        if not self._rows or self._cells[(self._rows - 1) * self._width + TIME] != time:
            self._rows += 1
        self._write(self._rows - 1, time, score, names, values)
        self._held_from = self._rows
        self._stride = self._in_stride = 1

    def release(self) -> None:
        self._held_from = -1

    def recording(self) -> Recording:
        return Recording(list(self._columns), to_bytes(self._array[: self._rows * self._width]))

    def resume(self, recording: Recording) -> None:
        """Carries on with the recording of an incident that was open when it was saved."""
        cells = from_bytes("d", recording.cells)
        self._columns = list(recording.columns)
        self._width = VALUES + len(self._columns)
        self._rows = min(len(cells) // self._width, ROWS)
        self._adopt((cells + doubles(ROWS * self._width))[: ROWS * self._width])
        self._held_from = min(self._rows, LEAD_IN + 1)

    def _thin(self) -> None:
        """Halves the held rows, keeping the stranger of each pair."""
        kept = self._held_from
        for row in range(self._held_from, self._rows, 2):
            other = min(row + 1, self._rows - 1)
            stranger = self._cells[other * self._width + SCORE] > self._cells[row * self._width + SCORE]
            self._move(other if stranger else row, kept)
            kept += 1
        self._rows = kept
        self._stride *= 2

    def _keep_last(self, count: int) -> None:
        if self._rows > count:
            for row in range(count):
                self._move(self._rows - count + row, row)
            self._rows = count

    def _move(self, source: int, target: int) -> None:
        for place in range(self._width):
            self._cells[target * self._width + place] = self._cells[source * self._width + place]

    def _write(
        self, row: int, time: float, score: float, names: tuple[str, ...], values: list[float]
    ) -> None:
        start = row * self._width
        self._cells[start + TIME] = time
        self._cells[start + SCORE] = score
        for place in range(VALUES, self._width):
            self._cells[start + place] = MISSING
        for place in range(len(names)):
            name = names[place]
            if place < len(self._columns) and self._columns[place] == name:
                column = place
            elif name in self._columns:
                column = self._columns.index(name)
            elif len(self._columns) < MAX_COLUMNS:
                column = len(self._columns)
                self._add_columns(names)
            else:
                continue
            self._cells[row * self._width + VALUES + column] = values[place]

    def _add_columns(self, names: tuple[str, ...]) -> None:
        self._columns = list(dict.fromkeys([*self._columns, *names]))[:MAX_COLUMNS]
        width = VALUES + len(self._columns)
        cells = doubles(ROWS * width, MISSING)
        for row in range(self._rows):
            for place in range(self._width):
                cells[row * width + place] = self._cells[row * self._width + place]
        self._width = width
        self._adopt(cells)

    def _adopt(self, cells: Doubles) -> None:
        self._array, self._cells = cells, arrays.double_pointer(cells)
        self.footprint = 8 * len(cells) + sum([8 + sys.getsizeof(name) for name in self._columns])
