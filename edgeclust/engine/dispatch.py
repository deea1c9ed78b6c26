"""Decides which of the detectors' events go out, and keeps each incident's readings for history."""

from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from edgeclust.engine.device import Device, OpenIncident
from edgeclust.engine.recorder import Recording
from edgeclust.engine.storm import Storm
from edgeclust.records.events import Event, Incident
from edgeclust.timeline import Timeline

MAX_HISTORY = 4096  # entries that the caller has not taken yet


class Dispatch:
    """A close goes out only if its opening did. An opening held by a mute goes out if it outlasts it."""

    def __init__(self, node: str, timeline: Timeline) -> None:
        self.node = node
        self.storm = Storm(timeline)
        self.sequence = 0
        self.outgoing: list[Event] = []
        self._timeline = timeline
        self._history: deque[tuple[Event, Event | None, Recording]] = deque(maxlen=MAX_HISTORY)

    def route(self, device: Device, event: Event, now: float) -> None:
        event = replace(event, node=self.node)
        if event.state == "open":
            self._open(device, event, now)
        elif event.state == "closed":
            self._close(device, event)
        elif device.muted_until <= now:
            self._send(event)

    def end_mute(self, device: Device, now: float) -> None:
        for incident in list(device.open.values()):
            if incident.fate == "muted":
                self._open(device, incident.event, now)

    def advance(self, now: float) -> None:
        if self.storm.gathering and self.storm.due() <= now:
            self._send(self.storm.notice())

    def take_history(self) -> Iterator[Incident]:
        while self._history:
            opened, closed, recording = self._history.popleft()
            yield Incident(opened, closed, recording.trace(self._timeline.skew))

    def _open(self, device: Device, event: Event, now: float) -> None:
        device.recorder.hold(device.last_seen, device.score, device.names, list(device.values))
        if device.muted_until > now:
            device.open[event.id] = OpenIncident(event, "muted")
            return
        if self.storm.folds(event, now):
            device.open[event.id] = OpenIncident(event, "folded")
            self.advance(now)
        else:
            event = self._send(event)
            device.open[event.id] = OpenIncident(event, "sent")
        self._history.append((event, None, device.recorder.recording()))

    def _close(self, device: Device, event: Event) -> None:
        incident = device.open.pop(event.id, None)
        if incident and incident.fate != "muted":
            closed = self._send(event) if incident.fate == "sent" else event
            self._history.append((incident.event, closed, device.recorder.recording()))
        if not device.open:
            device.recorder.release()

    def _send(self, event: Event) -> Event:
        self.sequence += 1
        self.outgoing.append(replace(event, node=self.node, sequence=self.sequence))
        return self.outgoing[-1]
