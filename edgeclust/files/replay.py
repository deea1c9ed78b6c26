"""Runs the engine over a table or a capture, on the file's own clock."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, repeat
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from edgeclust.detect.detector import Detector
from edgeclust.engine.engine import Engine
from edgeclust.files.capture import read_capture
from edgeclust.files.notes import listed
from edgeclust.files.ordering import in_time_order, needs_sorting
from edgeclust.files.source import Source
from edgeclust.files.table import Rows, Table
from edgeclust.files.time_column import UNIX_TIMES, Clock
from edgeclust.ingest.fields import RATE_SUFFIX
from edgeclust.ingest.limits import MAX_FEATURES
from edgeclust.ingest.rows import RowRules
from edgeclust.records.events import Event, Incident, Trace
from edgeclust.records.messages import Reading
from edgeclust.settings.schema import Settings

LEAST_BUDGET_MB = 256  # a file is not judged by the memory of the box that its settings are for
MAX_INCIDENTS = 5000  # kept to be shown; all are counted
TRACED_FEATURES = 3
BATCH = 256  # messages
LEFT_OUT = "left out by the [ingest] settings"

Scored = tuple[Reading, float, bool]  # with its score, and whether its device is in alarm


class Step(NamedTuple):
    """What one batch gave. If its rows were taken out of the file's order, `places` tells where from."""

    events: list[Event]
    scored: list[Scored]
    places: list[int] | None = None


class Replay:
    """`sensitivities` are run beside the real one, only to count their incidents."""

    def __init__(
        self, settings: Settings, *, scored: bool = False, sensitivities: Iterable[float] = ()
    ) -> None:
        budget = max(LEAST_BUDGET_MB, settings.limits.memory_mb) << 20
        self.engine = Engine(settings, budget)
        self.incidents: dict[str, Incident] = {}
        self.incident_counts: Counter[str] = Counter()  # by device
        self.notices: Counter[str] = Counter()  # by kind
        self.trial_counts = dict.fromkeys(sensitivities, 0)
        self.first_time, self.last_time = inf, -inf
        self.clock: Clock = "dates"
        self._trials = {
            sensitivity: Engine(
                replace(settings, detect=replace(settings.detect, sensitivity=sensitivity)), budget
            )
            for sensitivity in self.trial_counts
        }
        self._engines = [self.engine, *self._trials.values()]
        self._scored: list[Scored] = []
        if scored:
            self.engine.watcher = self._watch

    def play_capture(self, source: Source) -> Iterator[Step]:
        messages = read_capture(source)
        while batch := list(islice(messages, BATCH)):
            self._cover(batch[0].time, batch[-1].time)
            yield self._step([engine.handle(batch) for engine in self._engines])
        yield self._finish()
        self.clock = "dates" if self.last_time > UNIX_TIMES[0] else "seconds"

    def play_table(self, table: Table) -> Iterator[Step]:
        self.clock, zone = table.clock, self.engine.timeline.zone
        chunks: Iterable[tuple[list[int] | None, Rows]]
        if table.time and needs_sorting(table.rows(zone), table.device_place is not None):
            table.notes.add("the rows were sorted by time")
            chunks = in_time_order(table.rows(zone))
        else:
            chunks = zip(repeat(None), table.rows(zone))
        rules, names_of = RowRules(self.engine.settings.ingest), lru_cache(1 << 14)(table.names_of)
        for places, (times, devices, values) in chunks:
            self._cover(times.min(), times.max())
            rows = list(map(rules.reading, devices, times.tolist(), map(names_of, devices), values.tolist()))
            kept = [row for row in rows if row.names and not rules.excludes(row.device)]
            step = self._step([engine.handle_readings(kept) for engine in self._engines], places)
            if len(kept) < len(rows):
                self.engine.skipped[LEFT_OUT] += len(rows) - len(kept)
                step = (
                    step._replace(scored=_with_unscored(rows, step.scored)) if self.engine.watcher else step
                )
            yield step
        yield self._finish()
        read = {name.removesuffix(RATE_SUFFIX) for name in self.features()}
        if not table.is_history and (ignored := [name for name in table.names if name not in read]):
            table.notes.add(f"{LEFT_OUT} (ingest.keep takes them in): {listed(ignored)}")
        if len(table.names) > MAX_FEATURES:
            table.notes.add(f"only the first {MAX_FEATURES} of {len(table.names):,} columns were learned")

    def features(self) -> list[str]:
        """Those of each device's last reading."""
        return list(dict.fromkeys(name for device in self.engine.devices.values() for name in device.names))

    def notes(self) -> Iterator[str]:
        """What the engine passed over, and why."""
        for reason, count in self.engine.skipped.most_common():
            yield f"{count:,} skipped: {reason}"
        for what, count in self.engine.roster.shed.items():
            yield f"for want of memory, {what}: {count:,}; raise limits.memory_mb"
        for device, error in self.engine.faults:
            yield f"the model of {device} failed: {error!r}"

    def _watch(self, reading: Reading, score: float, detector: Detector | None) -> None:
        self._scored.append((reading, score, detector is not None and detector.alarm))

    def _cover(self, first: float, last: float) -> None:
        self.first_time, self.last_time = min(self.first_time, float(first)), max(self.last_time, float(last))

    def _step(self, events: list[list[Event]], places: list[int] | None = None) -> Step:
        self.notices.update(event.kind for event in events[0] if event.state == "notice")
        for incident in self.engine.take_history():
            self.incident_counts[incident.opened.device] += incident.closed is None
            self._keep(incident)
        for sensitivity, engine in self._trials.items():
            self.trial_counts[sensitivity] += sum(found.closed is None for found in engine.take_history())
        for engine in self._engines:
            engine.take_forgotten()
        scored, self._scored = self._scored, []
        return Step(events[0], scored, places)

    def _finish(self) -> Step:
        step = self._step([engine.finish() for engine in self._engines])
        for incident in self.engine.open_incidents():  # with their readings up to the end
            self._keep(incident)
        return step

    def _keep(self, incident: Incident) -> None:
        self.incidents[incident.opened.id] = with_telling_trace(incident)
        if len(self.incidents) > MAX_INCIDENTS:
            del self.incidents[next(iter(self.incidents))]


def _with_unscored(rows: list[Reading], scored: list[Scored]) -> list[Scored]:
    known = {id(item[0]): item for item in scored}
    return [known.get(id(row), (row, 0.0, False)) for row in rows]


def with_telling_trace(incident: Incident) -> Incident:
    """Keeps the readings of only the features that are most to blame."""
    values = incident.trace.values
    blamed = [blame.name for blame in incident.opened.features if blame.name in values] or values
    kept = {name: values[name] for name in islice(blamed, TRACED_FEATURES)}
    return replace(incident, trace=Trace(incident.trace.times, kept))
