"""A node as tables for the terminal."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from edgeclust.cli.listing import Row, age, listing, tally
from edgeclust.cli.terminal import cell
from edgeclust.records.status import LinkState, NodeView
from edgeclust.records.views import DeviceState
from edgeclust.text import counted, duration, number

MOST_VALUES = 4


def is_healthy(view: NodeView) -> bool:
    """Of the node itself. A failing freezer does not count: reporting that is its job."""
    status = view.status
    return status.state == "online" and all(link.connected for link in view.links) and not status.problems


@group()
def status_screen(view: NodeView, now: datetime, most: int | None) -> Iterator[RenderableType]:
    ailing = "needs attention" if view.status.state == "online" else "not running"
    verdict = Text("healthy", "green") if is_healthy(view) else Text(ailing, "bold red")
    yield Text.assemble(cell(view.node, "bold"), ": ", verdict)
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    for label, fact in _facts(view, now):
        facts.add_row(label, cell(fact) if isinstance(fact, str) else fact)
    yield facts
    yield from device_tables(view.devices, now, most)


def device_tables(
    devices: Sequence[DeviceState], now: datetime, most: int | None
) -> Iterator[RenderableType]:
    events = [event for device in devices for event in device.open]
    yield from listing(
        "Open incidents",
        ("Device", "Kind", ">For", "What"),
        sorted(events, key=lambda event: event.time, reverse=True),
        lambda event: (event.device, Text(event.kind, "red"), age(event.time, now), event.message),
        most,
    )
    yield from listing(
        "Devices",
        ("Device", "State", ">Age", "Last reading"),
        sorted(devices, key=lambda device: (not device.open, device.device)),
        lambda device: _device_row(device, now),
        most,
    )


def _facts(view: NodeView, now: datetime) -> Iterator[tuple[str, str | Text]]:
    status = view.status
    of_links = {link.problem for link in view.links}
    yield from (("Problem", cell(problem, "red")) for problem in status.problems if problem not in of_links)
    if status.state == "online":
        build = "" if status.compiled else " (not compiled, so slow)"
        settings = f", remote settings {status.settings_version}" if status.settings_version else ""
        yield "Daemon", f"edgeclust {status.version}{build}, up {duration(status.uptime)}{settings}"
        for link in view.links:
            yield link.role.capitalize(), _link(link, now)
        yield "Memory", f"{status.memory_mb:.0f} of {status.memory_limit_mb} MiB"
        yield "Input", f"{counted(status.messages, 'message')}, {counted(status.readings, 'reading')}"
    else:
        yield "Daemon", "stopped; this is what it last saved"
    yield "Outbox", f"{counted(status.outbox, 'message')} waiting" if status.outbox else "empty"
    learning = sum(device.warm_up < 1 for device in view.devices)
    yield (
        "Devices",
        f"{len(view.devices):,}" + (f", of which {learning:,} still learning" if learning else ""),
    )
    for label, counts in (("Skipped", status.skipped), ("Shed", status.shed), ("Dropped", status.dropped)):
        if counts:
            yield label, tally(counts)


def _link(link: LinkState, now: datetime) -> Text:
    since = age(link.since, now)
    if link.connected:
        return Text.assemble(("connected", "green"), cell(f" for {since} to {link.url}"))
    return Text.assemble(("down", "red"), cell(f" for {since}: {link.problem or link.url}"))


def _device_row(device: DeviceState, now: datetime) -> Row:
    if device.open:
        state = Text(", ".join(event.kind for event in device.open), "red")
    elif device.warm_up < 1:
        state = Text(f"learning {int(100 * device.warm_up)}%", "yellow")
    else:
        state = Text(f"mode {device.mode}", "green") if device.mode >= 0 else Text("unfamiliar", "yellow")
    if device.muted_until:
        state.append(" muted", "dim")
    values = [f"{name} {number(value)}" for name, value in device.values.items()]
    more = f", +{len(values) - MOST_VALUES}" if len(values) > MOST_VALUES else ""
    reading = ", ".join(values[:MOST_VALUES]) + more
    return device.device, state, age(device.last_seen, now), reading
