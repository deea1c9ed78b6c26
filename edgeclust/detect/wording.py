"""The sentences that people read."""

from math import floor, log10

from edgeclust.records.events import Blame, Event, Reason
from edgeclust.text import duration, number, printable

MOST_NAMED = 3


def blame(name: str, value: float, low: float, high: float, rounded: bool = False) -> Blame:
    """Rounds the expected range to what is worth reading, judged by its width and the value's distance."""
    outside = max(low - value, value - high)
    detail = min([size for size in (high - low, 3 * outside) if size > 0], default=abs(value) or 1.0)
    places = 1 - floor(log10(detail))
    shown = round(value, places) + 0.0 if rounded else value
    return Blame(name, shown, (round(low, places) + 0.0, round(high, places) + 0.0))


def amount(value: float) -> str:
    return number(value, 6)


def span(expected: tuple[float | None, float | None]) -> str:
    low, high = (amount(bound or 0.0) for bound in expected)
    return low if low == high else f"{low} to {high}"


def is_at(blamed: Blame) -> str:
    return f"{printable(blamed.name)} is {amount(blamed.value)}"


def unusual(blamed: Blame, company: tuple[str, float] | None) -> str:
    when = f" when {printable(company[0])} is {amount(company[1])}" if company else ""
    return f"{is_at(blamed)}, usually {span(blamed.expected)}{when}"


def untimely(blamed: Blame) -> str:
    return f"{is_at(blamed)}, usually {span(blamed.expected)} at this time of day"


def shifted(blamed: Blame) -> str:
    name = printable(blamed.name)
    return f"{name} has been averaging {amount(blamed.value)}, usually {span(blamed.expected)}"


def jumped(blamed: Blame, before: float, most: float) -> str:
    verb = "jumped" if blamed.value > before else "dropped"
    move = f"from {amount(before)} to {amount(blamed.value)}"
    return f"{printable(blamed.name)} {verb} {move}, usually by {number(abs(most), 2)} at most"


def noisy(name: str, step: float, usual: float) -> str:
    sizes = f"{number(step, 2)} between readings, usually {number(usual, 2)}"
    manner = "unsteady" if step > usual else "unusually steady"
    return f"{printable(name)} is {manner}, moving by about {sizes}"


def drifting(blamed: Blame, before: float) -> str:
    verb = "risen" if blamed.value > before else "fallen"
    move = f"from about {number(before, 3)} to {amount(blamed.value)}"
    return f"{printable(blamed.name)} has {verb} {move}, further than it usually moves in that time"


def stuck(blamed: Blame, repeats: int, lasted: float) -> str:
    name = printable(blamed.name)
    return f"{name} has stayed at {amount(blamed.value)} for {repeats} readings ({duration(lasted)})"


def others(names: list[str]) -> str:
    """
    >>> others([]), others(["a"]), others(list("abcde"))
    ('', '; also a', '; also a, b, c and 2 more')
    """
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return f"; also {', '.join(map(printable, names[:MOST_NAMED]))}{more}" if names else ""


def new_normal(blames: tuple[Blame, ...]) -> str:
    values = [f"{printable(one.name)} about {number(one.value, 3)}" for one in blames[:MOST_NAMED]]
    return f"a new mode is now normal: {', '.join(values)}"


def beyond_limit(blamed: Blame) -> str:
    low, high = blamed.expected
    if low is not None and blamed.value < low:
        return f"{is_at(blamed)}, below its limit of {amount(low)}"
    return f"{is_at(blamed)}, above its limit of {amount(high or 0.0)}"


def silent(quiet: float, usual: float | None) -> str:
    habit = f", though it usually reports within {duration(max(usual, 1.0))}" if usual else ""
    return f"no reading for {duration(quiet)}{habit}"


def closed(opened: Event, reason: Reason, lasted: float) -> str:
    after = duration(lasted)
    if reason == "forgotten":
        return f"no longer watched, after {after} (was: {opened.message})"
    if reason == "accepted":
        return f"not recovered, but taken as normal after {after} (was: {opened.message})"
    if opened.kind == "silent":
        return f"reporting again after {after}"
    name = printable(opened.features[0].name)
    outcome = {"limit": "back within its limits", "stuck": "moving again"}.get(opened.kind, "back to normal")
    return f"{name} is {outcome} after {after}"
