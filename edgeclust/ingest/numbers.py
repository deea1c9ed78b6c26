"""Numbers and on/off states that come as text."""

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
    spelling: state
    for state, words in ((1.0, ON), (0.0, OFF))
    for word in words.split()
    for spelling in (word, word.upper(), word.title())
}
BLANK_CELLS = frozenset(["", "nan", "null", "none", "na", "n/a", "-"])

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


def number(text: str) -> float:
    """The value of a number, with or without a unit, or of an on/off word. Otherwise NaN.

    >>> number("21.5 °C"), number("22,7"), number("-1.2e3"), number("ON")
    (21.5, 22.7, -1200.0, 1.0)
    >>> number("2.10.3"), number("000006412975"), number("3 errors")
    (nan, nan, nan)
    """
    return _number(text, 0, len(text))


def row(text: str) -> list[float] | None:
    """Numbers with semicolons, commas or spaces between them. A few cells, such as a date, may be text.

    >>> row("1.5,,-2"), row("noon; 1,5; 2,5"), row("1 2"), row("1 of 2")
    ([1.5, nan, -2.0], [nan, 1.5, 2.5], [1.0, 2.0], None)
    """
    separator = ";" if ";" in text else "," if "," in text else " "
    values: list[float] = []
    start, size, numbers, words = 0, len(text), 0, 0
    for end in range(size + 1):
        letter = text[end] if end < size else separator
        if letter != separator and (letter != "\t" or separator != " "):
            continue
        if end > start or separator != " ":
            value = _number(text, start, end)
            if value == value:
                numbers += 1
            elif text[start:end].strip().lower() not in BLANK_CELLS:
                words += 1
                if separator == " " or words > MAX_WORDS:
                    return None
            if len(values) == _MAX_FEATURES:
                raise reasons.Skip(reasons.TOO_MANY_FEATURES)
            values.append(value)
        start = end + 1
    return values if len(values) > 1 and numbers >= 2 * words else None


def _number(text: str, start: int, end: int) -> float:
    if end - start > MAX_LENGTH:
        return NAN
    while start < end and text[start] <= " ":
        start += 1
    while start < end and text[end - 1] <= " ":
        end -= 1
    if start == end:
        return NAN
    first = text[start]
    if first > "9":
        return STATES.get(text[start:end], NAN)
    whole = at = start + 1 if first in "+-" else start
    mark = -1  # where the decimal point or comma is
    digits, scale = 0.0, 1.0
    while at < end:
        letter = text[at]
        if "0" <= letter <= "9":
            digits = 10 * digits + (ord(letter) - 48)
            scale = scale if mark < 0 else 10 * scale
        elif letter in ".," and mark < 0:
            mark = at
        else:
            break
        at += 1
    count = at - whole if mark < 0 else at - whole - 1
    if count == 0 or (mark >= 0 and text[mark] == "," and (mark == whole or mark == at - 1)):
        return NAN
    if mark < 0 and (count > MAX_DIGITS or (count > MAX_PADDED and text[whole] == "0")):
        return NAN
    after = _after_exponent(text, at, end)
    if after < end and not _is_unit(text, after, end):
        return NAN
    if after > at or count > MAX_DIGITS:
        return float(text[start:after].replace(",", "."))
    return -digits / scale if first == "-" else digits / scale


def _after_exponent(text: str, at: int, end: int) -> int:
    if at + 1 >= end or text[at] not in "eE":
        return at
    start = after = at + 2 if text[at + 1] in "+-" else at + 1
    while after < end and "0" <= text[after] <= "9":
        after += 1
    longest = 3 if start > at + 1 else 2  # "1E0042" is a hexadecimal id
    return after if start < after <= start + longest else at


def _is_unit(text: str, start: int, end: int) -> bool:
    while text[start] == " " or text[start] == "\xa0":
        start += 1
        if start == end:
            return True
    if text[start] in "-:.,;":  # a date, a time, a version or a row
        return False
    unit = text[start:end].lower()
    return unit in UNITS or UNITS.issuperset(unit.replace("/", " ").split() or [unit])
