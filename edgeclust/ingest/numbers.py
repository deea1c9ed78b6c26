"""Numbers and on/off states that come as text."""

NAN = float("nan")
MAX_LENGTH = 48
MAX_DIGITS = 15  # a longer whole number is an id
MAX_PADDED = 4  # and so is a longer one that starts with 0

ON = "on true yes open opened opening running active heat heating cool cooling wet detected unlocked"
OFF = "off false no close closed closing stop stopped inactive idle dry clear locked"
STATES = {
    spelling: state
    for state, words in ((1.0, ON), (0.0, OFF))
    for word in words.split()
    for spelling in (word, word.upper(), word.title())
}
_STATES = STATES

# A list, because "3 errors" and the id "12ab" have the shape of a number with a unit too.
UNIT_WORDS = """
    % %rh rh ‰ ° °c °f ºc ºf ℃ ℉ c f k deg degc degf degrees celsius fahrenheit
    pa hpa kpa mpa bar mbar psi mmhg inhg atm v mv kv vac vdc a ma ua µa ka w mw kw va kva var kvar
    wh kwh mwh ah mah j kj mj hz khz mhz rpm bpm cpm ohm ω kω kohm db dba dbm lx lux lm ppm ppb ph ntu
    um µm mm cm m km in ft mi m2 m² m3 m³ cm3 cm³ l ml dl gal lpm gpm cfm ug µg μg mg g kg t lb lbs n kn nm
    us µs μs ms s sec seconds min minutes h hr hours d days mph kmh kph kn kt knots bq sv usv µsv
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
    if not 0 < len(text) <= MAX_LENGTH:
        return NAN
    if text[0].isspace() or text[len(text) - 1].isspace():
        return number(text.strip())
    letter = text[0]
    if letter > "9":
        return _STATES.get(text, NAN)
    start = 1 if letter in "+-" else 0
    end = _after_digits(text, start)
    digits = end - start
    point = text[end] if end < len(text) else " "
    if point in ".,":
        end = _after_digits(text, end + 1)
        if end == start + digits + 1 and (digits == 0 or point == ","):
            return NAN
    elif digits == 0 or digits > MAX_DIGITS or (digits > MAX_PADDED and text[start] == "0"):
        return NAN
    end = _after_exponent(text, end)
    if end < len(text):
        if not _is_unit(text[end:]):
            return NAN
        text = text[:end]
    value = float(text.replace(",", ".") if point == "," else text)
    return value


def _after_digits(text: str, at: int) -> int:
    while at < len(text) and "0" <= text[at] <= "9":
        at += 1
    return at


def _after_exponent(text: str, at: int) -> int:
    if at + 1 >= len(text) or text[at] not in "eE":
        return at
    start = at + 2 if text[at + 1] in "+-" else at + 1
    end = _after_digits(text, start)
    return end if start < end <= start + 2 else at  # "1E0042" is a hexadecimal id


def _is_unit(text: str) -> bool:
    text = text.strip().lower()
    return text in UNITS or UNITS.issuperset(text.replace("/", " ").split() or [text])
