"""The columns of a table that hold measurements, and their cells as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from edgeclust.errors import UsageError
from edgeclust.files.notes import Notes
from edgeclust.files.numbers import Floats, is_blank, marks_of, parse_numbers, proven_mark, unit_of
from edgeclust.files.sheet import Block, Sheet

ROW_NUMBER = re.compile(r"column 1|unnamed: 0|#|id|index|row|line|record|sample|no\.?|nr\.?", re.IGNORECASE)
SAMPLE = 64  # cells that tell what a column holds
BLOCKS_SEARCHED = 20  # for a cell that tells the decimal mark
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
        self._decimal = decimal
        self._missing = missing
        self._notes = notes
        self._marks: dict[int, str] = {}
        self._marker_told = False

    def read(self, block: Block) -> Floats:
        values = np.empty((len(block.lines), len(self._units)))
        for index, (place, unit) in enumerate(self._units.items()):
            cells = block.columns[place]
            values[:, index] = column = parse_numbers(cells, self.mark(place, block), unit)
            for row in np.flatnonzero(np.isnan(column)).tolist():
                if cells[row] and not is_blank(cells[row]):
                    fault = f"cells of {self._sheet.names[place]!r} that are no numbers count as missing"
                    self._notes.count(fault, block.lines[row], cells[row])
        for marker in self._missing:
            values[values == marker] = np.nan
        if not self._marker_told and (values <= MARKER_BELOW).any():
            self._point_out_marker(values)
        return values

    def mark(self, place: int, block: Block) -> str:
        """The column's decimal mark, which is settled when a cell first has one."""
        if place not in self._marks:
            text = "".join(block.columns[place])
            if "," not in text and "." not in text:
                return "."
            self._marks[place] = self._decimal or self._settle_mark(place, block)
        return self._marks[place]

    def _settle_mark(self, place: int, block: Block) -> str:
        """1,234 is told by the column's other cells, or else by the other columns'."""
        cells = block.columns[place]
        if mark := proven_mark(cells[:SAMPLE]) or proven_mark(set(cells)):
            return mark
        # Only semicolons or decimal commas suggest a country where points group thousands.
        if self._sheet.separator != ";" and not any(
            "," in "".join(block.columns[p]) for p in {place, *self._units}
        ):
            return "."
        for line, cell in zip(block.lines, cells, strict=True):
            if re.search("[.,]", cell) and marks_of(cell) and not self._file_mark:
                raise UsageError(
                    f"{self._sheet.source.name}, line {line}: nothing tells whether {cell!r} has decimals or "
                    "thousands; give --decimal . or --decimal ,"
                )
        return self._file_mark or "."

    @cached_property
    def _file_mark(self) -> str | None:
        blocks = islice(self._sheet.blocks(), BLOCKS_SEARCHED)
        marks = (proven_mark({c for place in self._units for c in block.columns[place]}) for block in blocks)
        return next(filter(None, marks), None)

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
