"""Judges a reading by all of a device's features and models, and then lets them learn it."""

from cython.cimports.libc.math import fabs, isnan, log, sqrt
from msgspec import Struct

from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream
from edgeclust.constants import LARGEST
from edgeclust.detect.bands import SAVED_BYTES
from edgeclust.detect.course import SavedCourse
from edgeclust.detect.feature import Feature, SavedFeature
from edgeclust.detect.policy import Policy
from edgeclust.detect.rhythm import Rhythm, new_rhythm
from edgeclust.detect.sieve import SavedSieve
from edgeclust.detect.states import SavedStates, States, new_states
from edgeclust.detect.stillness import SavedStillness, Stillness
from edgeclust.detect.views import DAILY, RELATION
from edgeclust.records.saving import fill, snapshot
from edgeclust.timeline import Timeline

INF = float("inf")
NAN = float("nan")
HIGHEST_SCORE = 1e6
LEVEL_WEIGHT = 0.2
CROWDING = 0.15
FEATURE_BYTES = 2050


class SavedJudge(Struct, frozen=True):
    algorithm: str
    features: list[tuple[SavedFeature, SavedCourse, SavedStillness, SavedSieve]]
    stillness: SavedStillness
    bands: bytes
    states: tuple[bytes, SavedStates] | None
    rhythm: tuple[bytes, float, float] | None


