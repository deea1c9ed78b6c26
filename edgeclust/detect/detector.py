"""One device's detector: readings in, scores and events out."""

import msgspec
from cython.cimports.libc.math import fabs

from edgeclust.detect import wording
from edgeclust.detect.bounds import Bound
from edgeclust.detect.incidents import Finding, Incidents, Opened
from edgeclust.detect.judge import Judge
from edgeclust.detect.policy import Policy
from edgeclust.detect.silence import SavedSilence, Silence
from edgeclust.records.events import Blame, Event, Incident, Reason
from edgeclust.records.summaries import Mode
from edgeclust.records.views import Picture
from edgeclust.timeline import Timeline

WARM_UP = 200


class Detector:
    def __init__(self, device: str, policy: Policy, timeline: Timeline) -> None:
        self.incidents = Incidents(device, timeline)
        self.silence = Silence()
        self.judge = Judge(policy.algorithm)
        self.names: tuple[str, ...] = ()
        self.readings = self.outliers = self.calm = self.lasted = 0
        self.alarm = self.warm = self.anomalous = False
        self.peak = 0.0
        self.footprint = 8000
        self.bounds: tuple[Bound, ...] = ()
        self.configure(policy)

    def configure(self, policy: Policy) -> None:
        self.policy = policy
        self.sensitivity = policy.sensitivity
        self.layout: tuple[str, ...] | None = None
        self.bounds = tuple([Bound(name, limit) for name, limit in policy.limits])
        self.silence.fix(policy.silent_after)
        self.silent_at = self.silence.due

    def observe(self, time: float, arrived: float, names: tuple[str, ...], values: list[float], out: list[Event]) -> float:
        if not self.readings:
            self.incidents.born = time
        self.readings += 1
        self.warm = self.readings >= WARM_UP
        if self.silence.silent:
            self._close("silent", "", arrived, "recovered", out)
        self.silence.hear(arrived)
        self.silent_at = self.silence.due
        if names is not self.layout:
            self._lay_out(names)
        for place in range(min(len(values), len(self.columns))):
            value = values[place]
            if self.columns[place] != 255 and fabs(value) < 1e100:
                self.judge.put(self.columns[place], value)
        score = self.judge.assess()
        for bound in self.bounds:
            if bound.name in names:
                value = values[names.index(bound.name)]
                if value == value and bound.changes(value, time):
                    if bound.broken:
                        blamed = Blame(bound.name, value, (bound.limit.min, bound.limit.max))
                        finding = Finding("limit", score, wording.beyond_limit(blamed), (blamed,), False, bound.name)
                        out.append(self.incidents.open(finding, time, self.readings))
                        self.alarm = True
                    else:
                        self._close("limit", bound.name, time, "recovered", out)
        level = score * self.sensitivity
        if self.anomalous:
            self.lasted += 1
            self.peak = max(self.peak, score)
            self.calm = self.calm + 1 if level < 4 else 0
            if self.calm >= 10:
                self._close("anomaly", "", time, "recovered", out)
            elif self.lasted > 400 and self.calm == 9:
                self._close("anomaly", "", time, "accepted", out)
        elif level >= 6:
            finding = self.judge.explain(self.names, score, time - self.incidents.born < 86400)
            out.append(self.incidents.open(finding, time, self.readings))
            self.anomalous = self.alarm = True
            self.calm = self.lasted = 0
            self.peak = score
        elif level >= 4:
            self.outliers += 1
        self.judge.finish(not self.anomalous or self.lasted > 400)
        return score

    def _lay_out(self, names: tuple[str, ...]) -> None:
        for name in names:
            if name not in self.names and len(self.names) < 128 and self.policy.learns(name):
                self.names += (name,)
                self.judge.widen()
        self.footprint = 3000 + self.judge.joint.footprint()
        self.columns = bytes([self.names.index(name) if name in self.names else 255 for name in names])
        self.layout = names

    def _close(self, kind, feature, time, reason, out) -> None:  # type: ignore[no-untyped-def]
        opened = self.incidents.find(kind, feature)
        if opened:
            out.append(self.incidents.close(opened, time, reason, self.peak if kind == "anomaly" else 0.0))
        self.anomalous = self.incidents.find("anomaly") is not None
        self.alarm = self.incidents.alarming()

    def mark_silent(self, out: list[Event]) -> None:
        if self.silent_at < float("inf"):
            message = wording.silent(self.silence.allowance(), self.silence.longest)
            out.append(self.incidents.open(Finding("silent", 1.0, message), self.silent_at, self.readings))
            self.silence.fall_silent()
            self.silent_at = self.silence.due

    def resume(self, now: float) -> None:
        self.silence.resume(now)
        self.silent_at = self.silence.due

    def open_events(self) -> tuple[Event, ...]:
        return tuple([opened.event for opened in self.incidents.held])

    def warm_up(self) -> float:
        return min(1.0, float(self.readings) / WARM_UP)

    def mode(self) -> int:
        return -1

    def features(self) -> tuple[str, ...]:
        return self.names

    def modes(self) -> tuple[Mode, ...]:
        return self.judge.joint.clusters()

    def pictures(self) -> tuple[Picture, ...]:
        return (self.judge.joint.picture(self.names),)

    def close_all(self, now: float, reason: Reason, out: list[Event]) -> None:
        for opened in self.incidents.held:
            self._close(opened.event.kind, opened.feature, now, reason, out)

    def accept(self, incident: Incident, now: float, out: list[Event]) -> None:
        for opened in self.incidents.held:
            if opened.event.id == incident.opened.id:
                self._close(opened.event.kind, opened.feature, now, "accepted", out)

    def slim(self) -> None:
        self.judge.joint.shrink(16)
        self.footprint = 3000 + self.judge.joint.footprint()

    def save(self) -> bytes:
        counts = self.readings, self.outliers, self.calm, self.lasted, self.peak, self.incidents.born
        parts = self.judge.algorithm, self.judge.save(), self.silence.save(), self.incidents.held
        return msgspec.msgpack.encode((self.names, counts, *parts))

    def _load(self, data: bytes) -> None:
        names, counts, algorithm, judge, silence, held = msgspec.msgpack.decode(data)
        self.names = tuple(names)
        self.readings, self.outliers, self.calm, self.lasted, self.peak, self.incidents.born = counts
        self.judge = Judge(algorithm)
        self.judge.load(tuple(judge))
        self.silence.load(SavedSilence(*silence))
        self.silent_at = self.silence.due
        self.incidents.held = msgspec.convert(held, tuple[Opened, ...])
        self.anomalous = self.incidents.find("anomaly") is not None
        self.alarm = self.incidents.alarming()
        self.warm = self.readings >= WARM_UP


def restore(device: str, policy: Policy, timeline: Timeline, data: bytes) -> Detector:
    detector = Detector(device, policy, timeline)
    detector._load(data)
    return detector
