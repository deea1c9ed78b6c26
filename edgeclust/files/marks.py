"""Each column's decimal mark, which tells whether 1,234 is about one or about a thousand."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from edgeclust.errors import UsageError
from edgeclust.files.numbers import is_doubtful, marks_of, parse_number, parse_numbers, proven_mark, unit_of
from edgeclust.files.sheet import Block, Sheet

OTHER = {".": ",", ",": "."}
SAMPLE = 64  # cells that are asked first
BLOCKS_SEARCHED = 20  # for another column that tells the mark
HALFWAY = 30  # between a number and a thousand times as much, as a factor


class DecimalMarks:
    """A column's own cells tell its mark, or else those at `places`. Where they disagree, it asks."""

    def __init__(self, sheet: Sheet, places: Collection[int], given: str | None) -> None:
        self._sheet = sheet
        self._places = places
        self._given = given
        self._marks: dict[int, str] = {}
        self._unproven: dict[int, UsageError] = {}  # what to say if a later cell has the other mark

    def of(self, place: int, block: Block) -> str:
        if self._given:
            return self._given
        cells = block.columns[place]
        text = "".join(cells)
        if "," not in text and "." not in text:
            return "."
        if place not in self._marks:
            mark = proven_mark(cells[:SAMPLE]) or proven_mark(set(cells)) or self._borrowed(place, block)
            if not mark:
                return "."
            self._marks[place] = mark
        if OTHER[self._marks[place]] in text:
            self._check_thousands(place, block)
        return self._marks[place]

    def _borrowed(self, place: int, block: Block) -> str | None:
        """For a column in which every number with a mark is like 1,234. None if it has no such number."""
        cells = block.columns[place]
        cell = next(filter(is_doubtful, cells), None)
        if cell is None:
            return None
        doubt = self._unproven[place] = self._doubt(place, block, cell)
        # Only semicolons or commas suggest a country where points group thousands.
        has_commas = any("," in "".join(block.columns[other]) for other in {place, *self._places})
        marks = self._file_marks if has_commas or self._sheet.separator == ";" else {"."}
        if len(marks) != 1:
            raise doubt
        (mark,) = marks
        if mark in cell and _is_dwarfed(cell, cells, mark) and (mark == "," or self._file_marks != {"."}):
            raise doubt
        return mark

    def _check_thousands(self, place: int, block: Block) -> None:
        """The other mark may group thousands, or be a decimal one that was typed or pasted in."""
        mark, cells = self._marks[place], list(dict.fromkeys(block.columns[place]))
        marked = [cell for cell in cells if cell.rfind(OTHER[mark]) > cell.rfind(mark)]
        mixed = any(marks_of(cell) == OTHER[mark] for cell in marked)
        if mixed and place in self._unproven:
            raise self._unproven[place]
        cell = next(filter(is_doubtful, marked), None)
        if cell and (mixed or _dwarfs(cell, [other for other in cells if mark in other], mark)):
            raise self._doubt(place, block, cell)

    @cached_property
    def _file_marks(self) -> set[str]:
        """Those of the columns that are the first to tell."""
        for block in islice(self._sheet.blocks(), BLOCKS_SEARCHED):
            if marks := {mark for p in self._places if (mark := proven_mark(set(block.columns[p])))}:
                return marks
        return set()

    def _doubt(self, place: int, block: Block, cell: str) -> UsageError:
        line = block.lines[block.columns[place].index(cell)]
        return UsageError(
            f"{self._sheet.source.name}, line {line}: cannot tell whether {cell!r} in "
            f"{self._sheet.names[place]!r} has decimals or thousands; give --decimal . or --decimal ,"
        )


def _dwarfs(cell: str, fractions: Sequence[str], mark: str) -> bool:
    """Whether it would fit the column's fractions better as one of them, as 21,512 does beside 21.5."""
    unit = unit_of(cell)
    largest = np.fmax.reduce(np.abs(parse_numbers(fractions, mark, unit)), initial=np.nan)
    return bool(largest < min(abs(parse_number(cell, mark, unit)) / HALFWAY, 1000))


def _is_dwarfed(cell: str, cells: Sequence[str], mark: str) -> bool:
    """Whether it would fit the column's whole numbers better as one of them, as 1.004 does beside 987."""
    unit = unit_of(cell)
    wholes = np.abs(parse_numbers([other for other in set(cells) if mark not in other], mark, unit))
    # A single large number may be a logger's "no value".
    return bool((wholes > max(HALFWAY * abs(parse_number(cell, mark, unit)), 99)).sum() > 1)
