"""The flags that say how to read a table, shared by `replay` and `cluster`."""

import argparse
import sys
from collections.abc import Iterable

from edgeclust.files.dates import ORDERS
from edgeclust.files.source import Source
from edgeclust.files.table import Table, TableOptions
from edgeclust.text import printable

NAMED_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}


def add_table_options(parser: argparse.ArgumentParser, *, devices: bool = False) -> None:
    group = parser.add_argument_group("tables", "What is not given is found from the file.")
    group.add_argument(
        "--ignore", action="append", default=[], metavar="COLUMN", help="leave a column out; may be repeated"
    )
    if devices:
        group.add_argument(
            "--device-column", metavar="COLUMN", help="the column that names each row's device"
        )
        group.add_argument("--date-order", choices=ORDERS, help="how to read a date such as 01/02/2024")
    group.add_argument("--time-column", metavar="COLUMN", help="the column that tells the time")
    group.add_argument("--separator", type=_character, metavar="CHAR", help="between cells, such as ; or tab")
    group.add_argument(
        "--decimal", type=_character, choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,"
    )
    group.add_argument(
        "--missing",
        type=float,
        action="append",
        default=[],
        metavar="NUMBER",
        help="a number that stands for no value, such as -200; may be repeated",
    )
    group.add_argument("--encoding", metavar="NAME", help="such as cp1250 or shift_jis")


def open_table(args: argparse.Namespace, source: Source, missing: Iterable[float] = ()) -> Table:
    """Read as the flags say."""
    options = TableOptions(
        ignore=tuple(args.ignore),
        device_column=getattr(args, "device_column", None),
        time_column=args.time_column,
        separator=args.separator,
        decimal=args.decimal,
        date_order=getattr(args, "date_order", None),
        missing=(*args.missing, *missing),
    )
    return Table(source, options)


def print_notes(notes: Iterable[str]) -> None:
    """A table's notes are complete once it has been read."""
    for note in notes:
        print(f"note: {printable(note)}", file=sys.stderr)


def _character(text: str) -> str:
    character = NAMED_MARKS.get(text.lower(), text)
    if len(character) != 1 or character in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one character, `tab` or `space`")
    return character
