"""The nearest valid spelling of a mistyped word."""

from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_WORD = 100  # matching is quadratic, and the word may come from outside


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: "; did you mean 'x'?", or nothing when no choice is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:LONGEST_WORD].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[near[0]]!r}?" if near else ""
