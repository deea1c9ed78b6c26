"""One device's detector: readings in, scores and events out."""

import zlib

from cython.cimports.libc.math import fabs, isnan
from msgspec import DecodeError, Struct, msgpack

from edgeclust.constants import DAY, LARGEST, WEEK
from edgeclust.detect import explain, teaching, wording
from edgeclust.detect.bounds import Bound, SavedBound
from edgeclust.detect.feature import Feature
from edgeclust.detect.incidents import Finding, Incidents, Opened
from edgeclust.detect.judge import Judge, SavedJudge
from edgeclust.detect.policy import Policy
from edgeclust.detect.silence import SavedSilence, Silence
from edgeclust.records.events import Blame, Event, Incident, Kind, Reason
from edgeclust.records.saving import fill, snapshot
from edgeclust.records.summaries import Mode
from edgeclust.records.views import Picture
from edgeclust.timeline import Timeline

INF = float("inf")
LEAST_PATIENCE = 600.0
MAX_FEATURES = 250
GONE_AFTER = 50  # readings without a feature
STRAY_LEVEL = 0.5
NOTICE_INTERVAL = 60.0
SMALLEST_MODE = 0.005
OWN_BYTES = 1200


class SavedDetector(Struct, frozen=True):
    judge: SavedJudge
    silence: SavedSilence
    bounds: list[SavedBound]
    incidents: tuple[Opened, ...]
    born: float
    readings: int
    outliers: int
    noticed_at: float
    peak: float
    outcome: Reason


ENCODER = msgpack.Encoder()
DECODER = msgpack.Decoder(SavedDetector)


