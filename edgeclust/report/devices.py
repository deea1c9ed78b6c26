"""The page of a node or a replay. Its records are what devices.js reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from edgeclust.files.replay import Replay, with_telling_trace
from edgeclust.files.time_column import Clock
from edgeclust.records.events import Incident, Reason
from edgeclust.records.status import NodeDetail
from edgeclust.records.views import DeviceDetail, DeviceState
from edgeclust.report.page import pack, render, room_for_data
from edgeclust.report.series import all_series
from edgeclust.report.thinning import TIME, Tracks
from edgeclust.text import counted
from edgeclust.timeline import Timeline

MAX_DEVICES = 5000
MAX_INCIDENTS = 300  # of one device
MAX_SPANS = 20_000  # in the overview, of all devices together
MAX_MESSAGE = 300  # characters, in the overview
URGENCY = {"limit": 3, "anomaly": 3, "stuck": 2, "silent": 1}


class Row(Struct, kw_only=True):
    """A device in the overview. `detail` is packed apart, and opened only when it is looked at."""

    name: str
    readings: int
    warm_up: float
    last_seen: float
    open: list[str]
    incidents: int
    message: str  # of its most urgent or else its latest incident
    began: float | None
    ending: Reason | None
    spans: list[tuple[float, float | None, str]]
    modes: int
    detail: str | None = None


class Trial(Struct, frozen=True, order=True):
    sensitivity: float
    incidents: int
    chosen: bool = False


class Report(Struct, kw_only=True):
    """Every time in it is seconds since 1970 on the clock that the page shows."""

    kind: str
    title: str
    clock: Clock
    zone: str
    span: tuple[float, float]
    notes: list[str]
    warnings: list[str] = []
    sensitivities: list[Trial] = []
    devices: list[Row] = []
    total_devices: int = 0
    troubled: int = 0
    learning: int = 0
    incidents: int = 0
    readings: int = 0


def replay_page(title: str, replay: Replay, tracks: Tracks, notes: list[str]) -> str:
    engine, clock = replay.engine, replay.clock
    timeline = engine.timeline if clock == "dates" else Timeline("UTC")
    span = (replay.first_time, replay.last_time) if engine.readings else (0.0, 0.0)
    report = _report("replay", title, clock, timeline, span, notes)
    chosen = Trial(engine.settings.detect.sensitivity, replay.incident_counts.total(), chosen=True)
    report.sensitivities = sorted([chosen, *(Trial(*trial) for trial in replay.trial_counts.items())])
    states = [engine.state(name) for name in engine.devices]
    writer = _Writer(timeline, engine.detail, replay.incidents.values(), replay.incident_counts, tracks)
    return writer.page(report, states)


def node_page(node: NodeDetail, now: datetime, timezone: str) -> str:
    view = node.view
    timeline = Timeline(timezone)
    by_name = {detail.state.device: detail for detail in node.devices}
    incidents = [with_telling_trace(one) for one in node.incidents if one.opened.device in by_name]
    first = min((incident.opened.time for incident in incidents), default=now)
    notes = [f"{counted(count, 'message')} skipped: {why}" for why, count in view.status.skipped.items()]
    report = _report("node", view.node, "dates", timeline, (first.timestamp(), now.timestamp()), notes)
    report.warnings = list(view.status.problems)
    if view.status.state != "online":
        report.warnings.append("The daemon is not running. This is what it last saved.")
    counts = Counter(incident.opened.device for incident in incidents)
    writer = _Writer(timeline, by_name.__getitem__, incidents, counts, Tracks())
    return writer.page(report, [detail.state for detail in node.devices])


def _report(
    kind: str, title: str, clock: Clock, timeline: Timeline, span: tuple[float, float], notes: list[str]
) -> Report:
    zone = timeline.zone or " and ".join(dict.fromkeys(f"{timeline.stamp(t).astimezone():%Z}" for t in span))
    local = (timeline.local(span[0]), timeline.local(span[1]))
    return Report(kind=kind, title=title, clock=clock, zone=f"times in {zone}", span=local, notes=list(notes))


class _Writer:
    def __init__(
        self,
        timeline: Timeline,
        detail_of: Callable[[str], DeviceDetail],
        incidents: Iterable[Incident],
        counts: Mapping[str, int],
        tracks: Tracks,
    ) -> None:
        self._local = timeline.local
        self._detail_of = detail_of
        self._counts = counts
        self._tracks = tracks
        self._incidents: defaultdict[str, list[Incident]] = defaultdict(list)
        for incident in sorted(incidents, key=lambda i: (i.closed is None, i.opened.time), reverse=True):
            self._incidents[incident.opened.device].append(incident)

    def page(self, report: Report, states: list[DeviceState]) -> str:
        states = sorted(states, key=lambda state: _natural(state.device))
        states.sort(key=self._need, reverse=True)
        report.total_devices = len(states)
        report.troubled = sum(bool(state.open) for state in states)
        report.learning = sum(state.warm_up < 1 for state in states)
        report.readings = sum(state.readings for state in states)
        report.incidents = sum(self._counts.values())
        details = [self._detail_of(state.device) for state in states[:MAX_DEVICES]]
        report.devices = [self._row(detail, MAX_SPANS // len(details)) for detail in details]
        self._fill(report, details)
        return render(report.title, report, "readings.js", "devices.js")

    def _need(self, state: DeviceState) -> tuple[int, int]:
        urgency = max((URGENCY.get(event.kind, 0) for event in state.open), default=0)
        return urgency, self._counts.get(state.device, 0)

    def _fill(self, report: Report, details: list[DeviceDetail]) -> None:
        """Brief views take up to half of the page's room. They are then made whole while it lasts."""
        room = room_for_data() - len(pack(report))
        whole = 0
        for brief, keep_free in ((True, room // 2), (False, 0)):
            for row, detail in zip(report.devices, details, strict=True):
                packed = pack(self._view(detail, brief))
                growth = 1.02 * (len(packed) - len(row.detail or ""))  # it is packed once more
                if room - growth < keep_free:
                    break
                row.detail, room = packed, room - round(growth)
                whole += not brief
        if whole < report.total_devices:
            opened = sum(row.detail is not None for row in report.devices)
            report.notes.append(
                f"To stay small, this page lists {len(details):,} of {report.total_devices:,} devices, has "
                f"modes and incidents for the first {opened:,}, and charts for the first {whole:,}."
            )

    def _row(self, detail: DeviceDetail, most_spans: int) -> Row:
        state, incidents = detail.state, self._incidents[detail.state.device]
        opened = sorted(state.open, key=lambda event: -URGENCY.get(event.kind, 0))
        events = opened or [incident.opened for incident in incidents[:1]]
        return Row(
            name=state.device,
            readings=state.readings,
            warm_up=state.warm_up,
            last_seen=self._local(state.last_seen.timestamp()),
            open=list(dict.fromkeys(event.kind for event in opened)),
            incidents=self._counts.get(state.device, 0),
            message=events[0].message[:MAX_MESSAGE] if events else "",
            began=self._local(events[0].time.timestamp()) if events else None,
            ending=incidents[0].closed.reason if incidents and incidents[0].closed else None,
            spans=[(*self._span(incident), incident.opened.kind) for incident in incidents[:most_spans]],
            modes=len(detail.modes),
        )

    def _span(self, incident: Incident) -> tuple[float, float | None]:
        end = self._local(incident.closed.time.timestamp()) if incident.closed else None
        return self._local(incident.opened.time.timestamp()), end

    def _view(self, detail: DeviceDetail, brief: bool) -> dict[str, Any]:
        incidents = self._incidents[detail.state.device][: 10 if brief else MAX_INCIDENTS]
        view = {
            "features": detail.features,
            "latest": list(detail.state.values.items()),
            "outliers": detail.state.outliers,
            "modes": _short(detail.modes),
            "pictures": [] if brief else _short(detail.pictures),
            "incidents": [self._incident(incident, brief) for incident in incidents],
            "series": [],
        }
        if not brief and (track := self._tracks.finished(detail.state.device)):
            times = np.array([self._local(time) for time in track.rows[:, TIME].tolist()])
            score, *series = all_series(track, times, detail)
            blamed = Counter(blame.name for incident in incidents for blame in incident.opened.features[:1])
            series.sort(key=lambda line: -blamed[line.name])
            span = (
                float(times.min()),
                max(float(times.max()), self._local(detail.state.last_seen.timestamp())),
            )
            view |= {"series": series, "score": score, "span": span, "thinned": track.stride > 2}
        return view

    def _incident(self, incident: Incident, brief: bool) -> dict[str, Any]:
        start, end = self._span(incident)
        times = [round(self._local(time), 3) for time in incident.trace.times]
        traced = incident.trace.values if times and not brief else {}
        return {
            "kind": incident.opened.kind,
            "start": start,
            "end": end,
            "reason": incident.closed and incident.closed.reason,
            "message": incident.opened.message,
            "features": _short(incident.opened.features),
            "trace": [
                {"name": name, "times": times, "values": _short(values)} for name, values in traced.items()
            ],
        }


def _short(records: object) -> Any:
    """As plain data with seven digits a number, which halves its size."""
    decoder = msgspec.json.Decoder(float_hook=lambda text: float(f"{float(text):.7g}"))
    return decoder.decode(msgspec.json.encode(records))


def _natural(name: str) -> list[str]:
    """Sorts pump-2 before pump-10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]
