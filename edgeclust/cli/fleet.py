"""`edgeclust fleet`: every node on a broker, and the devices that are unlike their peers."""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from edgeclust.cli.fleet_screen import fleet_screen
from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.output import STDOUT, writing
from edgeclust.cli.terminal import console
from edgeclust.fleet.gather import gather
from edgeclust.fleet.survey import survey

ROWS = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"show every row, not the first {ROWS} of a table")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the tables")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write it as a web page")
    add_settings(parser, "broker", "upstream")


def run(args: argparse.Namespace) -> int:
    census = gather(load_settings(args).upstream_link)
    fleet = survey(census, datetime.now(UTC).replace(microsecond=0))
    if args.report:
        from edgeclust.report.fleet import fleet_page

        with writing(args.report) as out:
            out.write(fleet_page(fleet))
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode(fleet) + b"\n")
    elif args.report != STDOUT:
        console().print(fleet_screen(fleet, None if args.all else ROWS))
    return 0
