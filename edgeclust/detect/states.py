"""The joint states that a device has been in: the memory of how its features go together."""

from cython.cimports.libc.math import isnan

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream
from edgeclust.detect.feature import Feature
from edgeclust.detect.pace import block_share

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
        self.heard = 0.0
        self.is_rehearsing = False

    def widen(self, feature: Feature) -> None:
        self.model.add_dimensions(1)
        self.rescale(self.nodes.dimensions - 1, feature)

    def rescale(self, column: int, feature: Feature) -> None:
        """A feature that has never moved has no scale, and plays no part in distances."""
        scale = feature.scale + 2 * feature.grain
        self.model.set_scale(column, max(scale, 1e-30) if feature.scale > 0 else INF)

    def locate(self, features: list[Feature]) -> None:
        """Finds the nearest established state by the features that look well by themselves."""
        for column in range(len(features)):
            feature = features[column]
            is_sound = feature.bands.blocks(feature.first) > 0 and not feature.is_astray
            self.nodes.point[column] = feature.value if is_sound else NAN
        self.model.measure(0.5 * self.model.radius)

    def expected(self, column: int) -> float:
        return self.nodes.centre(self.model.nearest, column) if self.model.nearest >= 0 else NAN

    def learn(self, features: list[Feature], time: float, is_warm: bool) -> None:
        """A held feature is learned as what was expected of it, unless it is repeating a routine.

        Time stands still during a routine, or its new nodes would mature and call it recovered. They
        mature when it ends, as those of the warm-up do.
        """
        model = self.model
        measured = True
        held = False
        share = block_share(model.points + 1, time - self.heard)
        self.heard = time
        for column in range(len(features)):
            feature = features[column]
            held = held or feature.held
            if feature.held and not isnan(feature.value):
                measured = False
                if feature.repeats_itself():
                    self.nodes.point[column] = feature.value
                    share, self.is_rehearsing = 0.0, True
                else:
                    self.nodes.point[column] = self.expected(column)
        if (is_warm and model.maturity == 0) or (self.is_rehearsing and not held):
            model.maturity = share = MATURITY
            measured = self.is_rehearsing = False
        serials = self.nodes.serials
        model.absorb(max(model.now, 0.0) + share, 1.0, measured)
        model.radius = max(RADIUS, model.radius * (GROWTH if self.nodes.serials > serials else SHRINKAGE))

    def teach(self, values: list[float]) -> None:
        """Learns a state as established at once."""
        now = self.model.now
        self.model.now = now - self.model.maturity
        self.model.learn_one(values, self.model.now)
        self.model.now = now

    def slim(self) -> None:
        self.model.shrink(FEWEST_NODES)
