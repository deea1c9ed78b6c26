"""A table as numbers: which columns are features, which tell the time and the device, and its rows."""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from edgeclust.errors import UsageError
from edgeclust.files.dates import settle_order
from edgeclust.files.features import Features, find_features
from edgeclust.files.notes import Notes, listed
from edgeclust.files.numbers import Floats, is_blank
from edgeclust.files.row_clock import RowClock, lone_leaps
from edgeclust.files.sheet import Block, Sheet
from edgeclust.files.source import Source
from edgeclust.files.time_column import TIME_NAME, Clock, TimeColumn, find_time
from edgeclust.settings.spelling import suggestion

HISTORY_EXPORT = {"entity_id", "state", "last_changed"}  # Home Assistant's
DEVICE_NAME = re.compile(
    r"(device|node|sensor|mote|host|machine|station|entity|asset|topic|room|site)([ _-]?(id|name))?|id|name",
    re.I,
)


class TableOptions(Struct, frozen=True, kw_only=True):
    """What the user has said about a table. None is found from the file."""

    ignore: tuple[str, ...] = ()
    device_column: str | None = None
    time_column: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    missing: tuple[float, ...] = ()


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
        head = next(self._sheet.blocks(), None)
        if head is None:
            raise UsageError(f"{source.name} has no rows below its header")
        self._head = head
        ignored = {self._place(name, "--ignore") for name in options.ignore}
        self.is_history = {name.lower() for name in self._sheet.names} >= HISTORY_EXPORT
        device = options.device_column or ("entity_id" if self.is_history else None)
        self.device_place = self._place(device, "--device-column") if device else None
        free = [p for p in range(len(self._sheet.names)) if p not in ignored and p != self.device_place]
        self.time = self._find_time(head, free)
        free = [place for place in free if not self.time or place not in self.time.places]
        units = find_features(self._sheet, head, free)
        if self.is_history and (state := self._place("state", "")) in free:
            units.setdefault(state, "")  # whatever its first entity says
        if not units:
            raise UsageError(
                f"{source.name} has no column of numbers among {listed(self._sheet.names)}; "
                "if it was split wrongly, give --separator"
            )
        self.names = tuple(self._sheet.names[place] for place in units)
        self._features = Features(self._sheet, units, options.decimal, options.missing, self.notes)
        self._text = {
            self._sheet.names[p]: (head.lines[0], head.columns[p][0])
            for p in free
            if p not in units and any(head.columns[p])
        }
        if self._text:
            self.notes.add(f"left out, as they hold no measurements: {listed(list(self._text))}")

    @property
    def time_names(self) -> list[str]:
        return [self._sheet.names[place] for place in self.time.places] if self.time else []

    @property
    def clock(self) -> Clock:
        dateless: dict[str, Clock] = {"clock": "times of day", "elapsed": "seconds"}
        return dateless.get(self.time.kind, "dates") if self.time else "rows"

    def names_of(self, device: str) -> tuple[str, ...]:
        """In a history export, what `state` measures is told by its entity's name."""
        if not self.is_history:
            return self.names
        return tuple(device.partition(".")[2] or name if name == "state" else name for name in self.names)

    def points(self) -> Iterator[Floats]:
        """Chunks of rows, with a column for each of `names`."""
        return map(self._features.read, self._sheet.blocks())

    def rows(self, zone: tzinfo | None = None) -> Iterator[Rows]:
        """Chunks of rows. One without a time has that of the row before; with no column, one second more."""
        if not self.time and (name := next(filter(TIME_NAME.fullmatch, self._text), None)):
            raise self._unreadable_time(*self._text[name], name)
        clock = self.time and RowClock(self.time, zone)
        only_device = re.sub(r"(\.(csv|tsv|txt|dat|gz))+$", "", Path(self.source.name).name, flags=re.I)
        if self.device_place is None:
            self._suggest_device_column()
        last = np.nan if clock else -1.0
        for block in self._sheet.blocks():
            values = self._features.read(block)
            if clock:
                times = self._times(clock, block, values, last)
            else:
                times = last + np.arange(1.0, len(values) + 1)
            last = times[-1]
            if self.device_place is None:
                devices = [only_device] * len(values)
            else:
                devices = _device_names(block.columns[self.device_place], values)
            yield Rows(times, devices, values)

    def _suggest_device_column(self) -> None:
        for place, name in enumerate(self._sheet.names):
            cells = self._head.columns[place]
            if DEVICE_NAME.fullmatch(name) and 1 < len(set(cells)) < min(len(cells) / 2, 500):
                self.notes.add(
                    f"all rows count as one device; to tell them apart, give --device-column {name!r}"
                )
                return

    def _place(self, name: str, flag: str) -> int:
        names, wanted = self._sheet.names, " ".join(name.split())
        folded = [other.casefold() for other in names]
        if wanted.casefold() not in folded:
            hint = suggestion(name, names) or f"; it has {listed(names)}"
            raise UsageError(f"{flag}: {self.source.name} has no column {name!r}{hint}")
        return names.index(wanted) if wanted in names else folded.index(wanted.casefold())

    def _find_time(self, head: Block, free: list[int]) -> TimeColumn | None:
        chosen = self._options.time_column
        places = [self._place(chosen, "--time-column")] if chosen else free
        found = find_time(self._sheet.names, head.columns, places, bool(chosen))
        if chosen and not found:
            raise self._unreadable_time(head.lines[0], head.columns[places[0]][0], chosen)
        return found

    def _unreadable_time(self, line: int, cell: str, column: str) -> UsageError:
        return UsageError(
            f"{self.source.name}, line {line}: cannot read {cell!r:.60} as a time. Write it like "
            f"2024-01-31 18:00, name another --time-column, or go without by --ignore {column!r}"
        )

    @cached_property
    def _date_order(self) -> str:
        time = self.time
        assert time
        if time.kind == "clock":
            return ""
        blocks = (
            zip(block.lines, block.columns[time.places[0]], strict=True) for block in self._sheet.blocks()
        )
        return self._options.date_order or settle_order(chain.from_iterable(blocks), self.source.name)

    def _times(self, clock: RowClock, block: Block, values: Floats, last: float) -> Floats:
        """Also empties the rows that have something else for a time, such as a line of totals."""
        assert self.time
        cells = self.time.cells(block.columns)
        if self.time.kind in ("date", "clock"):
            times = clock.read(cells, self._date_order)
        else:
            times = clock.read(cells, self._features.marks.of(self.time.places[0], block))
        unknown = np.flatnonzero(np.isnan(times)).tolist()
        if np.isnan(last):
            if 2 * len(unknown) > len(times) and all(not is_blank(cells[row]) for row in unknown):
                raise self._unreadable_time(block.lines[unknown[0]], cells[unknown[0]], self.time_names[0])
            last = next(iter(times[~np.isnan(times)]), 0.0)
        for row in unknown:
            times[row] = times[row - 1] if row else last
            if is_blank(cells[row]):
                self.notes.count("rows without a time have that of the row before", block.lines[row])
            else:
                self.notes.count("rows with an unreadable time were not read", block.lines[row], cells[row])
                values[row] = np.nan
        for row in lone_leaps(times):
            times[row] = times[row - 1]
            self.notes.count(
                "rows far from both neighbours' times have that of the row before", block.lines[row]
            )
        return times


def _device_names(cells: Sequence[str], values: Floats) -> list[str]:
    """A row with neither name nor values, such as a footer, must not pass for one more device."""
    names = list(map(str.strip, cells))
    for row in [row for row, name in enumerate(names) if not name]:
        names[row] = names[row - 1] if row and np.isnan(values[row]).all() else "(no name)"
    return names
