"""The sentences that people read."""

from math import floor, log10

from edgeclust.records.events import Blame, Event, Reason
from edgeclust.text import duration, number, printable


def blame(name: str, value: float, low: float, high: float) -> Blame:
    """Rounds the expected range to what is worth reading, judged by its width and the value's distance."""
    detail = (high - low) or abs(value - low) or abs(value) or 1.0
    places = 1 - floor(log10(detail))
    return Blame(name, value, (round(low, places) + 0.0, round(high, places) + 0.0))


def amount(value: float) -> str:
    return number(value, 6)


def span(expected: tuple[float | None, float | None]) -> str:
    low, high = (amount(bound or 0.0) for bound in expected)
    return low if low == high else f"{low} to {high}"


def is_at(blamed: Blame) -> str:
    return f"{printable(blamed.name)} is {amount(blamed.value)}"


def unusual(blamed: Blame) -> str:
    return f"{is_at(blamed)}, usually {span(blamed.expected)}"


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
