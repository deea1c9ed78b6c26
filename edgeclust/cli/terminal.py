"""Tables and colours for the commands that people read. The daemon never loads this."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from edgeclust.text import printable

PIPED_WIDTH = 200  # rich would fold output for a file or pipe at 80 columns


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so brackets in a device's name stay text."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = PIPED_WIDTH
    return made


def cell(text: str, style: str = "") -> Text:
    """Text from outside, made safe for a terminal."""
    return Text(printable(text), style)


def table(*headers: str, title: str | None = None) -> Table:
    """A header that starts with > is aligned right."""
    made = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        justify_right = header.startswith(">")
        made.add_column(
            cell(header.removeprefix(">")), justify="right" if justify_right else "left", overflow="fold"
        )
    return made
