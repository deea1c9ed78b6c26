"""Numbers and on/off states that come as text."""

from functools import lru_cache

from edgeclust.ingest import limits, reasons

NAN = float("nan")
MAX_LENGTH = 48
MAX_DIGITS = 15  # a longer whole number is an id; up to here, a double holds the digits exactly
MAX_PADDED = 4  # a longer whole number that starts with 0 is an id too
MAX_WORDS = 3  # in a row
_MAX_FEATURES = limits.MAX_FEATURES

ON = "on true yes open opened opening running active heat heating cool cooling wet detected unlocked"
OFF = "off false no close closed closing stop stopped inactive idle dry clear locked"
STATES = {
    spelling.encode(): state
    for state, words in ((1.0, ON), (0.0, OFF))
    for word in words.split()
    for spelling in (word, word.upper(), word.title())
}
BLANK_CELLS = frozenset(b",nan,null,none,na,n/a,-".split(b","))

# A list, because "3 errors" and the id "12ab" have the shape of a number with a unit too.
UNIT_WORDS = """
    % %rh rh ‰ ° °c °f ºc ºf ℃ ℉ c f k deg degc degf degrees celsius fahrenheit percent
    pa hpa kpa mpa bar mbar psi mmhg inhg atm v mv kv vac vdc volt volts a ma ua µa ka amps
    w mw kw watt watts va kva var kvar wh kwh mwh kvarh ah mah j kj mj hz khz mhz rpm bpm cpm
    ohm ω kω kohm db dba dbm lx lux lm ppm ppb ph ntu
    um µm mm cm m km in ft mi m2 m² m3 m³ cm3 cm³ l ml dl gal lpm gpm cfm ug µg μg mg g kg t lb lbs n kn nm
    us µs μs ms s sec seconds min minutes h hr hours d days mph kmh kph kt knots bq sv usv µsv
    b kb mb gb kib mib gib bit kbit mbit bps kbps mbps s2 s²
"""
UNITS = frozenset(UNIT_WORDS.split())

# Bytes, which compiled code reads much faster than characters.
SPACE, PLUS, COMMA, MINUS, POINT, ZERO, NINE, COLON, SEMICOLON = b" +,-.09:;"


def number(text: bytes) -> float:
    """The value of a number, with or without a unit, or of an on/off word. Otherwise NaN.

    >>> number("21.5 °C".encode()), number(b"22,7"), number(b"-1.2e3"), number(b"ON")
    (21.5, 22.7, -1200.0, 1.0)
    >>> number(b"2.10.3"), number(b"000006412975"), number(b"3 errors")
    (nan, nan, nan)
    """
    return _number(text, 0, len(text))


def row(text: bytes) -> list[float] | None:
    """Numbers with semicolons, commas or spaces between them. A few cells, such as a date, may be text.

    >>> row(b"1.5,,-2"), row(b"noon; 1,5; 2,5"), row(b"1 2"), row(b"1 of 2")
    ([1.5, nan, -2.0], [nan, 1.5, 2.5], [1.0, 2.0], None)
    """
    view, size = text, len(text)
    separator = SPACE
    for at in range(size):
        if view[at] == SEMICOLON or (view[at] == COMMA and separator == SPACE):
            separator = view[at]
    values: list[float] = []
    start = numbers = words = 0
    for at in range(size + 1):
        if at < size and view[at] != separator and (separator != SPACE or view[at] > SPACE):
            continue
        if at > start or separator != SPACE:
            value = _number(view, start, at)
            if value == value:
                numbers += 1
            elif text[start:at].strip().lower() not in BLANK_CELLS:
                words += 1
                if separator == SPACE or words > MAX_WORDS:
                    return None
            if len(values) == _MAX_FEATURES:
                raise reasons.Skip(reasons.TOO_MANY_FEATURES)
            values.append(value)
        start = at + 1
    return values if len(values) > 1 and numbers >= 2 * words else None


def _number(text: bytes, start: int, end: int) -> float:
    if end - start > MAX_LENGTH:
        return NAN
    while start < end and text[start] <= SPACE:
        start += 1
    while start < end and text[end - 1] <= SPACE:
        end -= 1
    if start == end:
        return NAN
    if text[start] > NINE:
        return STATES.get(text[start:end], NAN)
    whole = at = start + 1 if text[start] in (PLUS, MINUS) else start
    mark = -1  # where the decimal point or comma is
    digits, scale = 0.0, 1.0
    while at < end:
        if ZERO <= text[at] <= NINE:
            digits = 10 * digits + (text[at] - ZERO)
            scale = scale if mark < 0 else 10 * scale
        elif mark < 0 and text[at] in (POINT, COMMA):
            mark = at
        else:
            break
        at += 1
    count = at - whole if mark < 0 else at - whole - 1
    if count == 0 or (mark in (whole, at - 1) and text[mark] == COMMA):
        return NAN
    if mark < 0 and (count > MAX_DIGITS or (count > MAX_PADDED and text[whole] == ZERO)):
        return NAN
    after = _after_exponent(text, at, end)
    if after < end and (
        text[after] in (MINUS, COLON, POINT, COMMA, SEMICOLON) or not _is_unit(text[after:end])
    ):
        return NAN
    if after > at or count > MAX_DIGITS:
        return float(text[start:after].replace(b",", b"."))
    return -digits / scale if text[start] == MINUS else digits / scale


def _after_exponent(text: bytes, at: int, end: int) -> int:
    if at + 1 >= end or text[at] not in b"eE":
        return at
    start = after = at + 2 if text[at + 1] in (PLUS, MINUS) else at + 1
    while after < end and ZERO <= text[after] <= NINE:
        after += 1
    longest = 3 if start > at + 1 else 2  # "1E0042" is a hexadecimal id
    return after if start < after <= start + longest else at


@lru_cache(maxsize=256)
def _is_unit(text: bytes) -> bool:
    unit = text.decode(errors="replace").replace("\ufffd", "°").lower()  # some send that sign in Latin-1
    return UNITS.issuperset(unit.replace("/", " ").split() or [unit])
