"""From what the nodes told to the state of the fleet."""

from datetime import datetime

from msgspec.structs import replace

from edgeclust.fleet.census import Census, Heard
from edgeclust.fleet.compare import compare
from edgeclust.fleet.results import Fleet, FleetNode, OpenIncident
from edgeclust.records.events import Event
from edgeclust.records.status import OpenIncident as Listed

LATE_INTERVALS = 3
CLOCK_SLACK = 60.0  # seconds


def survey(census: Census, now: datetime) -> Fleet:
    nodes: list[FleetNode] = []
    incidents: list[OpenIncident] = []
    for name, heard in census.nodes.items():
        found, untold = _open(name, heard)
        nodes.append(replace(_node(name, heard, now), open=len(found) + untold))
        incidents += found
    groups, odd = compare(census.members())
    nodes.sort(key=lambda n: (n.state == "online", not needs_attention(n), -n.open, n.node))
    incidents.sort(key=lambda one: (-one.since.timestamp() if one.since else 0, one.node, one.device))
    return Fleet(
        time=now,
        nodes=tuple(nodes),
        open=tuple(incidents),
        groups=groups,
        odd=odd,
        devices=sum(node.devices for node in nodes),
        compared=sum(group.devices for group in groups),
        skipped=dict(census.skipped.most_common()),
    )


def needs_attention(node: FleetNode) -> bool:
    return node.state != "online" or bool(node.problems or node.settings_error)


def _node(name: str, heard: Heard, now: datetime) -> FleetNode:
    status, answer = heard.status, heard.answer
    node = FleetNode(
        node=name,
        state=status.state if status else "unknown",
        settings_error=answer.error or None if answer else None,
        settings_version=answer.version if answer and answer.status == "applied" else None,
        devices=len(heard.summaries),
    )
    if not status:
        return node
    node = replace(node, version=status.version or None, devices=max(status.devices, node.devices))
    if not status.time:
        return node
    # No will is sent when a site is cut off behind a bridge: the node is still connected to its own broker.
    overdue = (
        status.interval
        and (now - status.time).total_seconds() > LATE_INTERVALS * status.interval + CLOCK_SLACK
    )
    return replace(
        node,
        state="late" if overdue and status.state == "online" else status.state,
        time=status.time,
        settings_version=status.settings_version,
        problems=status.problems,
    )


def _open(name: str, heard: Heard) -> tuple[list[OpenIncident], int]:
    """A node's open incidents, and how many more it has than it names.

    The status lists the newest, and events bring that up to date. Summaries may be an hour old, so they
    only fill in what the status leaves out.
    """
    status = heard.status
    listed = status.open if status else ()
    unchanged = [one for one in listed if one.id not in heard.events]
    opened = [event for event in heard.events.values() if event.state == "open"]
    found = [_incident(name, one) for one in unchanged] + [_incident(name, event) for event in opened]
    named: set[tuple[str, str]] = {(one.device, one.kind) for one in listed}
    named |= {(event.device, event.kind) for event in heard.events.values()}
    summarised = [
        OpenIncident(node=name, device=summary.device, kind=kind)
        for summary in heard.summaries.values()
        for kind in summary.open
        if (summary.device, kind) not in named
    ]
    left_out = max(0, status.open_incidents - len(listed)) if status and status.time else len(summarised)
    return [*found, *summarised[:left_out]], max(0, left_out - len(summarised))


def _incident(node: str, told: Listed | Event) -> OpenIncident:
    return OpenIncident(node=node, device=told.device, kind=told.kind, since=told.time, message=told.message)
