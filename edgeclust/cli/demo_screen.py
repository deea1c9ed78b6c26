"""The demo's scenes, for the terminal."""

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from edgeclust.cli.terminal import cell, table
from edgeclust.records.events import Event
from edgeclust.records.views import DeviceDetail
from edgeclust.text import number


def news_line(seconds: float, news: str | Event) -> Table:
    line = Table.grid(padding=(0, 1))
    line.add_row(cell(f"{seconds:3.0f} s", "dim"), cell(news) if isinstance(news, str) else _event(news))
    return line


def devices_table(devices: tuple[DeviceDetail, ...]) -> Table:
    listing = table("Device", "Now", "Modes learned")
    for device in devices:
        state = device.state
        now = [cell(f"{name} {value:g}", "red" if state.open else "") for name, value in state.values.items()]
        listing.add_row(cell(state.device, "bold red" if state.open else "bold"), Group(*now), _modes(device))
    listing.columns[1].min_width = len("temperature -18.8")
    return listing


def _event(event: Event) -> Text:
    label, style = {
        "open": ("INCIDENT", "bold red"),
        "closed": (str(event.reason).upper(), "bold green"),
        "notice": ("NOTICE", "bold yellow"),
    }[event.state]
    return Text.assemble((label, style), " ", cell(event.device, "bold"), ": ", cell(event.message))


def _modes(device: DeviceDetail) -> RenderableType:
    state = device.state
    if state.warm_up < 1:
        return Group(cell(f"learning, {state.warm_up:.0%}", "yellow"), ProgressBar(1, state.warm_up, 30))
    lines = []
    for mode in sorted(device.modes, key=lambda mode: mode.id):
        values = ", ".join(f"{n} {number(v, 3)}" for n, v in zip(device.features, mode.center, strict=True))
        marker, style = ("●", "green") if mode.id == state.mode and not state.open else ("○", "")
        lines.append(cell(f"{marker} {mode.weight:4.0%}  {values}", style))
    return Group(*lines)
