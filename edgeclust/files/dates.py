"""Dates and times of day in any common spelling. dateutil reads each day and each minute once."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from math import isnan, nan

import numpy as np
from dateutil import parser

from edgeclust.files.numbers import Floats

DAY = 86400.0
ORDERS = ("dmy", "mdy", "ymd")
EPOCH = datetime(1970, 1, 1)
ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:.*)?")
CLOCK = re.compile(
    r"""(?:T|(?<![\d./+-])|(?<=\d{4}-))
    (?P<minute>\d\d?:\d\d | (?<=\s)\d\d?\.\d\d(?=(?:\.\d\d(?:[.,]\d+)?)?$))
    (?:[:.](?P<second>\d\d(?:[.,]\d+)?))?(?![\d:])
    (?P<half>\s?[AaPp]\.?\s?[Mm]\b\.?)?
    \s?(?P<zone>Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|UTC|GMT)?(?:\s?\(?[A-Z]{2,4}T\)?)?""",
    re.VERBOSE,
)
THREE_NUMBERS = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})\.?")
LONGEST = 64  # characters in a date


def split(text: str) -> tuple[str, re.Match[str] | None]:
    """The day and the time of day.

    >>> day, clock = split("Tue Jan 2 3:04:05 PM 2024")
    >>> day, clock["minute"], clock["second"]
    ('Tue Jan 2 2024', '3:04', '05')
    """
    clock = CLOCK.search(text) if len(text) <= LONGEST else None
    day = text[: clock.start()] + text[clock.end() :] if clock else text
    return day.strip(" ,_-"), clock


def is_date(cell: str) -> bool:
    day = split(cell.strip())[0]
    return any(not isnan(day_start(day, order)) for order in ORDERS)


def is_clock(cell: str) -> bool:
    """Whether the cell is a time of day and no more."""
    day, clock = split(f" {cell.strip()}")
    return (
        clock is not None and not day and not isnan(_minute_start(*clock.group("minute", "half", "zone"))[0])
    )


@lru_cache(maxsize=4096)
def day_start(day: str, order: str) -> float:
    """Seconds since 1970, or NaN. `order` counts only for three numbers that do not start with a year."""
    numbers = THREE_NUMBERS.fullmatch(day)
    if len(day) > LONGEST or not (numbers or re.search(r"\d{4}|\d[- ][^\W\d]{3,}[- ]\d\d", day)):
        return nan
    try:  # two defaults, to notice a part that is left out
        first, second = (
            parser.parse(
                day,
                default=default,
                dayfirst=bool(numbers) and order == "dmy",
                yearfirst=bool(numbers) and order == "ymd",
                ignoretz=True,
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, OverflowError, ArithmeticError):
        return nan
    if numbers:  # dateutil takes another order when the given one fails
        written = dict(zip(order, map(int, numbers.group(1, 3, 4)), strict=True))
        if (written["m"], written["d"]) != (first.month, first.day):
            return nan
    return (first - EPOCH).total_seconds() if first == second else nan


@lru_cache(maxsize=8192)
def _minute_start(minute: str, half: str | None, zone: str | None) -> tuple[float, float]:
    """Seconds since midnight, and the zone's offset or NaN."""
    if minute in ("24:00", "24.00"):
        return DAY, _minute_start("0:00", None, zone)[1]
    offset = zone and (zone.lstrip("UTCGMZ") or "UTC")  # dateutil reads GMT+1 the POSIX way round
    try:
        moment = parser.parse(f"{minute.replace('.', ':')} {re.sub('[. ]', '', half or '')} {offset or ''}")
        shift = moment.utcoffset()
    except (ValueError, OverflowError):
        return nan, nan
    return moment.hour * 3600.0 + moment.minute * 60, nan if shift is None else shift.total_seconds()


def parse_dates(cells: Sequence[str], order: str) -> tuple[Floats, Floats]:
    """Seconds since 1970 on each cell's own clock, and that clock's offset from UTC. NaN where not given.

    Without an `order`, cells are times of day alone.
    """
    if cells and ISO.fullmatch(cells[0]):
        try:
            moments = list(map(datetime.fromisoformat, cells))
            epoch = EPOCH.replace(tzinfo=UTC) if moments[0].tzinfo else EPOCH
            seconds = np.array([(moment - epoch).total_seconds() for moment in moments])
            return seconds, np.full(len(cells), 0.0 if epoch.tzinfo else nan)
        except (ValueError, TypeError):
            pass  # not all are alike
    both = np.array([_parse_date(cell, order) for cell in cells]).reshape(-1, 2)
    return both[:, 0], both[:, 1]


def _parse_date(cell: str, order: str) -> tuple[float, float]:
    day, clock = split(f" {cell.strip()}")
    start = day_start(day, order) if order else nan if day or not clock else 0.0
    if not clock:
        return start, nan
    minute, second, half, zone = clock.groups()
    since_midnight, offset = _minute_start(minute, half, zone)
    return start + since_midnight + (float(second.replace(",", ".")) if second else 0.0), offset
