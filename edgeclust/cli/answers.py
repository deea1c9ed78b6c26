"""A node's answers to requests, for the terminal."""

import sys
from datetime import UTC, datetime

import tomli_w

from edgeclust.cli.terminal import cell, console, table
from edgeclust.records.control import Description, Listing, Outcome, Reported
from edgeclust.text import duration, number, printable

Answer = Listing | Description | Outcome | Reported


def show(node: str, answer: Answer) -> None:
    match answer:
        case Listing():
            _show_listing(node, answer)
        case Description():
            _show_description(node, answer)
        case Outcome():
            console().print(cell(f"{node}: {answer.message}"), soft_wrap=True)
        case Reported():
            sys.stdout.write(f"# {printable(node)}, version {answer.newest}\n{tomli_w.dumps(answer.overlay)}")


def _show_listing(node: str, listing: Listing) -> None:
    devices = table("Device", ">Readings", ">Age", title=printable(node))
    for device in listing.devices:
        age = (datetime.now(UTC) - device.last_seen).total_seconds()
        devices.add_row(cell(device.device), f"{device.readings:,}", duration(age))
    console().print(devices)


def _show_description(node: str, description: Description) -> None:
    modes = table("Mode", ">Share", *description.features, title=printable(node))
    for mode in description.modes:
        modes.add_row(str(mode.id), f"{mode.weight:.0%}", *map(number, mode.center))
    console().print(modes)
