"""A fleet as tables for the terminal."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from rich.console import RenderableType, group
from rich.text import Text

from edgeclust.cli.listing import Row, age, listing, tally
from edgeclust.cli.terminal import cell
from edgeclust.fleet.results import Fleet, FleetNode, PeerGroup
from edgeclust.fleet.survey import needs_attention
from edgeclust.text import counted, number, printable

STATE_STYLES = {"online": "green", "late": "yellow", "offline": "red", "unknown": "yellow"}
MOST_VERSIONS = 6
MOST_MODES = 4
MOST_FEATURES = 4


@group()
def fleet_screen(fleet: Fleet, most: int | None) -> Iterator[RenderableType]:
    if not fleet.nodes:
        yield Text("No node has left its status on this broker, or we may not read edgeclust/#.")
    else:
        yield from _overview(fleet)
    if fleet.skipped:
        yield Text(f"Skipped messages: {tally(fleet.skipped)}", "yellow")
    yield from listing(
        "Unlike their peers",
        ("Node", "Device", "How"),
        fleet.odd,
        lambda odd: (odd.node, odd.device, odd.message),
        most,
    )
    yield from listing(
        "Open incidents",
        ("Node", "Device", ">For", "What"),
        fleet.open,
        lambda one: (one.node, one.device, age(one.since, fleet.time), one.message or one.kind),
        most,
    )
    yield from listing(
        "Nodes",
        ("Node", "State", ">Heard", "Version", ">Settings", ">Devices", ">Open", "Problem"),
        fleet.nodes,
        lambda node: _node_row(node, fleet.time),
        most
        if most is None or len(fleet.nodes) <= most
        else min(most, sum(map(needs_attention, fleet.nodes))),
    )
    yield from listing("Groups of peers", ("Group", ">Devices", "Modes"), fleet.groups, _group_row, most)


def _overview(fleet: Fleet) -> Iterator[Text]:
    states: Counter[str] = Counter(node.state for node in fleet.nodes)
    parts = [
        Text(f"{states[state]:,} {state}", style) for state, style in STATE_STYLES.items() if states[state]
    ]
    yield Text.assemble((counted(len(fleet.nodes), "node"), "bold"), ": ", Text(", ").join(parts))
    yield Text.assemble(
        (counted(fleet.devices, "device"), "bold"),
        f": {counted(sum(node.open for node in fleet.nodes), 'open incident')}; ",
        f"{len(fleet.odd):,} odd among the {fleet.compared:,} that have peers"
        if fleet.compared
        else "too few are alike to compare",
    )
    versions = Counter(node.version for node in fleet.nodes if node.version)
    settings = Counter(
        str(node.settings_version) for node in fleet.nodes if node.settings_version is not None
    )
    for label, counts in (("Versions", versions), ("Settings", settings)):
        if counts.keys() - {"0"}:
            more = ", …" if len(counts) > MOST_VERSIONS else ""
            yield cell(f"{label}: {tally(dict(counts.most_common(MOST_VERSIONS)))}{more}")


def _node_row(node: FleetNode, now: datetime) -> Row:
    rejected = [f"rejected settings: {node.settings_error}"] if node.settings_error else []
    return (
        node.node,
        Text(node.state, STATE_STYLES[node.state]),
        age(node.time, now),
        node.version or "",
        "" if node.settings_version is None else str(node.settings_version),
        f"{node.devices:,}",
        f"{node.open:,}" if node.open else "",
        "; ".join([*node.problems, *rejected]),
    )


def _rounded(center: float, spread: float) -> str:
    """
    >>> _rounded(-0.0000739, 0.011), _rounded(1013.2649, 0.4)
    ('0', '1013.26')
    """
    return number(round(center, 1 - math.floor(math.log10(spread))) + 0.0 if spread > 0 else center, 6)


def _group_row(peers: PeerGroup) -> Row:
    lines = []
    for mode in peers.modes[:MOST_MODES]:
        values = [
            f"{name} {_rounded(center, spread)} ±{number(spread, 2)}"
            for name, center, spread in zip(peers.features, mode.center, mode.spread, strict=True)
        ]
        more = ", …" if len(values) > MOST_FEATURES else ""
        lines.append(printable(f"{mode.weight:4.0%} {', '.join(values[:MOST_FEATURES])}{more}"))
    return peers.name, f"{peers.devices:,}", Text("\n".join(lines))
