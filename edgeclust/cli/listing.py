"""Tables that show only their first rows, and the words around them, for `status` and `fleet`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

from rich.console import RenderableType
from rich.text import Text

from edgeclust.cli.terminal import cell, table
from edgeclust.text import duration

Item = TypeVar("Item")
Row = Sequence[str | Text]

LONGEST_CELL = 300


def listing(
    title: str, headers: Sequence[str], items: Sequence[Item], row: Callable[[Item], Row], most: int | None
) -> Iterator[RenderableType]:
    """Nothing, if there are no items. Plain strings in a row are taken as text from outside."""
    if not items:
        return
    made = table(*headers)
    made.show_edge = False
    made.collapse_padding = True
    for item in items[:most]:
        made.add_row(*(_brief(text) if isinstance(text, str) else text for text in row(item)))
    yield Text(f"\n{title}", "bold")
    if made.row_count:
        yield made
    if left := len(items) - made.row_count:
        yield Text(f"{left:,} not shown; see --all", "dim")


def tally(counts: Mapping[str, int]) -> str:
    """
    >>> tally({"too large": 2, "no numbers": 1500})
    'no numbers (1,500), too large (2)'
    """
    return ", ".join(f"{name} ({counts[name]:,})" for name in sorted(counts, key=lambda name: -counts[name]))


def age(then: datetime | None, now: datetime) -> str:
    return duration((now - then).total_seconds()) if then else ""


def _brief(text: str) -> Text:
    return cell(text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…")
