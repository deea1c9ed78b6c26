"""Dates and times of day, as the standard library and dateutil read them."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from math import isnan, nan

import numpy as np

from edgeclust.constants import DAY
from edgeclust.errors import UsageError
from edgeclust.files.numbers import Floats, is_number

EPOCH = datetime(1970, 1, 1)
NO_DAY = datetime(1, 1, 1)  # what dateutil fills in where a cell has none
ORDERS = ("dmy", "mdy", "ymd")
LONGEST = 64  # characters in a date
ENOUGH_DAYS = 400  # if so many do not tell their order, no more will
MINUTES = re.compile(r"(?:(?<=\d):|(?<= \d)\.|(?<= \d\d)\.)([0-5]\d)(?:[:.]([0-5]\d(?:[.,]\d+)?))?(?![\d.])")
THREE_NUMBERS = re.compile(r"(?<![\d:])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})(?![\d:])")
COMPACT = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")


def is_date(cell: str) -> bool:
    """Whether it names a day, with or without a time."""
    cell = cell.strip()
    if is_number(cell) and not COMPACT.fullmatch(cell):
        return False
    return any(not isnan(_parse(cell, order)[0]) for order in ORDERS)


def is_clock(cell: str) -> bool:
    """Whether it is a time of day and no more."""
    return has_clock(f" {cell}") and not isnan(_parse(f" {cell.strip()}", "")[0])


def has_clock(cell: str) -> bool:
    return MINUTES.search(cell) is not None


def parse_dates(cells: Sequence[str], order: str) -> tuple[Floats, Floats]:
    """Seconds since 1970 on each cell's own clock, and that clock's offset from UTC. NaN where not given.

    Without an `order`, the cells are times of day alone.
    """
    try:
        moments = list(map(datetime.fromisoformat, cells))
        epoch = EPOCH.replace(tzinfo=UTC) if moments[0].tzinfo else EPOCH
        seconds = np.array([(moment - epoch).total_seconds() for moment in moments])
        return seconds, np.full(len(cells), 0.0 if epoch.tzinfo else nan)
    except (ValueError, TypeError):
        both = np.array([_parse(cell, order) for cell in cells])
        return both[:, 0], both[:, 1]


def settle_order(cells: Iterable[tuple[int, str]], file: str) -> str:
    """The order in which most of a column's days exist. `cells` come with their line numbers."""
    days: dict[str, int] = {}
    numbers: list[tuple[str, str]] = []
    failures = dict.fromkeys(ORDERS, 0)
    alive = list(ORDERS)
    for seen, (line, cell) in enumerate(cells):
        found = THREE_NUMBERS.search(cell)
        if found and found[0] not in days:
            days[found[0]] = line
            numbers.append((found[1], found[4]))
            for order in ORDERS:
                # Nobody writes the month first with points, nor a year of four digits in a day's place.
                unheard_of = found[2] == "." if order == "mdy" else order == "ymd" and len(found[4]) == 4
                failures[order] += unheard_of or isnan(_parse(found[0], order)[0])
            alive = [order for order in ORDERS if failures[order] == min(failures.values())]
            firsts, lasts = (len(set(column)) for column in zip(*numbers, strict=True))
            if firsts > lasts and len(alive) > 1:  # of the three numbers, the year changes least
                alive = [order for order in alive if order != "ymd"]
        if (len(alive) == 1 and len(days) > 2) or len(days) > ENOUGH_DAYS or (seen > 100 and not days):
            break
    for day, line in days.items():
        if len({_parse(day, order)[0] for order in alive}) > 1:
            flags = " or ".join(f"--date-order {order}" for order in alive)
            raise UsageError(
                f"{file}, line {line}: nothing tells which number of {day!r} is the day; give {flags}"
            )
    return alive[0]


def _parse(cell: str, order: str) -> tuple[float, float]:
    """dateutil is slow, so it gets the cell with its minutes and seconds at zero: once for each hour."""
    if len(cell) > LONGEST:
        return nan, nan
    found = MINUTES.search(cell)
    if not found:
        return _parse_hour(cell, order)
    start, offset = _parse_hour(f"{cell[: found.start()]}:00{cell[found.end() :]}", order)
    return start + 60 * int(found[1]) + float((found[2] or "0").replace(",", ".")), offset


@lru_cache(maxsize=4096)
def _parse_hour(text: str, order: str) -> tuple[float, float]:
    from dateutil.parser import parse  # ISO dates need not wait for it to load

    numbers = THREE_NUMBERS.search(text)
    text, midnights = re.subn(r"(?<![\d:])24:00", "0:00", text)
    try:
        moment = parse(
            re.sub(r"(GMT|UTC)(?=[-+])", "", text),  # it would read GMT+1 the POSIX way round
            default=NO_DAY,
            dayfirst=bool(numbers) and order == "dmy",
            yearfirst=bool(numbers) and order == "ymd",
            tzinfos=lambda name, offset: offset,
        )
        offset = moment.utcoffset()
    except (ValueError, ArithmeticError):
        return nan, nan
    if moment.year == NO_DAY.year if order else moment.date() != NO_DAY.date():
        return nan, nan
    if numbers and order:  # it takes another order when the given one fails
        written = dict(zip(order, map(int, numbers.group(1, 3, 4)), strict=True))
        if (written["m"], written["d"]) != (moment.month, moment.day):
            return nan, nan
    seconds = (moment.replace(tzinfo=None) - (EPOCH if order else NO_DAY)).total_seconds() + midnights * DAY
    return seconds, nan if offset is None else offset.total_seconds()