class Detector:
    """`alarm` is true while any incident but silence is open. At `silent_at`, call `mark_silent`."""

    def __init__(
        self, device: str, policy: Policy, timeline: Timeline, saved: SavedDetector | None = None
    ) -> None:
        self.incidents = Incidents(device, timeline)
        self.silence = Silence()
        self.judge = Judge(timeline)
        self.bounds: tuple[Bound, ...] = ()
        self.readings = self.outliers = 0
        self.alarm = self.warm = self.anomalous = self.stuck = False
        self.peak = 0.0
        self.noticed_at = -INF
        self.outcome: Reason = "recovered"
        if saved is not None:
            self._load(saved)
        self.configure(policy)

    def configure(self, policy: Policy) -> None:
        """Incidents that the new settings no longer watch for close at the next reading."""
        self.policy = policy
        self.accept_after = policy.accept_after
        self.layout: tuple[str, ...] | None = None
        self.judge.configure(policy)
        self.known = {feature.name: feature for feature in self.judge.features}
        bounds = {bound.name: bound for bound in self.bounds}
        for name, limit in policy.limits:
            bounds.setdefault(name, Bound(name)).set(limit)
        self.bounds = tuple([bounds[name] for name, _ in policy.limits])
        self.silence.fix(policy.silent_after)
        self.silent_at = self.silence.due
        self.footprint = OWN_BYTES + self.judge.footprint()

    # The path of a reading

    def observe(
        self, time: float, arrived: float, names: tuple[str, ...], values: list[float], out: list[Event]
    ) -> float:
        """Scores a reading, learns it, and appends its events to `out`. NaN and infinity are missing."""
        judge = self.judge
        if not self.readings:
            self.incidents.born = time
        self.readings += 1
        if self.silence.silent:
            self._close("silent", arrived, "recovered", out)
        self.silence.hear(arrived)
        self.silent_at = self.silence.due
        if names is not self.layout:
            self._lay_out(names, time, out)
        score = judge.assess(time, values)
        self.warm = judge.warm
        if self.bounds:
            self._check_limits(values, score, time, out)
        if judge.held or self.anomalous:
            self._follow_anomaly(score, time, out)
        elif judge.level >= STRAY_LEVEL:
            self._stray(score, time, out)
        if judge.stuck or self.stuck:
            self._follow_stuck(time, out)
        return score

    def _lay_out(self, names: tuple[str, ...], time: float, out: list[Event]) -> None:
        if self.layout is None:
            self._drop_unwatched(time, out)
        if names != self.layout:
            self._place_features(names)
            for bound in self.bounds:
                bound.place = names.index(bound.name) if bound.name in names else -1
        self.layout = names

    def _place_features(self, names: tuple[str, ...]) -> None:
        for feature in self.judge.features:
            feature.place = -1
        for place in range(len(names)):
            name = names[place]
            if name not in self.known:
                if len(self.known) >= MAX_FEATURES or not self.policy.learns(name):
                    continue
                self.known[name] = self.judge.add(name)
                self.footprint = OWN_BYTES + self.judge.footprint()
            feature = self.known[name]
            feature.place = place

    def _drop_unwatched(self, time: float, out: list[Event]) -> None:
        features = self.judge.features
        watched = [("limit", bound.name) for bound in self.bounds if bound.broken] + [("silent", "")]
        watched += [("anomaly", "") for feature in features if feature.held]
        watched += [("stuck", "") for feature in features if feature.stillness.stuck]
        for opened in self.incidents.held:
            if (opened.event.kind, opened.feature) not in watched:
                self._close(opened.event.kind, time, "forgotten", out, opened.feature)

    def _check_limits(self, values: list[float], score: float, time: float, out: list[Event]) -> None:
        for bound in self.bounds:
            if not 0 <= bound.place < len(values) or isnan(values[bound.place]):
                continue
            value = min(max(values[bound.place], -LARGEST), LARGEST)
            if not bound.changes(value, score, time):
                continue
            if bound.broken:
                blamed = Blame(bound.name, value, (bound.limit.min, bound.limit.max))
                finding = Finding("limit", score, wording.beyond_limit(blamed), (blamed,), False, bound.name)
                self._open(finding, time, out)
            else:
                self._close("limit", time, "recovered", out, bound.name)

    def _follow_anomaly(self, score: float, time: float, out: list[Event]) -> None:
        if not self.anomalous:
            self.peak, self.outcome = score, "recovered"
            message, blames = explain.unusual(self.judge, 1.0)
            self._open(Finding("anomaly", score, message, blames, self._is_young(time)), time, out)
        self.peak = max(self.peak, score)
        held = False
        for feature in self.judge.features:
            if feature.held and isnan(feature.value):
                self._miss(feature, time)
            elif feature.held:
                feature.absences = 0.0
                if feature.calm == 0 and feature.held_for() >= self._patience(time - feature.held_for()):
                    self._give_in(feature, time, out)
            held = held or feature.held
        if not held:
            self._close("anomaly", time, self.outcome, out)

    def _miss(self, feature: Feature, time: float) -> None:
        """A held feature that has gone from the readings cannot recover, and is let go."""
        feature.absences += 1
        waited, usual = time - feature.course.heard, feature.course.usual_gap
        if feature.absences > GONE_AFTER and waited > max(5 * usual, self._patience(feature.course.heard)):
            feature.abandon()
            self.outcome = "accepted" if self.outcome == "accepted" else "forgotten"

    def _give_in(self, feature: Feature, time: float, out: list[Event]) -> None:
        """A change has lasted, and is the new normal."""
        self.judge.accept(feature)
        if self.outcome != "accepted":
            blames = (Blame(feature.name, feature.value, (None, None)),)
            finding = Finding("new_mode", self.peak, wording.new_normal(blames), blames)
            out.append(self.incidents.notice(finding, time, self.readings))
        self.outcome = "accepted"

    def _patience(self, since: float) -> float:
        """How long a change that began then must last to be accepted."""
        full = self.accept_after
        return min(full, max(LEAST_PATIENCE, full * (since - self.incidents.born) / WEEK))

    def _stray(self, score: float, time: float, out: list[Event]) -> None:
        self.outliers += 1
        if self.policy.outliers and fabs(time - self.noticed_at) >= NOTICE_INTERVAL:
            self.noticed_at = time
            message, blames = explain.unusual(self.judge, STRAY_LEVEL)
            finding = Finding("outlier", score, message, blames, self._is_young(time))
            out.append(self.incidents.notice(finding, time, self.readings))

    def _follow_stuck(self, time: float, out: list[Event]) -> None:
        opened = self.incidents.find("stuck")
        if opened is None:
            message, blames = explain.stuck(self.judge, time)
            self._open(Finding("stuck", 1.0, message, blames, self._is_young(time)), time, out)
        elif not self.judge.stuck:
            self._close("stuck", time, "recovered", out)
        elif time - opened.since >= self._patience(opened.since):
            teaching.accept_stillness(self.judge)
            self._close("stuck", time, "accepted", out)

    def _is_young(self, time: float) -> bool:
        return bool(time - self.incidents.born < DAY)

    def _open(self, finding: Finding, time: float, out: list[Event]) -> None:
        out.append(self.incidents.open(finding, time, self.readings))
        self._note_incidents()

    def _close(self, kind: Kind, time: float, reason: Reason, out: list[Event], feature: str = "") -> None:
        opened = self.incidents.find(kind, feature)
        if opened is not None:
            peaks = (
                [self.peak] if kind == "anomaly" else [one.peak for one in self.bounds if one.name == feature]
            )
            out.append(self.incidents.close(opened, time, reason, max(peaks, default=0.0)))
            self._note_incidents()

    def _note_incidents(self) -> None:
        self.anomalous = self.incidents.find("anomaly") is not None
        self.stuck = self.incidents.find("stuck") is not None
        self.alarm = self.incidents.alarming()

    # Silence

    def mark_silent(self, out: list[Event]) -> None:
        if self.silent_at < INF:
            message = wording.silent(self.silence.allowance(), self.silence.longest)
            finding = Finding("silent", 1.0, message, (), self._is_young(self.silent_at))
            self._open(finding, self.silent_at, out)
            self.silence.fall_silent()
            self.silent_at = self.silence.due

    def resume(self, now: float) -> None:
        """We can hear again, after an outage that was not the device's."""
        self.silence.resume(now)
        self.silent_at = self.silence.due

    # Requests

    def accept(self, incident: Incident, now: float, out: list[Event]) -> None:
        """What an incident saw was normal. It may be open, or long closed."""
        event = incident.opened
        opened = self.incidents.find(event.kind)
        is_open = opened is not None and opened.event.id == event.id
        if event.kind == "anomaly":
            teaching.accept_anomaly(self.judge, incident, is_open)
        elif event.kind == "stuck" and (is_open or not self.stuck):
            teaching.accept_stillness(self.judge)
        elif event.kind == "silent":
            lasted = incident.closed.duration if incident.closed else now - self.silence.heard
            self.silence.allow(lasted or 0.0)
            self.silent_at = self.silence.due
        if is_open:
            self._close(event.kind, now, "accepted", out)

    def close_all(self, now: float, reason: Reason, out: list[Event]) -> None:
        for opened in self.incidents.held:
            self._close(opened.event.kind, now, reason, out, opened.feature)

    def slim(self) -> None:
        """Gives back memory, for coarser joint states."""
        if self.judge.states is not None:
            self.judge.states.slim()
        self.footprint = OWN_BYTES + self.judge.footprint()

    # What was learned

    def warm_up(self) -> float:
        return max([feature.warm_up() for feature in self.judge.features], default=0.0)

    def features(self) -> tuple[str, ...]:
        return tuple([feature.name for feature in self.judge.features])

    def modes(self) -> tuple[Mode, ...]:
        """Leaves out the slight ones, which are the moments between modes."""
        found = () if self.judge.states is None else self.judge.states.model.clusters()
        return tuple([mode for mode in found if mode.weight >= SMALLEST_MODE])

    def mode(self) -> int:
        """The id of the mode that the last reading was in, or -1."""
        if self.judge.states is None or self.anomalous:
            return -1
        known = [mode.id for mode in self.modes()]
        mode = self.judge.states.model.predict_one([feature.course.last for feature in self.judge.features])
        return mode if mode in known else -1

    def pictures(self) -> tuple[Picture, ...]:
        """The joint states, then each feature by time of day."""
        states, rhythm, names = self.judge.states, self.judge.rhythm, self.features()
        joint = [] if states is None else [states.model.picture(names)]
        return tuple(joint + ([] if rhythm is None else rhythm.pictures(names)))

    # Saving

    def save(self) -> bytes:
        saved = SavedDetector(
            self.judge.save(),
            snapshot(self.silence, SavedSilence),
            [snapshot(bound, SavedBound) for bound in self.bounds],
            self.incidents.held,
            self.incidents.born,
            self.readings,
            self.outliers,
            self.noticed_at,
            self.peak,
            self.outcome,
        )
        return zlib.compress(ENCODER.encode(saved), 1)

    def _load(self, saved: SavedDetector) -> None:
        self.judge.load(saved.judge)
        fill(self.silence, saved.silence)
        self.bounds = tuple([Bound(kept.name) for kept in saved.bounds])
        for bound, kept in zip(self.bounds, saved.bounds, strict=True):
            fill(bound, kept)
        self.incidents.held = saved.incidents
        self.incidents.born = saved.born
        self.readings, self.outliers, self.noticed_at = saved.readings, saved.outliers, saved.noticed_at
        self.peak, self.outcome, self.warm = saved.peak, saved.outcome, self.judge.warm
        self._note_incidents()


def restore(device: str, policy: Policy, timeline: Timeline, data: bytes) -> Detector:
    """Raises ValueError if the data is damaged."""
    try:
        saved = DECODER.decode(zlib.decompress(data))
    except (DecodeError, zlib.error) as error:
        raise ValueError(f"not a saved detector: {error}") from None
    return Detector(device, policy, timeline, saved)
