"""`edgeclust ask`: sends a request to nodes, and shows each one's answer."""

import argparse
import re

import msgspec

from edgeclust.cli.answers import Answer, show
from edgeclust.cli.remote_options import add_remote_options, reach_nodes
from edgeclust.cli.terminal import cell, console
from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.records.control import MAX_MUTE_DAYS, Description, Listing, Outcome, Request
from edgeclust.runtime.remote.operator import Operator
from edgeclust.text import UNITS

PATTERN = "a device, in which * stands for any text"
REQUESTS = {  # its job, and whether it needs a device
    "list": ("list the devices", False),
    "describe": ("show a device's modes and recent incidents", True),
    "summaries": ("send summaries now", False),
    "mute": ("hold back a device's events for a time, as during maintenance", True),
    "unmute": ("end a mute", True),
    "accept": ("say that an incident was normal, so that it is learned", False),
    "relearn": ("drop what was learned of a device, and warm up again", True),
    "forget": ("remove a device, with its model and its summary", True),
    "settings": ("print the overlay in force, as TOML that `push` takes", None),
}
DESTRUCTIVE = ("relearn", "forget")
SECONDS = dict(UNITS) | {"m": 60}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    requests = parser.add_subparsers(title="requests", metavar="REQUEST", dest="request", required=True)
    for name, (job, needs_device) in REQUESTS.items():
        request = requests.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        request.set_defaults(device=None, incident=None, seconds=0.0 if name == "unmute" else None)
        if needs_device is not None:
            about = "a device, for its latest incident" if name == "accept" else PATTERN
            request.add_argument("device", nargs=None if needs_device else "?", metavar="DEVICE", help=about)
        if name == "mute":
            request.add_argument("seconds", type=parse_duration, metavar="TIME", help="such as 45m, 2h or 1d")
        if name == "accept":
            request.add_argument("--incident", metavar="ID", help="the id in its event, or from `describe`")
        if name in DESTRUCTIVE:
            request.add_argument("--yes", action="store_true", help="allow a * in DEVICE")
        request.add_argument("--json", action="store_true", help="print a line of JSON for each node")
        add_remote_options(request)


def run(args: argparse.Namespace) -> int:
    if args.request in DESTRUCTIVE and "*" in args.device and not args.yes:
        raise UsageError(
            f"this cannot be undone; see what matches with `ask list {args.device!r}`, then add --yes"
        )
    if args.request == "accept" and not (args.device or args.incident):
        raise UsageError("name a DEVICE, for its latest incident, or an --incident")
    if args.request == "mute" and args.seconds > MAX_MUTE_DAYS * SECONDS["d"]:
        raise UsageError(
            f"a mute lasts at most {MAX_MUTE_DAYS} days; ingest.exclude leaves a device out for good"
        )
    status = 0
    with reach_nodes(args) as (operator, nodes):
        for node in nodes:
            try:
                answer = _ask(operator, node, args)
            except (EdgeclustError, msgspec.ValidationError) as error:
                console(stderr=True).print(cell(f"{node}: {error}", "red"), soft_wrap=True)
                status = 1
                continue
            if args.json:
                print(msgspec.json.encode({"node": node, "data": answer}).decode())
            else:
                show(node, answer)
    return status


def parse_duration(text: str) -> float:
    """A number alone is refused, since 30 may be meant as seconds or as minutes.

    >>> parse_duration("1h30m"), parse_duration("2.5 min")
    (5400.0, 150.0)
    """
    part = r"(\d+(?:\.\d+)?) *(min|[dhms]) *"
    if not re.fullmatch(f"(?:{part})+", text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90s, 45m, 1h30m or 2d")
    return sum(float(count) * SECONDS[unit] for count, unit in re.findall(part, text.lower()))


def _ask(operator: Operator, node: str, args: argparse.Namespace) -> Answer:
    request = Request(device=args.device, incident=args.incident, seconds=args.seconds)
    if args.request == "settings":
        return operator.reported(node)
    if args.request == "list":
        return _whole_list(operator, node, request)
    data = operator.ask(node, "mute" if args.request == "unmute" else args.request, request)
    return (
        msgspec.convert(data, Description) if args.request == "describe" else msgspec.convert(data, Outcome)
    )


def _whole_list(operator: Operator, node: str, request: Request) -> Listing:
    devices = []
    while True:
        page = msgspec.convert(operator.ask(node, "list", request), Listing)
        devices += page.devices
        if not page.more or not page.devices:
            return Listing(devices, more=False)
        request = msgspec.structs.replace(request, after=devices[-1].device)