class Judge:
    """Tell each feature its `place` among a reading's values, call `assess`, and read what it found."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.features: list[Feature] = []
        self.stillness = Stillness(2.3, 50.0)  # all features at once are far less often still than one
        self.states: States | None = None
        self.rhythm: Rhythm | None = None
        self.algorithm = "none"
        self.sensitivity = 1.0
        self.level = 0.0
        self.held = self.stuck = self.warm = False

    def configure(self, policy: Policy) -> None:
        """The models start afresh if their algorithm changes, or if they lose a feature."""
        kept = [feature for feature in self.features if policy.learns(feature.name)]
        if policy.algorithm != self.algorithm or len(kept) < len(self.features):
            self.features = kept
            self._change_models(policy.algorithm)
        self.sensitivity = policy.sensitivity
        self._share_sensitivity()

    def _share_sensitivity(self) -> None:
        """Each feature is another chance of a false alarm, so many features get wider margins."""
        shared = self.sensitivity / (1.0 + CROWDING * log(max(1, len(self.features))))
        for feature in self.features:
            if feature.sensitivity != shared:
                feature.sensitivity = shared
                feature.fit_margins()

    def _change_models(self, algorithm: str) -> None:
        self.algorithm = algorithm
        self.states = None if algorithm == "none" else new_states(algorithm == "dgstream")
        for feature in self.features:
            feature.bands.reset(RELATION)
            if self.states is not None:
                self.states.widen(feature)
        self._restart_rhythm()

    def _restart_rhythm(self) -> None:
        self.rhythm = new_rhythm(self.timeline) if self.algorithm in ("both", "dgstream") else None
        for feature in self.features:
            feature.usual = NAN
            feature.bands.reset(DAILY)
            if self.rhythm is not None:
                self.rhythm.widen()

    def accept(self, feature: Feature) -> None:
        """A feature's change has lasted, so the device's days are no longer what they were."""
        feature.accept()
        self._restart_rhythm()

    def add(self, name: str) -> Feature:
        feature = Feature(name)
        self.features.append(feature)
        self._share_sensitivity()
        if self.states is not None:
            self.states.widen(feature)
        if self.rhythm is not None:
            self.rhythm.widen()
        return feature

    def assess(self, time: float, values: list[float]) -> float:
        """The reading's score: its distance from the mean in deviations, plus how far it is past records."""
        features, states = self.features, self.states
        if self.rhythm is not None:
            self.rhythm.follow(features, time)
        self._look(time, values)
        if states is not None:
            states.locate(features)
        judged = squares = self.level = 0.0
        self.held = False
        for column in range(len(features)):
            feature = features[column]
            if not isnan(feature.value):
                square = feature.rate(NAN if states is None else states.expected(column))
                if not isnan(square):
                    judged += 1
                    squares += square
                    self.level = max(self.level, feature.level)
                if feature.conclude():
                    self._after_block(column, feature)
            self.held = self.held or feature.held
        self.warm = self.warm or judged > 0
        if states is not None:
            states.learn(features, time, self.warm, self.held)
        if judged == 0:
            return 0.0
        return min(sqrt(squares / judged) + LEVEL_WEIGHT * min(self.level, 1.0), HIGHEST_SCORE)

    def _after_block(self, column: int, feature: Feature) -> None:
        if self.states is not None:
            self.states.rescale(column, feature)
        if column == 0:
            self.stillness.fade()

    def _look(self, time: float, values: list[float]) -> None:
        present = 0
        moved = self.stuck = False
        for feature in self.features:
            feature.value = value = NAN
            if 0 <= feature.place < len(values):
                value = values[feature.place]
            if fabs(value) < INF:
                feature.look(min(max(value, -LARGEST), LARGEST), time)
                present += 1
                moved = moved or feature.course.step > 0
            self.stuck = self.stuck or feature.stillness.stuck
        if moved:
            self.stillness.move(time)
        elif present > 1:
            self.stillness.stay()
            if self.stillness.is_too_long():
                self._freeze(time)

    def _freeze(self, time: float) -> None:
        """All features stand still together. Those that should not are stuck."""
        for feature in self.features:
            if feature.course.heard == time and feature.should_move(time):
                feature.stillness.stuck = self.stillness.stuck = self.stuck = True

    def footprint(self) -> int:
        size = FEATURE_BYTES * len(self.features)
        if self.states is not None:
            size += self.states.model.footprint()
        if self.rhythm is not None:
            size += self.rhythm.grid.footprint()
        return size

    def save(self) -> SavedJudge:
        states, rhythm = self.states, self.rhythm
        features = [
            (
                snapshot(one, SavedFeature),
                snapshot(one.course, SavedCourse),
                snapshot(one.stillness, SavedStillness),
                snapshot(one.sieve, SavedSieve),
            )
            for one in self.features
        ]
        return SavedJudge(
            self.algorithm,
            features,
            snapshot(self.stillness, SavedStillness),
            b"".join([feature.bands.save() for feature in self.features]),
            None if states is None else (states.model.save(), snapshot(states, SavedStates)),
            None if rhythm is None else (rhythm.grid.save(), rhythm.slot, rhythm.hour),
        )

    def load(self, saved: SavedJudge) -> None:
        """Raises ValueError if the parts do not fit, which compiled loops would not notice."""
        self.algorithm = saved.algorithm
        width = len(saved.features)
        if len(saved.bands) != width * SAVED_BYTES:
            raise ValueError("its bands do not fit its features")
        for column, (kept, course, stillness, sieve) in enumerate(saved.features):
            feature = Feature(kept.name)
            feature.bands.load(saved.bands[column * SAVED_BYTES : (column + 1) * SAVED_BYTES])
            fill(feature, kept)
            fill(feature.course, course)
            fill(feature.stillness, stillness)
            fill(feature.sieve, sieve)
            self.features.append(feature)
            self.warm = self.warm or feature.is_warm()
        fill(self.stillness, saved.stillness)
        if saved.states is not None:
            kind = DGStream if saved.algorithm == "dgstream" else SNCStream
            self.states = States(kind.restore(saved.states[0]))
            fill(self.states, saved.states[1])
            if self.states.model.nodes.dimensions != width:
                raise ValueError("its joint states do not fit its features")
        if saved.rhythm is not None:
            self.rhythm = Rhythm(DGStream.restore(saved.rhythm[0]), self.timeline)
            self.rhythm.slot, self.rhythm.hour = saved.rhythm[1:]
            if self.rhythm.grid.nodes.dimensions != width + 1:
                raise ValueError("its daily grid does not fit its features")
            self.rhythm.expect(self.features)
