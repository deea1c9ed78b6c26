"""`edgeclust demo`: simulated sensors are learned, and faults are caught."""

import argparse
import math
import signal
from contextlib import suppress

from rich.live import Live

from edgeclust.cli.demo_screen import devices_table, news_line
from edgeclust.cli.options import seconds
from edgeclust.cli.terminal import console
from edgeclust.demo.site import running_site
from edgeclust.demo.story import LEARNED, scenes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds",
        type=seconds,
        default=math.inf,
        metavar="N",
        help="end after this long (default: at Ctrl-C)",
    )


def run(args: argparse.Namespace) -> int:
    for ending in signal.SIGTERM, signal.SIGHUP:  # these too must take the broker and the daemon along
        signal.signal(ending, signal.default_int_handler)
    out = console()
    with suppress(KeyboardInterrupt), running_site() as site, Live(console=out, auto_refresh=False) as live:
        out.print(f"The real daemon, on a private broker at {site.settings.broker.url}. Ctrl-C ends it.\n")
        for scene in scenes(site):
            for news in scene.news:
                out.print(news_line(scene.seconds, news))
            live.update(devices_table(scene.devices), refresh=True)
            if LEARNED in scene.news and not out.is_terminal:  # a pipe gets no live table
                out.print(live.renderable)
            if scene.seconds >= args.seconds:
                break
    return 0
