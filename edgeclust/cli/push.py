"""`edgeclust push`: sends an overlay of settings to nodes, and shows each one's answer."""

import argparse
from pathlib import Path

import msgspec

from edgeclust.cli.options import read_toml
from edgeclust.cli.remote_options import add_remote_options, reach_nodes
from edgeclust.cli.terminal import cell, console, table
from edgeclust.errors import UsageError
from edgeclust.records.control import MAX_CONTROL_BYTES
from edgeclust.settings.load import Table
from edgeclust.settings.overlay import lay_over
from edgeclust.settings.schema import Settings

ENVELOPE_BYTES = 256
STYLES = {"applied": "green", "waiting": "yellow"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="the overlay, in TOML; it replaces the last one whole",
    )
    what.add_argument("--clear", action="store_true", help="return the nodes to their own settings files")
    parser.add_argument(
        "--reset-version", action="store_true", help="count versions from 1 again, to undo a huge one"
    )
    add_remote_options(parser)
    parser.epilog = (
        "Exits with 0 only if every node applied it. --config and --set say how to reach the broker."
    )


def run(args: argparse.Namespace) -> int:
    overlay = {} if args.clear else _read_overlay(args.file)
    with reach_nodes(args) as (operator, nodes):
        deliveries = operator.push(nodes, overlay, reset_version=args.reset_version)
    answers = table("Node", ">Version", "Result", "")
    answers.show_edge = False
    for node, (result, revision, detail) in sorted(deliveries.items()):
        version = str(revision) if revision else ""
        answers.add_row(cell(node), cell(version), cell(result, STYLES.get(result, "red")), cell(detail))
    console().print(answers)
    return 0 if all(delivery.result == "applied" for delivery in deliveries.values()) else 1


def _read_overlay(path: Path) -> Table:
    overlay = read_toml(path)
    try:
        lay_over(Settings(), overlay)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    encoded = msgspec.json.encode(overlay)
    if msgspec.json.decode(encoded) != overlay:
        raise UsageError(f"{path} holds inf or nan, which JSON cannot carry")
    if len(encoded) + ENVELOPE_BYTES > MAX_CONTROL_BYTES:
        raise UsageError(f"{path} comes to more than the {MAX_CONTROL_BYTES // 1024} KiB that a node takes")
    return overlay
