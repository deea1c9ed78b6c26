"""A table as numbers: which columns are features, which tell the time and the device, and its rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from edgeclust.errors import UsageError
from edgeclust.files.notes import Notes
from edgeclust.files.numbers import Floats, is_blank, marks_of, parse_numbers, proven_mark, unit_of
from edgeclust.files.row_clock import RowClock
from edgeclust.files.sheet import Block, Sheet
from edgeclust.files.source import Source
from edgeclust.files.time_column import Clock, TimeColumn, find_time, settle_order
from edgeclust.settings.spelling import suggestion

HISTORY_EXPORT = {"entity_id", "state", "last_changed"}  # Home Assistant's
ROW_NUMBER = re.compile(r"column 1|unnamed: 0|#|id|index|row|line|record|sample|no\.?|nr\.?", re.IGNORECASE)
SAMPLE = 64  # cells that tell what a column holds


class TableOptions(Struct, frozen=True, kw_only=True):
    """What the user has said about a table. None is found from the file."""

    ignore: tuple[str, ...] = ()
    device_column: str | None = None
    time_column: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None


class Rows(NamedTuple):
    """Some rows: seconds since 1970, device names, and a row of values each, with NaN for a missing one."""

    times: Floats
    devices: Sequence[str]
    values: Floats


class Table:
    """Reads in flat memory, any number of times. `notes` gathers what the user should be told."""

    def __init__(self, source: Source, options: TableOptions | None = None) -> None:
        self.source = source
        self.notes = Notes()
        self._options = options = options or TableOptions()
        self._sheet = Sheet(source, options.separator, self.notes)
        self._marks: dict[int, str] = {}
        head = next(self._sheet.blocks(), None)
        if head is None:
            raise UsageError(f"{source.name} has no rows below its header")
        ignored = {self._place(name, "--ignore") for name in options.ignore}
        is_history = {name.lower() for name in self._sheet.names} >= HISTORY_EXPORT
        device = options.device_column or ("entity_id" if is_history else None)
        self.device_place = self._place(device, "--device-column") if device else None
        free = [p for p in range(len(self._sheet.names)) if p not in ignored and p != self.device_place]
        self.time = self._find_time(head, free)
        free = [place for place in free if not self.time or place not in self.time.places]
        self._units = self._find_features(head, free)
        if is_history and (state := self._place("state", "")) in free:
            self._units.setdefault(state, "")  # whatever its first entity says
        if not self._units:
            raise UsageError(
                f"{source.name} has no column of numbers among {_listed(self._sheet.names)}; "
                "if it was split wrongly, give --separator"
            )
        self.names = tuple(self._sheet.names[place] for place in self._units)
        if text := [self._sheet.names[p] for p in free if p not in self._units and any(head.columns[p])]:
            self.notes.add(f"left out, as they hold no measurements: {_listed(text)}")

    @property
    def clock(self) -> Clock:
        dateless: dict[str, Clock] = {"clock": "times of day", "elapsed": "seconds"}
        return dateless.get(self.time.kind, "dates") if self.time else "rows"

    def points(self) -> Iterator[Floats]:
        """Chunks of rows, with a column for each of `names`."""
        return map(self._values, self._sheet.blocks())

    def rows(self, zone: tzinfo | None = None) -> Iterator[Rows]:
        """Chunks of rows. One without a time has that of the row before; with no column, one second more."""
        clock = self.time and RowClock(self.time, zone)
        only_device = re.sub(
            r"(\.(csv|tsv|txt|dat|gz|bz2|xz))+$", "", Path(self.source.name).name, flags=re.I
        )
        last = np.nan if clock else -1.0
        for block in self._sheet.blocks():
            values = self._values(block)
            if clock:
                times = self._times(clock, block, values, last)
            else:
                times = last + np.arange(1.0, len(values) + 1)
            last = times[-1]
            if self.device_place is None:
                devices = [only_device] * len(values)
            else:
                devices = [cell.strip() or "(no name)" for cell in block.columns[self.device_place]]
            yield Rows(times, devices, values)

    def _place(self, name: str, flag: str) -> int:
        names, wanted = self._sheet.names, " ".join(name.split())
        folded = [other.casefold() for other in names]
        if wanted.casefold() not in folded:
            hint = suggestion(name, names) or f"; it has {_listed(names)}"
            raise UsageError(f"{flag}: {self.source.name} has no column {name!r}{hint}")
        return names.index(wanted) if wanted in names else folded.index(wanted.casefold())

    def _find_time(self, head: Block, free: list[int]) -> TimeColumn | None:
        chosen = self._options.time_column
        places = [self._place(chosen, "--time-column")] if chosen else free
        found = find_time(self._sheet.names, head.columns, places, bool(chosen))
        if chosen and not found:
            cell = head.columns[places[0]][0]
            raise UsageError(f"{self.source.name}, line {head.lines[0]}: cannot read {cell!r:.60} as a time")
        return found

    def _find_features(self, head: Block, free: list[int]) -> dict[int, str]:
        """The columns that mostly hold numbers, and the unit written in each one's cells."""
        counting = [
            p for p in free if ROW_NUMBER.fullmatch(self._sheet.names[p]) and _counts(head.columns[p])
        ]
        samples: dict[int, list[str]] = {place: [] for place in free if place not in counting}
        for block in self._sheet.blocks():  # a sensor may join late, so an empty column is followed down
            for place, sample in samples.items():
                if len(sample) < SAMPLE and any(block.columns[place]):
                    cells = [cell for cell in block.columns[place] if cell and not is_blank(cell)]
                    sample += cells[:: len(cells) // SAMPLE + 1]
            if all(sample or self._sheet.names[p] == f"column {p + 1}" for p, sample in samples.items()):
                break
        units = {}
        for place, sample in samples.items():
            unit = Counter(map(unit_of, sample) if sample else [""]).most_common()[0][0]
            if 2 * np.isfinite(parse_numbers(sample, ".", unit)).sum() >= max(len(sample), 1):
                units[place] = unit
        return units

    def _values(self, block: Block) -> Floats:
        values = np.empty((len(block.lines), len(self._units)))
        for index, (place, unit) in enumerate(self._units.items()):
            cells = block.columns[place]
            values[:, index] = column = parse_numbers(cells, self._mark(place, cells), unit)
            for row in np.flatnonzero(np.isnan(column)).tolist():
                if cells[row] and not is_blank(cells[row]):
                    fault = f"cells of {self.names[index]!r} that are no numbers count as missing"
                    self.notes.count(fault, block.lines[row], cells[row])
        return values

    def _mark(self, place: int, cells: Sequence[str]) -> str:
        """The column's decimal mark, which is settled when a cell first has one."""
        if place not in self._marks:
            text = "".join(cells)
            if "," not in text and "." not in text:
                return "."
            self._marks[place] = self._options.decimal or self._settle_mark(place)
        return self._marks[place]

    def _settle_mark(self, place: int) -> str:
        """1,234 is told by the column's other cells, or else by the other columns'."""
        doubt: tuple[int, str] | None = None
        for block in self._sheet.blocks():
            cells = block.columns[place]
            if mark := proven_mark(cells[:SAMPLE]) or proven_mark(set(cells)):
                return mark
            marked = (pair for pair in zip(block.lines, cells, strict=True) if re.search("[.,]", pair[1]))
            doubt = doubt or next((pair for pair in marked if marks_of(pair[1])), None)
            if doubt and "." in doubt[1] and self._sheet.separator != ";":
                return "."  # only semicolons suggest a country where points group thousands
            if doubt and (mark := proven_mark({c for other in self._units for c in block.columns[other]})):
                return mark
        if doubt:
            raise UsageError(
                f"{self.source.name}, line {doubt[0]}: nothing tells whether {doubt[1]!r} has decimals or "
                "thousands; give --decimal . or --decimal ,"
            )
        return "."

    @cached_property
    def _date_order(self) -> str:
        time = self.time
        assert time
        blocks = ((block.lines, time.cells(block.columns)) for block in self._sheet.blocks())
        return self._options.date_order or settle_order(blocks, self.source.name)

    def _times(self, clock: RowClock, block: Block, values: Floats, last: float) -> Floats:
        """Also empties the rows that have something else for a time, such as a line of totals."""
        assert self.time
        cells = self.time.cells(block.columns)
        if self.time.kind in ("date", "clock"):
            times = clock.read(cells, self._date_order if self.time.kind == "date" else "")
        else:
            times = clock.read(cells, self._mark(self.time.places[0], cells))
        unknown = np.flatnonzero(np.isnan(times)).tolist()
        if np.isnan(last):
            if 2 * len(unknown) > len(times) and all(not is_blank(cells[row]) for row in unknown):
                line, cell = block.lines[unknown[0]], cells[unknown[0]]
                raise UsageError(f"{self.source.name}, line {line}: cannot read {cell!r:.60} as a time")
            last = next(iter(times[~np.isnan(times)]), 0.0)
        for row in unknown:
            times[row] = times[row - 1] if row else last
            if is_blank(cells[row]):
                self.notes.count("rows without a time have that of the row before", block.lines[row])
            else:
                self.notes.count("rows with an unreadable time were not read", block.lines[row], cells[row])
                values[row] = np.nan
        return times


def _counts(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and bool(np.mean(np.diff(parse_numbers(cells, ".")) == 1) > 0.9)


def _listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(f"{name:.60}" for name in names[:most]) + (", …" if len(names) > most else "")
