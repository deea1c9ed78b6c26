"""`edgeclust status`: this node at a glance. The exit status is 0 only while it is healthy."""

import argparse
import sys
import time
from bisect import bisect
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

import msgspec
from rich.console import Console, RenderableType
from rich.live import Live
from rich.text import Text

from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.status_screen import is_healthy, status_screen
from edgeclust.cli.terminal import cell, console
from edgeclust.errors import EdgeclustError
from edgeclust.records.status import NodeView
from edgeclust.runtime.local import node_view
from edgeclust.settings.schema import Settings

ROWS = 30
WATCH_INTERVAL = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The exit status is 0 if the daemon runs, is connected and has no problem of its own, and else 1. "
        "Open incidents do not change it."
    )
    parser.add_argument("--watch", action="store_true", help="show it anew every 2 seconds, until Ctrl-C")
    parser.add_argument("--all", action="store_true", help=f"show every row, not the first {ROWS} of a table")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the tables")
    add_settings(parser, "node", "state-dir")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    terminal = console()
    if not args.watch:
        view = node_view(settings)
        _print(view, args)
        return 0 if is_healthy(view) else 1
    if terminal.is_terminal and not args.json:
        with Live(console=terminal, screen=True, auto_refresh=False) as live:
            for seen in _watch(settings):
                live.update(seen if isinstance(seen, Text) else _fitted(seen, terminal), refresh=True)
    for seen in _watch(settings):
        if isinstance(seen, Text):
            console(stderr=True).print(seen)
        else:
            _print(seen, args)
    return 0


def _watch(settings: Settings) -> Iterator[NodeView | Text]:
    """A view, or why there is none: a watch outlasts a restart of the daemon."""
    while True:
        try:
            yield node_view(settings)
        except EdgeclustError as error:
            yield cell(str(error), "red")
        time.sleep(WATCH_INTERVAL)


def _print(view: NodeView, args: argparse.Namespace) -> None:
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode(view) + b"\n")
        sys.stdout.flush()
    else:
        console().print(status_screen(view, datetime.now(UTC), None if args.all else ROWS))


def _fitted(view: NodeView, terminal: Console) -> RenderableType:
    """With as many rows as the window has room for."""
    screen = partial(status_screen, view, datetime.now(UTC))
    height = terminal.height
    rows = bisect(range(1, height), height, key=lambda most: len(terminal.render_lines(screen(most))))
    return screen(max(1, rows))
