"""What a replay found, for the terminal."""

from datetime import datetime, tzinfo

from edgeclust.cli.terminal import cell, console, table
from edgeclust.files.replay import Replay
from edgeclust.files.table import Table
from edgeclust.files.time_column import Clock
from edgeclust.records.events import Incident
from edgeclust.text import duration

STYLES = {"anomaly": "red", "limit": "red"}
NOTICES = {"outlier": "lone outlier", "new_mode": "new mode", "storm": "storm"}
FEATURES_NAMED = 12
WIDE = 100  # columns of a terminal that has room for the explanation beside the rest


def print_findings(replay: Replay, source: Table | None, clock: Clock) -> None:
    out, engine = console(), replay.engine
    zone = engine.timeline.zone
    read = f"{_count(engine.readings, 'reading')} of {_count(len(engine.devices), 'device')}"
    if engine.readings and clock != "rows":
        first, last = (
            _moment(engine.timeline.stamp(t), clock, zone) for t in (replay.first_time, replay.last_time)
        )
        read += f", from {first} to {last}"
    out.print(cell(read))
    if source:
        more = len(source.names) - FEATURES_NAMED
        names = ", ".join(source.names[:FEATURES_NAMED]) + (f" and {more} more" if more > 0 else "")
        out.print(cell(f"Features: {names}", "dim"))
    incidents = sorted(replay.incidents.values(), key=lambda incident: incident.opened.time)
    many, wide = len(engine.devices) > 1, out.width >= WIDE
    listing = table("Began", "Lasted", *["Device"] * many, "Kind", *["What"] * wide)
    for incident in incidents:
        event = incident.opened
        cells = [cell(_moment(event.time, clock, zone)), cell(_lasted(incident, clock))]
        cells += [cell(event.device)] * many + [cell(event.kind, STYLES.get(event.kind, "yellow"))]
        listing.add_row(*cells, *[cell(event.message)] * wide)
    out.print(listing if incidents else "")
    out.print(cell(_totals(replay), "bold"))
    if learning := sum(not device.detector.warm for device in engine.devices.values()):
        out.print(f"{_count(learning, 'device')} had too few readings to finish learning what is normal.")


def _totals(replay: Replay) -> str:
    total = replay.incident_counts.total()
    text = _count(total, "incident") if total else "No incidents"
    if still_open := len(replay.engine.open_events()):
        text += f", {still_open:,} still open at the end"
    if total > len(replay.incidents):
        text += f" (the last {len(replay.incidents):,} are listed; --json gives all)"
    notices = [_count(count, NOTICES.get(kind, kind)) for kind, count in replay.notices.items()]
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
    return _count(round(seconds), "row") if clock == "rows" else duration(seconds)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
