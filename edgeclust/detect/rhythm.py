"""What each feature usually is at each time of day, on working days and at weekends."""

from cython.cimports.libc.math import floor, isnan

from edgeclust.clustering.dgstream import DGStream
from edgeclust.constants import DAY, HOUR
from edgeclust.detect.feature import Feature
from edgeclust.records.views import Node, Picture
from edgeclust.timeline import Timeline

INF = float("inf")
NAN = float("nan")
SLOT = 853.0  # seconds; one reading is learned from each. A prime, so that no timer's cycle keeps in step
CELL_HOURS = 2.0
CELLS = 24
WEEKEND = 48.0  # added to the hour, so that one axis holds both kinds of day well apart
HALF_LIFE = 10 * DAY
KNOWN_AFTER = 1.5 * DAY  # a cell has then been visited on two days
SPREADS = 0.53


def new_rhythm(timeline: Timeline) -> "Rhythm":
    """Only the hour places a point on the grid. A cell's representative sums up the values there."""
    grid = DGStream(
        1, cell=CELL_HOURS, representatives=1, max_nodes=CELLS, half_life=HALF_LIFE, scale=1.0, warm_up=0
    )
    return Rhythm(grid, timeline)


class Rhythm:
    def __init__(self, grid: DGStream, timeline: Timeline) -> None:
        self.grid = grid
        self.timeline = timeline
        self.slot = self.hour = -INF

    def widen(self) -> None:
        self.grid.add_dimensions(1)
        self.grid.set_scale(self.grid.nodes.dimensions - 1, INF)

    def follow(self, features: list[Feature], time: float) -> None:
        """At the start of each slot, learns the last values of the one before, and sets what is usual."""
        if self.slot <= time < self.slot + SLOT:
            return
        if self.hour >= 0:
            self._learn(features)
        local = self.timeline.local(time)
        self.slot = floor(time / SLOT) * SLOT
        days = floor(local / DAY)
        is_weekend = days + 3 - 7 * floor((days + 3) / 7) >= 5  # 1970 began on a Thursday
        self.hour = (local - days * DAY) / HOUR + (WEEKEND if is_weekend else 0.0)
        self.expect(features)

    def _learn(self, features: list[Feature]) -> None:
        nodes = self.grid.nodes
        nodes.point[0] = self.hour
        for column in range(len(features)):
            feature = features[column]
            is_sound = feature.course.heard >= self.slot and not feature.held
            nodes.point[column + 1] = feature.course.last if is_sound else NAN
        self.grid.absorb(self.slot, 1.0, False)

    def expect(self, features: list[Feature]) -> None:
        """Usual is what the two nearest cells span, since routines come a little early or late."""
        start = WEEKEND if self.hour >= WEEKEND else 0.0
        early = self._known_cell(start + (self.hour - start + 24 - CELL_HOURS / 2) % 24)
        late = self._known_cell(start + (self.hour - start + CELL_HOURS / 2) % 24)
        for column in range(len(features)):
            feature = features[column]
            feature.usual = NAN
            if early >= 0 and late >= 0:
                self._span(feature, column + 1, early, late)

    def _span(self, feature: Feature, axis: int, early: int, late: int) -> None:
        nodes = self.grid.nodes
        first, second = nodes.centre(early, axis), nodes.centre(late, axis)
        if not isnan(first + second):
            first_spread, second_spread = (
                SPREADS * nodes.spread(early, axis),
                SPREADS * nodes.spread(late, axis),
            )
            low = min(first - first_spread, second - second_spread)
            high = max(first + first_spread, second + second_spread)
            feature.usual, feature.usual_spread = (low + high) / 2, (high - low) / 2

    def _known_cell(self, hour: float) -> int:
        nodes = self.grid.nodes
        for node in range(nodes.count):
            if floor(nodes.centre(node, 0) / CELL_HOURS) == floor(hour / CELL_HOURS):
                return node if self.slot - nodes.birth(node) >= KNOWN_AFTER else -1
        return -1

    def pictures(self, names: tuple[str, ...]) -> list[Picture]:
        """Each feature by the hour. A cell's cluster is 0 on working days, and 1 at weekends."""
        nodes = self.grid.nodes
        drawn = []
        for axis, name in enumerate(names, 1):
            cells = []
            for node in range(nodes.count):
                is_weekend, hour = divmod(nodes.centre(node, 0), WEEKEND)
                if not isnan(nodes.centre(node, axis)):
                    centre = ((hour // CELL_HOURS + 0.5) * CELL_HOURS, nodes.centre(node, axis))
                    extent = (CELL_HOURS / 2, nodes.spread(node, axis))
                    cells.append(Node(centre, extent, nodes.weight(node), int(is_weekend)))
            drawn.append(Picture("grid", ("hour of day", name), tuple(cells)))
        return drawn
