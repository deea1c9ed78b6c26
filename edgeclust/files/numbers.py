"""Numbers as people write them: with either decimal mark, grouped thousands, a unit, or as on and off."""

import re
from collections.abc import Iterable, Sequence
from math import nan
from typing import TypeAlias
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

LARGEST = 1e300  # beyond it a difference overflows; loggers write such numbers for "no value"
STATES = {"on": 1.0, "off": 0.0, "true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "open": 1.0, "closed": 0.0}
BLANK = re.compile(
    r"|[-–?.\u2014]+|#.*|[-+]?(nan|inf|infinity)|n/?a|null|none|nil|\\n|missing|unknown|unavailable", re.I
)
NUMBER = re.compile(
    r"""(?P<sign>[-+(–\u2212]?)
    (?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)? | [.,]?\d[\d.,]{0,40})(?P<exponent>[eE][-+]?\d+)?
    (?P<last_sign>-?)\)?[ ]?(?P<unit>(?:[%‰°$€£]|[^\W\d_])\D{0,9}[23]?)?""",
    re.VERBOSE,
)
SHAPES = {  # the digits of a number, for each decimal mark
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d\d)*(,\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or says that it is."""
    return BLANK.fullmatch(cell.strip()) is not None


def is_number(cell: str) -> bool:
    return bool(marks_of(cell)) or cell.strip().lower() in STATES


def marks_of(cell: str) -> str:
    """The decimal marks under which the cell is a number.

    >>> marks_of("1,5"), marks_of("1,234.5"), marks_of("1,234"), marks_of("10.03.2004")
    (',', '.', '.,', '')
    """
    return _marks(_match(cell))


def is_doubtful(cell: str) -> bool:
    """Whether its value depends on the decimal mark."""
    return ("," in cell or "." in cell) and len(marks_of(cell)) > 1


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the telling cells have, if any cell tells."""
    marks = [marks_of(cell) for cell in cells if "," in cell or "." in cell]
    return max(SHAPES, key=marks.count) if "." in marks or "," in marks else None


def unit_of(cell: str) -> str:
    found = _match(cell)
    return (found["unit"] or "") if found else ""


def parse_number(cell: str, mark: str, unit: str = "") -> float:
    """NaN for anything else, and for a number in another unit. `mark` counts only where both would do.

    >>> parse_number("1.234,5", "."), parse_number("1,234", "."), parse_number("-3,5 °C", ",", "°C")
    (1234.5, 1234.0, -3.5)
    """
    found = _match(cell)
    marks = _marks(found)
    if not found or not marks or found["unit"] not in (None, unit):
        return STATES.get(cell.strip().lower(), nan)
    mark = mark if mark in marks else marks
    digits = _digits(found).replace("," if mark == "." else ".", "").replace(",", ".")
    value = float(digits + (found["exponent"] or ""))
    return -value if found["sign"] not in "+" or found["last_sign"] else value


def parse_numbers(cells: Sequence[str], mark: str, unit: str = "") -> Floats:
    """A column's cells as finite numbers or NaN."""
    plain = cells
    if mark == ",":  # a point, which groups thousands here, must not pass for a decimal one
        plain = [cell.replace(".", "?").replace(",", ".") for cell in cells]
    try:
        values = np.array([cell or "nan" for cell in plain] if "" in plain else plain, np.float64)
    except ValueError:
        known = {cell: parse_number(cell, mark, unit) for cell in set(cells)}
        values = np.array([known[cell] for cell in cells], np.float64)
    values[np.abs(values) > LARGEST] = nan
    return values


def _match(cell: str) -> re.Match[str] | None:
    return NUMBER.fullmatch(normalize("NFKC", cell).strip())  # plain spaces and digits for typographic ones


def _marks(found: re.Match[str] | None) -> str:
    return "".join(mark for mark, shape in SHAPES.items() if shape.fullmatch(_digits(found))) if found else ""


def _digits(found: re.Match[str]) -> str:
    return re.sub("[ '’]", "", found["digits"])
