"""One device's open incidents, and the events that open and close them."""

from hashlib import blake2b

from msgspec import Struct, structs

from edgeclust.detect import wording
from edgeclust.records.events import Blame, Event, Kind, Reason, State
from edgeclust.timeline import Timeline


class Finding(Struct, frozen=True):
    """What is wrong. `feature` tells apart incidents of one kind that can be open together."""

    kind: Kind
    score: float
    message: str
    blames: tuple[Blame, ...] = ()
    provisional: bool = False
    feature: str = ""


class Opened(Struct, frozen=True, array_like=True):
    event: Event
    feature: str
    since: float


class Incidents:
    """An id comes from the device, its first reading's time and its count of readings.

    So a reading that is delivered again after a crash opens the same incident, not a second one.
    """

    __slots__ = ("born", "device", "held", "timeline")

    def __init__(self, device: str, timeline: Timeline) -> None:
        self.device = device
        self.timeline = timeline
        self.born = 0.0
        self.held: tuple[Opened, ...] = ()

    def find(self, kind: Kind, feature: str = "") -> Opened | None:
        return next((one for one in self.held if one.event.kind == kind and one.feature == feature), None)

    def alarming(self) -> bool:
        return any(one.event.kind != "silent" for one in self.held)

    def open(self, finding: Finding, time: float, readings: int) -> Event:
        event = self._event(finding, "open", time, readings)
        self.held += (Opened(event, finding.feature, time),)
        return event

    def notice(self, finding: Finding, time: float, readings: int) -> Event:
        return self._event(finding, "notice", time, readings)

    def close(self, opened: Opened, time: float, reason: Reason, peak: float) -> Event:
        self.held = tuple(one for one in self.held if one is not opened)
        duration = max(0.0, time - opened.since)
        return structs.replace(
            opened.event,
            state="closed",
            time=self.timeline.stamp(opened.since + duration),
            message=wording.closed(opened.event, reason, duration),
            reason=reason,
            peak=max(round(peak, 2), opened.event.score),
            duration=round(duration, 3),
        )

    def _event(self, finding: Finding, state: State, time: float, readings: int) -> Event:
        identity = repr((self.device, self.born, finding.kind, finding.feature, readings))
        return Event(
            id=blake2b(identity.encode(), digest_size=8).hexdigest(),
            device=self.device,
            kind=finding.kind,
            state=state,
            time=self.timeline.stamp(time),
            score=round(finding.score, 2),
            message=finding.message,
            features=finding.blames,
            provisional=finding.provisional,
        )
