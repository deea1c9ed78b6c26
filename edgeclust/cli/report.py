"""`edgeclust report`: what this node has learned, as a web page."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.output import STDOUT, writing
from edgeclust.errors import UsageError
from edgeclust.report.devices import node_page
from edgeclust.runtime.local import node_detail
from edgeclust.runtime.state.state_dir import state_dir
from edgeclust.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "page",
        type=Path,
        nargs="?",
        default=Path("edgeclust-report.html"),
        metavar="OUT.html",
        help="where to write it; - for standard output (default: %(default)s)",
    )
    add_settings(parser, "node", "state-dir")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    target = args.page.resolve()
    if args.page != STDOUT and target.suffix != ".html" and target.parent == state_dir(settings).resolve():
        raise UsageError(f"{args.page} is among the daemon's own files; write to another folder")
    page = node_page(node_detail(settings), datetime.now(UTC), settings.timezone)
    with writing(args.page, source=args.config) as out:
        out.write(page)
    if args.page != STDOUT:
        print(f"Wrote {printable(str(args.page))}")
    return 0
