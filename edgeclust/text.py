"""Values and outside text, as people read them."""

UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


def printable(text: str) -> str:
    """Control characters as escapes, so that a name cannot drive a terminal or forge a log line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def number(value: float, digits: int = 4) -> str:
    """A few significant digits, but every whole one.

    >>> number(-18.23456), number(101325.4), number(0.00012344)
    ('-18.23', '101325', '0.0001234')
    """
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "device"), counted(2000, "device")
    ('1 device', '2,000 devices')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """The two largest units.

    >>> duration(42), duration(3700), duration(2 * 86400)
    ('42 s', '1 h 1 min', '2 d')
    """
    left = max(0, round(seconds))
    parts: list[tuple[int, str]] = []
    for unit, size in UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append((count, unit))
    return " ".join(f"{count} {unit}" for count, unit in parts[:2] if count) or "0 s"
