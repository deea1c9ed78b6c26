"""Which columns of a table tell the time, and how to read them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import inf, isnan
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from edgeclust.errors import UsageError
from edgeclust.files.dates import DAY, ORDERS, THREE_NUMBERS, day_start, is_clock, is_date, split
from edgeclust.files.numbers import Floats, is_blank, parse_numbers, proven_mark

TIME_NAME = re.compile(
    r"[_@]?(?:(?:unix|epoch|utc|local|elapsed|sample|log|event|measurement)[ _-]?)?"
    r"(?:(?:date|time|datum|zeit)[ _/-]?(?:time|stamp|zeit|stempel)?|ts|t|unix|epoch|elapsed|seconds|uhrzeit"
    r"|fecha|hora|heure|data|ora|tijd|last_changed|last_updated|(?:created|received|recorded)(?:_at)?)"
    r"(?:[ _]*[ _(\[/](?P<unit>[^)\]]{1,12})[)\]]?)?",
    re.IGNORECASE,
)
UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "d": DAY}
UNITS |= {"seconds": 1, "minutes": 60, "hours": 3600, "days": DAY, "utc": 1, "unix": 1, "epoch": 1}
UNIX_TIMES = (3e8, 4.2e9)  # 1979 to 2103
SPREADSHEET_DAYS = (25569, 73000)  # 1970 to 2099, counted from the last days of 1899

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
        if len(self.places) == 1:
            return columns[self.places[0]]
        days, clocks = (columns[place] for place in self.places)
        return [f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]


def find_time(
    names: Sequence[str], columns: Sequence[Sequence[str]], places: list[int], chosen: bool
) -> TimeColumn | None:
    """The best among `places`, judged on some rows. A `chosen` column needs no telling name."""
    samples = {place: [cell for cell in columns[place] if not is_blank(cell)] for place in places}
    named = [place for place in places if chosen or TIME_NAME.fullmatch(names[place])]
    ranked = named + [place for place in places if place not in named]

    def mostly(place: int, test: Callable[[str], object]) -> bool:
        cells = samples[place][:: len(samples[place]) // 16 + 1]
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

    def is_plain(cell: str) -> bool:
        return re.fullmatch(r"[-+]?\d*[.,]?\d*", cell.strip()) is not None

    dates = [p for p in ranked if mostly(p, is_date) and (p in named or not mostly(p, is_plain))]
    clocks = [
        p
        for p in ranked
        if p not in dates and mostly(p, is_clock) and (p in named or not mostly(p, is_plain))
    ]
    if days := [p for p in dates if p in named or not named]:
        clocks += [p for p in named if p in dates and mostly(p, lambda cell: "." in cell and is_clock(cell))]
        if clocks and clocks[0] != days[0] and not mostly(days[0], lambda cell: split(cell)[1]):
            return TimeColumn("date", (days[0], clocks[0]))
    for place in dates:
        if any(split(cell)[1] for cell in samples[place][:50]):
            return TimeColumn("date", (place,))
    counts = [_counted(names[p], p, samples[p], p in named, chosen) for p in ranked if p in named or p == 0]
    found = [column for column in counts if column and column.kind == "unix"]
    found += [TimeColumn("date", (place,)) for place in dates]
    found += [TimeColumn("clock", (place,)) for place in clocks if not mostly(place, is_plain)]
    return next(iter(found + [column for column in counts if column]), None)


def _counted(name: str, place: int, cells: list[str], named: bool, chosen: bool) -> TimeColumn | None:
    values: Floats = parse_numbers(cells, proven_mark(cells) or ".")
    values = values[~np.isnan(values)]
    if 2 * len(values) <= len(cells):
        return None
    middle, steps = float(np.median(values)), np.diff(values)
    rising = bool((steps > 0).any() and (steps < 0).sum() <= len(steps) // 20)
    for scale in (1.0, 1e-3, 1e-6, 1e-9):
        if UNIX_TIMES[0] < middle * scale < UNIX_TIMES[1] and (named or (rising and middle * scale > 1e9)):
            return TimeColumn("unix", (place,), scale)
    found = TIME_NAME.fullmatch(name)
    unit = (found and found["unit"] or "").lower()
    if not chosen:
        # T is as often a temperature, which may well rise; as a time it comes first and never pauses.
        doubtful = name.lower() in ("t", "data") and (place > 0 or name != "t" or (steps <= 0).any())
        if not named or not rising or doubtful or (unit and unit not in UNITS):
            return None
    in_days = "dat" in name.lower() or 0 < np.median(steps[steps > 0]) < 0.05 if rising else False
    if not unit and in_days and SPREADSHEET_DAYS[0] < values.min() < SPREADSHEET_DAYS[1]:
        return TimeColumn("serial", (place,), DAY, -SPREADSHEET_DAYS[0] * DAY)
    return TimeColumn("elapsed", (place,), UNITS.get(unit, 1.0))


def settle_order(blocks: Iterable[tuple[list[int], Sequence[str]]], file: str) -> str:
    """Whether 01/02/2024 has its day first, from as many of the column's cells as it takes.

    An order is out once it fails on more days than another. Failing that, the one wins that makes the
    days follow each other, since readings within a day show that the file is not monthly.
    """
    days: dict[str, int] = {}  # each with its first line
    timed = False
    alive = list(ORDERS)
    for lines, cells in blocks:
        for line, cell in zip(lines, cells, strict=True):
            day, clock = split(f" {cell.strip()}")
            timed = timed or (clock is not None and day in days)
            if THREE_NUMBERS.fullmatch(day):
                days.setdefault(day, line)
        if not days:
            return ORDERS[0]  # no cell needs one
        failures = {order: sum(isnan(day_start(day, order)) for day in days) for order in ORDERS}
        alive = [order for order in ORDERS if failures[order] == min(failures.values())]
        if "." in next(iter(days)) and "dmy" in alive:
            return "dmy"  # nobody writes another order with points
        if len(alive) == 1 or len(days) > 400:
            break
    steps = {order: _usual_step(days, order) for order in alive}
    if "ymd" in alive and len(alive) > 1 and steps["ymd"] >= min(steps[alive[0]], steps[alive[-2]]):
        alive.remove("ymd")  # a year of two digits comes first only if the days say so
    daily = [order for order in alive if steps[order] < 27 * DAY]
    if len(alive) > 1 and timed and len(daily) == 1:
        return daily[0]
    doubtful = [day for day in days if len({day_start(day, order) for order in alive}) > 1]
    if doubtful:
        raise UsageError(
            f"{file}, line {days[doubtful[0]]}: nothing tells which number of {doubtful[0]!r} is the day; "
            f"give {' or '.join(f'--date-order {order}' for order in alive)}"
        )
    return alive[0]


def _usual_step(days: Iterable[str], order: str) -> float:
    starts = [day_start(day, order) for day in days]
    return median([abs(b - a) for a, b in pairwise(starts) if not isnan(b - a)] or [inf])
