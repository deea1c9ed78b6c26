"""What a replay found, for the terminal."""

from datetime import datetime, tzinfo

from rich.console import RenderableType
from rich.text import Text

from edgeclust.cli.terminal import cell, console, table
from edgeclust.files.notes import listed
from edgeclust.files.replay import Replay
from edgeclust.files.table import Table
from edgeclust.files.time_column import Clock
from edgeclust.records.events import Incident
from edgeclust.text import counted, duration

STYLES = {"anomaly": "red", "limit": "red"}
NOTICES = {"outlier": "lone outlier", "new_mode": "new mode", "storm": "storm"}
MAX_LISTED = 200
WIDE = 100  # columns of a terminal that has room for the explanation beside the rest


def print_findings(replay: Replay, source: Table | None) -> None:
    out, engine, clock = console(), replay.engine, replay.clock
    read = f"{counted(engine.readings, 'reading')} of {counted(len(engine.devices), 'device')}"
    if engine.readings and clock != "rows":
        first, last = (engine.timeline.stamp(time) for time in (replay.first_time, replay.last_time))
        zone = engine.timeline.zone
        read += f", from {_moment(first, clock, zone)} to {_moment(last, clock, zone)}"
    out.print(cell(read))
    if source:
        out.print(
            cell(f"Time: {' and '.join(source.time_names) or 'no column; rows are a second apart'}", "dim")
        )
        out.print(cell(f"Features: {listed(replay.features(), 16) or 'none'}", "dim"))
    out.print(_listing(replay, wide=out.width >= WIDE) if replay.incidents else "")
    out.print(cell(_totals(replay), "bold"))
    if learning := sum(not device.detector.warm for device in engine.devices.values()):
        out.print(f"{counted(learning, 'device')} had too few readings to finish learning what is normal.")


def _listing(replay: Replay, *, wide: bool) -> RenderableType:
    many = len(replay.engine.devices) > 1
    listing = table("Began", "Lasted", *["Device"] * many, "Kind", "What") if wide else table("Began", "What")
    for incident in sorted(replay.incidents.values(), key=lambda found: found.opened.time)[-MAX_LISTED:]:
        event = incident.opened
        began = cell(_moment(event.time, replay.clock, replay.engine.timeline.zone))
        lasted, message = cell(_lasted(incident, replay.clock)), cell(event.message)
        facts = [cell(event.device)] * many + [cell(event.kind, STYLES.get(event.kind, "yellow"))]
        if wide:
            listing.add_row(began, lasted, *facts, message)
        else:
            listing.add_row(began, Text("\n").join([Text(", ").join([*facts, lasted]), message]))
    listing.columns[0].no_wrap = True
    return listing


def _totals(replay: Replay) -> str:
    total = replay.incident_counts.total()
    text = counted(total, "incident") if total else "No incidents"
    if still_open := len(replay.engine.open_events()):
        text += f", {still_open:,} still open at the end"
    if total > MAX_LISTED:
        text += f" (the last {MAX_LISTED} are listed; --json gives all)"
    notices = [counted(count, NOTICES.get(kind, kind)) for kind, count in replay.notices.items()]
    return f"{text}." + (f" Also {', '.join(notices)}." if notices else "")


def _moment(time: datetime, clock: Clock, zone: tzinfo | None) -> str:
    if clock == "dates":
        return f"{time.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    seconds = int(time.timestamp())
    if clock == "times of day":
        return f"{time:%H:%M:%S}" + (f" +{seconds // 86400} d" if seconds >= 86400 else "")
    return f"row {seconds + 1:,}" if clock == "rows" else f"{seconds:,} s"


def _lasted(incident: Incident, clock: Clock) -> str:
    if not incident.closed:
        return "still open"
    seconds = (incident.closed.time - incident.opened.time).total_seconds()
    return counted(round(seconds), "row") if clock == "rows" else duration(seconds)
