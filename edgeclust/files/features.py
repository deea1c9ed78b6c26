"""The columns of a table that hold measurements, and their cells as numbers."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from edgeclust.files.marks import DecimalMarks
from edgeclust.files.notes import Notes
from edgeclust.files.numbers import Floats, is_blank, parse_numbers, unit_of
from edgeclust.files.sheet import Block, Sheet

ROW_NUMBER = re.compile(r"column 1|unnamed: 0|#|id|index|row|line|record|sample|no\.?|nr\.?", re.IGNORECASE)
SAMPLE = 64  # cells that tell what a column holds
MARKER_BELOW = -99  # a lowest value under this that columns share is likely to mean "missing"


def find_features(sheet: Sheet, head: Block, places: list[int]) -> dict[int, str]:
    """Those of `places` that mostly hold numbers, and the unit written in each one's cells."""
    counting = [p for p in places if ROW_NUMBER.fullmatch(sheet.names[p]) and _counts(head.columns[p])]
    samples: dict[int, list[str]] = {place: [] for place in places if place not in counting}
    for block in sheet.blocks():  # a sensor may join late, so an empty column is followed down
        for place, sample in samples.items():
            if len(sample) < SAMPLE and any(block.columns[place]):
                cells = [cell for cell in block.columns[place] if cell and not is_blank(cell)]
                sample += cells[:: len(cells) // SAMPLE + 1]
        if all(sample or sheet.names[p] == f"column {p + 1}" for p, sample in samples.items()):
            break
    units = {}
    for place, sample in samples.items():
        unit = Counter(map(unit_of, sample) if sample else [""]).most_common()[0][0]
        if 2 * np.isfinite(parse_numbers(sample, ".", unit)).sum() >= max(len(sample), 1):
            units[place] = unit
    return units


class Features:
    """Reads the columns that `units` has. `decimal` and `missing` are as the user gave them."""

    def __init__(
        self, sheet: Sheet, units: dict[int, str], decimal: str | None, missing: Sequence[float], notes: Notes
    ) -> None:
        self._sheet = sheet
        self._units = units
        self.marks = DecimalMarks(sheet, units, decimal)
        self._missing = missing
        self._notes = notes
        self._marker_told = False

    def read(self, block: Block) -> Floats:
        values = np.empty((len(block.lines), len(self._units)))
        for index, (place, unit) in enumerate(self._units.items()):
            cells = block.columns[place]
            values[:, index] = column = parse_numbers(cells, self.marks.of(place, block), unit)
            for row in np.flatnonzero(np.isnan(column)).tolist():
                if cells[row] and not is_blank(cells[row]):
                    fault = f"cells of {self._sheet.names[place]!r} that are no numbers count as missing"
                    self._notes.count(fault, block.lines[row], cells[row])
        for marker in self._missing:
            values[values == marker] = np.nan
        if not self._marker_told and (values <= MARKER_BELOW).any():
            self._point_out_marker(values)
        return values

    def _point_out_marker(self, values: Floats) -> None:
        lows = Counter(low for low in np.fmin.reduce(values).tolist() if low <= MARKER_BELOW)
        for low, columns in lows.most_common(1):
            if columns > 1:
                self._marker_told = True
                self._notes.add(
                    f"several columns drop to {low:g}; if that means no value, give --missing={low:g}"
                )


def _counts(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and bool(np.mean(np.diff(parse_numbers(cells, ".")) == 1) > 0.9)
