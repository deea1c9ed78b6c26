"""The flags that say which nodes to reach and how, shared by `push` and `ask`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from edgeclust.cli.options import add_settings, load_settings, seconds
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.runtime.remote.operator import FILTERS, Operator
from edgeclust.runtime.secrets import read_key


def add_remote_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--node",
        action="append",
        metavar="NAME",
        help="a node, in which * stands for any text; may be repeated (default: this box's own)",
    )
    parser.add_argument("--key", metavar="FILE", help="sign with this key (default: remote.key_file)")
    parser.add_argument(
        "--timeout", type=seconds, default=10.0, metavar="SECONDS", help="how long to wait (default: 10)"
    )
    add_settings(parser, "broker", "upstream")


@contextmanager
def reach_nodes(args: argparse.Namespace) -> Iterator[tuple[Operator, list[str]]]:
    settings = load_settings(args)
    key = read_key(args.key or settings.remote.key_file)
    with Visitor(settings.upstream_link, FILTERS) as visitor:
        operator = Operator(visitor, key, args.timeout)
        yield operator, operator.nodes(args.node or [settings.node])
