"""Which columns of a table tell the time."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from edgeclust.constants import DAY
from edgeclust.files.dates import has_clock, is_clock, is_date
from edgeclust.files.numbers import is_blank, parse_numbers, proven_mark

TIME_NAME = re.compile(
    r"[_@]?(?:(?:unix|epoch|utc|local|elapsed|sample|log|event|measurement)[ _-]?)?"
    r"(?:(?:date|time|datum|zeit)[ _/-]?(?:time|stamp|zeit|stempel)?|ts|unix|epoch|elapsed|seconds|uhrzeit"
    r"|fecha|hora|heure|ora|tijd|last_changed|last_updated|(?:created|received|recorded)_at)"
    r"(?:[ _]*[ _(\[/](?P<unit>[^)\]]{1,12})[)\]]?)?",
    re.IGNORECASE,
)
UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "d": DAY}
UNITS |= {"seconds": 1, "minutes": 60, "hours": 3600, "days": DAY}
UNIX_TIMES = (3e8, 4.2e9)  # 1979 to 2103
SPREADSHEET_DAYS = (25569, 73000)  # 1970 to 2099, counted from the last days of 1899
SAMPLE = 8  # cells that tell whether a column holds dates

Clock = Literal["dates", "times of day", "seconds", "rows"]  # how a file's times are told to people


class TimeColumn(NamedTuple):
    """Text in one or two columns, or a number that is `scale` seconds a unit from `origin`.

    `unix` numbers are UTC, `serial` ones a spreadsheet's local days, and `elapsed` ones have no date.
    """

    kind: Literal["date", "clock", "unix", "serial", "elapsed"]
    places: tuple[int, ...]
    scale: float = 1.0
    origin: float = 0.0

    def cells(self, columns: Sequence[Sequence[str]]) -> Sequence[str]:
        if self.kind == "clock":
            return [f" {cell}" for cell in columns[self.places[0]]]  # so that 18.00.00 is no date
        if len(self.places) == 1:
            return columns[self.places[0]]
        days, clocks = (columns[place] for place in self.places)
        return [f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]


def find_time(
    names: Sequence[str], columns: Sequence[Sequence[str]], places: list[int], chosen: bool
) -> TimeColumn | None:
    """The most precise among `places`, judged on some rows. A `chosen` column needs no telling name."""
    named = [place for place in places if chosen or TIME_NAME.fullmatch(names[place])]
    named.sort(key=lambda place: "dat" not in names[place].lower())
    ranked = list(dict.fromkeys(named + places))
    samples = {place: _sample(columns[place]) for place in places}

    def mostly(place: int, test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, samples[place])) > len(samples[place])

    def is_written_out(place: int) -> bool:
        """Without a telling name, 20240131 and 18.30 are numbers."""
        return place in named or mostly(place, lambda cell: not re.fullmatch(r"[-+]?\d*[.,]?\d*", cell))

    written = list(filter(is_written_out, ranked))
    dates = [place for place in written if mostly(place, is_date)]
    clocks = [place for place in written if place not in dates[:1] and mostly(place, is_clock)]
    counts = [_counted(names[p], p, columns[p], p in named, chosen) for p in ranked if p in named or p == 0]
    found = [TimeColumn("date", (place,)) for place in dates if mostly(place, has_clock)]
    found += [TimeColumn("date", pair) for pair in zip(dates, clocks, strict=False)]
    found += [column for column in counts if column and column.kind == "unix"]
    found += [TimeColumn("date", (p,)) for p in dates if p in named or len(set(samples[p])) > 1]
    found += [TimeColumn("clock", (p,)) for p in clocks if mostly(p, lambda cell: ":" in cell)]
    found += [column for column in counts if column]
    return min(found, key=lambda column: column.places[0] not in named, default=None)


def _sample(cells: Sequence[str]) -> list[str]:
    filled = list(filter(None, cells))
    return [cell.strip() for cell in filled[:: len(filled) // SAMPLE + 1] if not is_blank(cell)]


def _counted(name: str, place: int, cells: Sequence[str], named: bool, chosen: bool) -> TimeColumn | None:
    values = parse_numbers(cells, proven_mark(_sample(cells)) or ".")
    values = values[~np.isnan(values)]
    if 2 * len(values) <= len(list(filter(None, cells))):
        return None
    steps = np.diff(values)
    ahead, back = (steps > 0).sum(), (steps < 0).sum()
    steady = max(ahead, back) > 19 * min(ahead, back)
    for scale in (1.0, 1e-3, 1e-6, 1e-9):
        seconds = values[len(values) // 2] * scale
        if UNIX_TIMES[0] < seconds < UNIX_TIMES[1] and (named or (steady and seconds > 1e9)):
            return TimeColumn("unix", (place,), scale)
    found = TIME_NAME.fullmatch(name)
    unit = ((found and found["unit"]) or "").lower()
    is_time = named or (name == "t" and ahead == len(steps))  # t is as often a temperature
    if not chosen and not (is_time and steady and (not unit or unit in UNITS)):
        return None
    in_days = "dat" in name.lower() or np.abs(steps).sum() < 0.05 * len(steps)
    if not unit and in_days and SPREADSHEET_DAYS[0] < values.min() < SPREADSHEET_DAYS[1]:
        return TimeColumn("serial", (place,), DAY, -SPREADSHEET_DAYS[0] * DAY)
    return TimeColumn("elapsed", (place,), UNITS.get(unit, 1.0))
