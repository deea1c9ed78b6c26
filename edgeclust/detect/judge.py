"""Judges a reading by all of a device's features and models, and then lets them learn it."""

from cython.cimports.libc.math import isnan, sqrt
from msgspec import Struct

from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream
from edgeclust.detect.bands import Bands
from edgeclust.detect.feature import Feature, SavedFeature
from edgeclust.detect.rhythm import Rhythm, new_rhythm
from edgeclust.detect.saving import fill, snapshot
from edgeclust.detect.states import States, new_states
from edgeclust.detect.stillness import SavedStillness, Stillness
from edgeclust.detect.views import DAILY, RELATION, VIEWS
from edgeclust.timeline import Timeline

INF = float("inf")
NAN = float("nan")
HIGHEST_SCORE = 1e6
LEVEL_WEIGHT = 0.5
FEATURE_BYTES = 450


class SavedJudge(Struct, frozen=True):
    algorithm: str
    features: list[SavedFeature]
    stillness: list[SavedStillness]
    joint_stillness: SavedStillness
    bands: bytes
    readings: float
    states: tuple[bytes, float] | None
    rhythm: tuple[bytes, float, float] | None


class Judge:
    """Give each feature its `value`, call `assess`, read what it found, and call `clear`."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.features: list[Feature] = []
        self.bands = Bands()
        self.stillness = Stillness(2.3, 50.0)  # all features at once are far less often still than one
        self.states: States | None = None
        self.rhythm: Rhythm | None = None
        self.algorithm = "none"
        self.sensitivity = 1.0
        self.readings = self.level = 0.0
        self.held = self.stuck = self.warm = False

    def configure(self, algorithm: str, sensitivity: float) -> None:
        if algorithm != self.algorithm:
            self._change_models(algorithm)
        self.sensitivity = sensitivity
        for feature in self.features:
            feature.sensitivity = sensitivity
            feature.fit_margins()

    def _change_models(self, algorithm: str) -> None:
        self.algorithm = algorithm
        self.states = None if algorithm == "none" else new_states(algorithm == "dgstream")
        self.rhythm = new_rhythm(self.timeline) if algorithm in ("both", "dgstream") else None
        for column, feature in enumerate(self.features):
            self._add_axis(column, feature)
            feature.usual = NAN
            self.bands.reset(feature.first + RELATION)
            self.bands.reset(feature.first + DAILY)

    def add(self, name: str) -> None:
        feature = Feature(name, self.bands, len(self.features))
        feature.sensitivity = self.sensitivity
        self.bands.add(len(VIEWS))
        self._add_axis(len(self.features), feature)
        self.features.append(feature)

    def _add_axis(self, column: int, feature: Feature) -> None:
        if self.states is not None:
            self.states.model.add_dimensions(1)
            self.states.rescale(column, feature)
        if self.rhythm is not None:
            self.rhythm.widen()

    def assess(self, time: float) -> float:
        """The reading's score: its distance from the mean in deviations, plus how far it is past records."""
        features, states = self.features, self.states
        if self.rhythm is not None:
            self.rhythm.follow(features, time)
        self._look(time)
        if states is not None:
            states.locate(features)
        judged = squares = 0.0
        self.level = -INF
        self.held = False
        for column in range(len(features)):
            feature = features[column]
            if not isnan(feature.value):
                if states is not None:
                    feature.relate(states.expected(column))
                if feature.is_warm():
                    judged += 1
                    squares += feature.deviations()
                    self.level = max(self.level, feature.level)
                if feature.conclude(time):
                    self._after_block(column, feature)
            self.held = self.held or feature.held
        self.warm = self.warm or judged > 0
        if states is not None:
            states.learn(features, time, self.warm)
        if judged == 0:
            return 0.0
        return min(sqrt(squares / judged) + LEVEL_WEIGHT * min(max(self.level, 0.0), 1.0), HIGHEST_SCORE)

    def _after_block(self, column: int, feature: Feature) -> None:
        if self.states is not None:
            self.states.rescale(column, feature)
        if column == 0:
            self.stillness.fade()

    def clear(self) -> None:
        for feature in self.features:
            feature.value = NAN

    def _look(self, time: float) -> None:
        present = 0
        moved = stuck = False
        for feature in self.features:
            if isnan(feature.value):
                pass
            elif feature.look(time):
                present += 1
                if feature.step > 0:
                    moved = True
                    feature.stillness.move(time)
                elif feature.stillness.stay(feature.readings):
                    feature.stillness.stuck = self._should_move(feature, time)
            else:
                feature.value = NAN
            stuck = stuck or feature.stillness.stuck
        if present:
            self.readings += 1
            if moved:
                self.stillness.move(time)
            elif self.stillness.stay(self.readings) and present > 1:
                stuck = self._freeze(time) or stuck
        self.stuck = stuck

    def _freeze(self, time: float) -> bool:
        """All features stand still together. Marks as stuck those that should not."""
        for feature in self.features:
            lively = feature.stillness.is_lively(feature.readings)
            if lively and not isnan(feature.value) and self._should_move(feature, time):
                feature.stillness.stuck = self.stillness.stuck = True
        return self.stillness.stuck

    def _should_move(self, feature: Feature, time: float) -> bool:
        """Zero is how a thing that is switched off reads, for however long."""
        if feature.last == 0 or not feature.is_warm():
            return False
        return not feature.may_rest() or feature.stillness.outlasts_rest(time)

    def footprint(self) -> int:
        size = self.bands.footprint() + FEATURE_BYTES * len(self.features)
        if self.states is not None:
            size += self.states.model.footprint()
        if self.rhythm is not None:
            size += self.rhythm.grid.footprint()
        return size

    def save(self) -> SavedJudge:
        states, rhythm = self.states, self.rhythm
        return SavedJudge(
            self.algorithm,
            [snapshot(feature, SavedFeature) for feature in self.features],
            [snapshot(feature.stillness, SavedStillness) for feature in self.features],
            snapshot(self.stillness, SavedStillness),
            self.bands.save(),
            self.readings,
            None if states is None else (states.model.save(), states.heard),
            None if rhythm is None else (rhythm.grid.save(), rhythm.slot, rhythm.hour),
        )

    def load(self, saved: SavedJudge) -> None:
        """Raises ValueError if the parts do not fit, which compiled loops would not notice."""
        self.algorithm, self.readings = saved.algorithm, saved.readings
        width = len(saved.features)
        self.bands.load(saved.bands, width * len(VIEWS))
        for column, (kept, still) in enumerate(zip(saved.features, saved.stillness, strict=True)):
            feature = Feature(kept.name, self.bands, column)
            fill(feature, kept)
            fill(feature.stillness, still)
            self.features.append(feature)
            self.warm = self.warm or feature.is_warm()
        fill(self.stillness, saved.joint_stillness)
        if saved.states is not None:
            kind = DGStream if saved.algorithm == "dgstream" else SNCStream
            self.states = States(kind.restore(saved.states[0]))
            self.states.heard = saved.states[1]
            if self.states.model.nodes.dimensions != width:
                raise ValueError("its joint states do not fit its features")
        if saved.rhythm is not None:
            self.rhythm = Rhythm(DGStream.restore(saved.rhythm[0]), self.timeline)
            self.rhythm.slot, self.rhythm.hour = saved.rhythm[1:]
            if self.rhythm.grid.nodes.dimensions != width + 1:
                raise ValueError("its daily grid does not fit its features")
            self.rhythm.expect(self.features)
