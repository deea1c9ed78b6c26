"""A node's answers to requests, for the terminal."""

from collections.abc import Iterator
from datetime import UTC, datetime

import tomli_w
from rich.console import Group, RenderableType

from edgeclust.cli.listing import Row, age, listing
from edgeclust.cli.output import STDOUT, writing
from edgeclust.cli.status_screen import device_tables
from edgeclust.cli.terminal import cell, console
from edgeclust.records.control import Description, Listing, Outcome, Reported
from edgeclust.records.events import Event
from edgeclust.text import counted, number, printable

Answer = Listing | Description | Outcome | Reported

MOST_MODES = 5


def show(node: str, answer: Answer) -> None:
    now = datetime.now(UTC)
    match answer:
        case Listing(devices):
            heading = cell(f"{node}: {counted(len(devices), 'device')}", "bold")
            console().print(Group(heading, *device_tables(devices, now, None), ""))
        case Description(state):
            heading = cell(f"{node}: {state.device}", "bold")
            console().print(Group(heading, *_description(answer, now), ""))
        case Outcome():
            console().print(cell(f"{node}: {answer.message}"), soft_wrap=True)
        case Reported():
            with writing(STDOUT) as out:
                out.write(f"# {printable(node)}, version {answer.newest}\n{tomli_w.dumps(answer.overlay)}")


def _description(description: Description, now: datetime) -> Iterator[RenderableType]:
    state, modes = description.state, description.modes[:MOST_MODES]
    facts = [counted(state.readings, "reading"), f"the last {age(state.last_seen, now)} ago"]
    if state.warm_up < 1:
        facts.append(f"still learning ({state.warm_up:.0%})")
    if state.muted_until:
        facts.append(f"muted for another {age(now, state.muted_until)}")
    yield cell(", ".join(facts))

    def feature_row(index: int) -> Row:
        name = description.features[index]
        usual = [_usual(mode.center[index], mode.spread[index]) for mode in modes]
        return name, number(state.values[name]) if name in state.values else "", *usual

    hidden = len(description.modes) - len(modes)
    yield from listing(
        "Values" + (f" ({counted(hidden, 'rarer mode')} in --json)" if hidden else ""),
        ("Feature", ">Now", *(f">Mode {mode.id}, {mode.weight:.0%}" for mode in modes)),
        range(len(description.features)),
        feature_row,
        None,
    )

    def incident_row(event: Event) -> Row:
        ending = cell(event.reason) if event.reason else cell("open", "red")
        return event.id, event.kind, ending, age(event.time, now), event.message

    headers = ("Id", "Kind", "State", ">Ago", "What")
    yield from listing("Recent incidents", headers, description.incidents, incident_row, None)


def _usual(center: float | None, spread: float | None) -> str:
    return "" if center is None or spread is None else f"{number(center)} ± {number(spread, 2)}"
