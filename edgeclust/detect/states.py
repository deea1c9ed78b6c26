"""The joint states that a device has been in: the memory of how its features go together."""

from msgspec import Struct

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream
from edgeclust.detect.feature import Feature
from edgeclust.detect.pace import block_share
from edgeclust.detect.views import VALUE

INF = float("inf")
NAN = float("nan")
MAX_NODES = 28
FEWEST_NODES = 12
HALF_LIFE = 21.0  # blocks, which is a week once they are full length
MATURITY = 1.5  # blocks before a new node counts as normal
RADIUS = 0.45  # in each feature's scale
# The radius grows for each point that starts a node, and shrinks for each other, so that few do.
GROWTH = 1.02
SHRINKAGE = 0.9995
WANDER_DISCOUNT = 2.0
PASSING = 3.0  # readings
DWELLING = 0.5  # a feature whose typical step is under this share of its scale stays in its states


class SavedStates(Struct, frozen=True, array_like=True):
    heard: float
    novel: float
    was_held: bool
    is_rehearsing: bool


def new_states(as_grid: bool) -> "States":
    if as_grid:
        grid = DGStream(cell=3 * RADIUS, max_nodes=MAX_NODES, half_life=HALF_LIFE, scale=1.0, warm_up=0)
        return States(grid)
    return States(SNCStream(radius=RADIUS, max_nodes=MAX_NODES, half_life=HALF_LIFE, scale=1.0, warm_up=0))


class States:
    """For each reading: `locate`, then `learn`. The model's time counts blocks."""

    def __init__(self, model: Clusterer) -> None:
        self.model = model
        self.nodes = model.nodes
        self.heard = self.novel = 0.0
        self.was_held = self.is_rehearsing = False

    def widen(self, feature: Feature) -> None:
        self.model.add_dimensions(1)
        self.rescale(self.nodes.dimensions - 1, feature)

    def rescale(self, column: int, feature: Feature) -> None:
        """A feature that wanders says less about which state a device is in, and a flat one nothing."""
        if feature.scale > 0:
            wander = min(feature.bands.wander[VALUE], feature.scale)
            scale = feature.scale + 2 * feature.grain + WANDER_DISCOUNT * wander * wander / feature.scale
            self.model.set_scale(column, max(scale, 1e-30))
        else:
            self.model.set_scale(column, INF)

    def locate(self, features: list[Feature]) -> None:
        """Finds the nearest established state by the features that look well by themselves."""
        for column in range(len(features)):
            feature = features[column]
            is_sound = feature.bands.blocks[VALUE] > 0 and not feature.is_astray
            self.nodes.point[column] = feature.value if is_sound else NAN
        self.model.measure(0.5 * self.model.radius)

    def expected(self, column: int) -> float:
        return self.nodes.centre(self.model.nearest, column) if self.model.nearest >= 0 else NAN

    def learn(self, features: list[Feature], time: float, is_warm: bool, held: bool) -> None:
        """Nothing is learned while a feature is held, unless it is repeating a routine.

        A routine's new nodes mature when its incident ends, as those of the warm-up do when that ends.
        """
        model = self.model
        share = block_share(model.points + 1, time - self.heard)
        self.heard = time
        if held:
            for feature in features:
                self.is_rehearsing = self.is_rehearsing or (feature.held and feature.repeats_itself())
            if not self.was_held:
                model.forget_since(model.now - model.maturity)  # the fault's own beginnings
            if self.is_rehearsing:
                for column in range(len(features)):
                    feature = features[column]
                    self.nodes.point[column] = feature.value
                self._absorb(0.0, False)
        elif self.is_rehearsing or (is_warm and model.maturity == 0):
            model.maturity, self.is_rehearsing = MATURITY, False
            self._absorb(MATURITY, False)
        elif not self._is_passing(features):
            self._absorb(share, True)
        self.was_held = held

    def _absorb(self, blocks: float, measured: bool) -> None:
        model, serials = self.model, self.nodes.serials
        model.absorb(max(model.now, 0.0) + blocks, 1.0, measured)
        model.radius = max(RADIUS, model.radius * (GROWTH if self.nodes.serials > serials else SHRINKAGE))

    def _is_passing(self, features: list[Feature]) -> bool:
        """Whether the point is new, and may be a moment between states.

        A pump draws current just before it gives pressure. That must not make running dry a known state.
        """
        if self.nodes.closest_square <= self.model.radius * self.model.radius:
            self.novel = 0.0
            return False
        self.novel += 1
        dwells = False
        for column in range(len(features) if self.novel <= PASSING else 0):
            feature = features[column]
            if self._is_past_all(column):
                return False
            dwells = dwells or feature.noise < DWELLING * feature.scale
        return dwells and len(features) > 1

    def _is_past_all(self, column: int) -> bool:
        """A point that lies well past every node on an axis is not between them, however brief."""
        nodes = self.nodes
        least, most = INF, -INF
        for node in range(nodes.count):
            gap = (nodes.point[column] - nodes.centre(node, column)) * nodes.inverse_scale(column)
            least, most = min(least, gap), max(most, gap)
        return least <= most and max(least, -most) > 2 * self.model.radius

    def teach(self, values: list[float]) -> None:
        """Learns a state as established at once."""
        now = self.model.now
        self.model.now = now - self.model.maturity
        self.model.learn_one(values, self.model.now)
        self.model.now = now

    def slim(self) -> None:
        self.model.shrink(FEWEST_NODES)
