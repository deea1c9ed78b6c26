"""The work done for each point: measuring it, absorbing it, fading, and keeping under the cap."""

from cython.cimports.libc.math import exp2, fabs, isnan, pow, sqrt

from edgeclust.clustering.nodes import Nodes
from edgeclust.clustering.parameters import Parameters
from edgeclust.clustering.scale import best_axis, learn_scale, spacing
from edgeclust.constants import LARGEST

INF = float("inf")
NAN = float("nan")
FADES_PER_HALF_LIFE = 32.0
FIRST_ROOM = 8
ENOUGH_NODES = 512  # for a short window; a longer one gets a node for every few points
INDEXED_AXES = 5.0  # with more, the index spares few distances, and more nodes show no more shape
POINTS_PER_STREAM_NODE = 4.0
FREED = 0.2  # the share of a full table that is cleared at once
UNRELATED = 2.0  # the mean squared gap between two random values of deviation 1
GROWTH = 1.1
MOST_GROWTH = 10.0
SHRINKAGE = 0.7  # in a half-life, while the table is under half full


class Online:
    """Compiled callers write `nodes.point`, then call `measure`, `absorb` or both."""

    def __init__(self, dimensions: int, parameters: Parameters, radius: float | None) -> None:
        self.parameters = parameters
        self.nodes = Nodes(UNRELATED if radius is None else 0.0)
        self.max_nodes = parameters.max_nodes
        self.min_weight = parameters.min_weight
        self.maturity = parameters.maturity
        self.radius = radius or 0.0
        self.finds_radius = radius is None
        self.finds_scale = parameters.scale is None
        self.warm_up = min(parameters.warm_up, parameters.max_nodes)
        self.points = self.unclustered = 0
        self.now = self.faded_at = self.next_fade = -INF
        self.nearest = -1
        self.total = self.squares = self.cleared = 0.0
        self.cleared_at = self.next_scaling = self.next_id = 0
        self.add_dimensions(dimensions)

    def add_dimensions(self, count: int) -> None:
        """Adds axes at the end. Each node learns its place on them from the next points it absorbs."""
        before = self.nodes.dimensions
        scale = self.parameters.scale
        if count < 0:
            raise ValueError("dimensions cannot be negative")
        if isinstance(scale, tuple) and before == 0 and count not in (0, len(scale)):
            raise ValueError(f"scale has {len(scale)} values for {count} dimensions")
        self.nodes.reshape(self.nodes.room, before + count)
        if isinstance(scale, float):
            scale = (scale,) * self.nodes.dimensions
        for axis in range(before, min(self.nodes.dimensions, len(scale or ()))):
            self.set_scale(axis, (scale or ())[axis])

    def set_scale(self, axis: int, scale: float) -> None:
        """Sets the raw length that counts as 1 on an axis. From then on no scale is learned."""
        self.finds_scale = False
        if 0 <= axis < self.nodes.dimensions and scale > 0:
            self.nodes.set_axis(axis, scale, 0.0)

    def shrink(self, max_nodes: int) -> None:
        """Lowers the cap, to no less than 4, and gives back the memory."""
        self.max_nodes = max(4, min(self.max_nodes, max_nodes))
        while self.nodes.count > self.max_nodes:
            self._free_one()
        self.nodes.reshape(min(self.nodes.room, self.max_nodes), self.nodes.dimensions)

    def forget_since(self, time: float) -> None:
        """Drops the nodes that were born after a time."""
        for node in range(self.nodes.count):
            if self.nodes.birth(node) > time:
                self.nodes.set_weight(node, 0.0)
        self.nodes.prune(0.0)
        self.nearest = -1
        self.unclustered += 1

    def measure(self, enough: float) -> float:
        """The scaled distance to the `nearest` established node; infinite, and -1, if there is none.

        If the last nearest is within `enough`, no other is looked at: sensors mostly stay where they were.
        """
        self._clean_point()
        born_by = self.now - self.maturity
        limit = INF
        if self.nearest >= 0 and self.nodes.fits(self.nearest, self.min_weight, born_by, -1):
            limit = self.nodes.square(self.nearest, INF)
            if limit <= enough * enough:
                self.nodes.closest = self.nodes.closest_fit = self.nearest
                self.nodes.closest_square = self.nodes.closest_fit_square = limit
                return sqrt(limit)
        self.nodes.search(self.min_weight, born_by, -1, limit)
        self.nearest = self.nodes.closest_fit
        return sqrt(self.nodes.closest_fit_square)

    def absorb(self, time: float, weight: float, measured: bool) -> None:
        """Learns the point. `measured` says that nothing has changed since `measure` was called on it."""
        if not (self._clean_point() and weight > 0):
            return
        if time > self.now:
            self.now = time
        if self.now >= self.next_fade:
            self._fade()
            measured = False
        self.points += 1
        self.unclustered += 1
        self.total += weight
        self.squares += weight * weight
        host = self._host(measured) if self.points > self.warm_up else -1
        if host >= 0:
            self.nodes.join(host, weight)
        else:
            self._start_node(weight)
        if self.finds_scale and self.points >= self.next_scaling:
            growth = learn_scale(self.nodes)
            if self.finds_radius and growth > 1:  # or a file sorted by cluster would blur its later ones
                self.radius /= growth
            self.next_scaling = self.points + min(self.points // 4 + 1, 8 * self._node_limit())
        if self.points == self.warm_up:
            self._condense(0)

    def point_weight(self) -> float:
        """The weight that is worth one independent point, as Kish's effective sample size counts it."""
        return self.squares / self.total if self.squares > 0 else 1.0

    def noise_weight(self) -> float:
        """What a node may have gathered from noise alone, while others like it were cleared away."""
        return self.cleared / self._node_limit()

    def _host(self, measured: bool) -> int:
        """The node that should take the point, or -1 if the point should start one."""
        return -1

    def _clean_point(self) -> bool:
        """Makes infinities missing and bounds the rest. False if no coordinate is left."""
        known = False
        for axis in range(self.nodes.dimensions):
            value = self.nodes.point[axis]
            if fabs(value) <= LARGEST:
                known = True
            elif isnan(value) or fabs(value) == INF:
                self.nodes.point[axis] = NAN
            else:
                self.nodes.point[axis] = LARGEST if value > 0 else -LARGEST
                known = True
        return known

    def _fade(self) -> None:
        """Weights fall in small steps, which costs less than an exponential for each point."""
        half_life = self.parameters.half_life
        if half_life is None:
            self.next_fade = INF
            return
        before = self.nodes.count
        half_lives = (self.now - self.faded_at) / half_life
        factor = exp2(-half_lives)
        self.total *= factor
        self.cleared *= factor
        self.squares *= factor * factor
        self.nodes.fade(factor)
        self.nodes.prune(self.parameters.prune_weight)
        if self.nodes.count < before:
            self.nearest = -1
            self.unclustered += 1
        if self.finds_radius and 2 * self.nodes.count < self._node_limit():
            self.radius *= pow(SHRINKAGE, half_lives)
        self.faded_at = self.now
        self.next_fade = self.now + (self.parameters.period or half_life / FADES_PER_HALF_LIFE)

    def _start_node(self, weight: float) -> None:
        nodes = self.nodes
        if nodes.count == nodes.room:  # one more than the cap, so that the point is safe before room is made
            nodes.reshape(min(max(FIRST_ROOM, 2 * nodes.room), self.max_nodes + 1), nodes.dimensions)
        kin = self._kin()
        node = nodes.add(weight, self.now)
        if kin >= 0:
            nodes.set_cluster(node, nodes.cluster(kin))
            nodes.set_former(node, nodes.former(kin))
            nodes.set_reach(node, nodes.reach(kin))
        if self.finds_radius and nodes.count > self._node_limit():
            self._clear_space()
        elif nodes.count > self.max_nodes:
            self._free_one()

    def _kin(self) -> int:
        """The node whose label reaches the point, or -1. Through it, an id follows a drifting cluster."""
        nodes = self.nodes
        if self.next_id == 0:
            return -1
        nodes.search(0.0, INF, 0, INF)
        kin = nodes.closest_fit
        return kin if kin >= 0 and sqrt(nodes.closest_fit_square) <= nodes.reach(kin) else -1

    def _node_limit(self) -> int:
        """How many nodes a radius that finds itself aims to stay under."""
        useful = self.max_nodes * INDEXED_AXES / max(1, self.nodes.dimensions)
        if self.next_fade < INF:
            useful = min(useful, self.total / POINTS_PER_STREAM_NODE)
        return int(min(self.max_nodes, max(ENOUGH_NODES, useful)))

    def _clear_space(self) -> None:
        """Grows the radius until nodes merge, unless it is only noise that fills the table.

        Noise is a minority of the arriving points, in nodes that weigh next to nothing or lie far apart.
        Growing the radius until those merge would blur the clusters.
        """
        nodes = self.nodes
        keep = int((1.0 - FREED) * self._node_limit())
        light = self._lightest_first()[: nodes.count - keep]
        apart = max(spacing(nodes, 2 * FREED), 1e-12)
        minority = 3 * len(light) < self.points - self.cleared_at and self.cleared_at > 0
        negligible = sum([nodes.weight(node) for node in light]) < 0.1 * FREED * self.total
        if minority and (negligible or apart > 2 * self.radius > 0):
            for node in light:
                self.cleared += nodes.weight(node)
                nodes.set_weight(node, 0.0)
            nodes.prune(0.0)
        else:
            self.radius = apart
            self._condense(keep)
            while nodes.count > keep and self.radius < MOST_GROWTH * apart:
                self.radius *= GROWTH
                self._condense(keep)
            while nodes.count > keep:  # cells that meet at the origin stay apart, however large
                self._merge_closest()
                nodes.prune(0.0)
            axis = best_axis(nodes, self.radius)
            if axis != nodes.axis:
                nodes.index(axis)
        self.cleared_at = self.points
        self.nearest = -1

    def _lightest_first(self) -> list[int]:
        nodes = self.nodes
        serials = [nodes.serial(node) for node in range(nodes.count)]
        weights = [nodes.weight(node) for node in range(nodes.count)]
        return sorted(sorted(range(nodes.count), key=serials.__getitem__), key=weights.__getitem__)

    def _condense(self, keep: int) -> None:
        """Lets nodes be absorbed as if they were points, until only `keep` are left."""
        nodes = self.nodes
        left = nodes.count
        for node in self._lightest_first():
            if left <= keep:
                break
            weight = nodes.weight(node)
            nodes.aim(node)
            nodes.set_weight(node, 0.0)
            host = self._host(False)
            nodes.set_weight(node, weight)
            if host >= 0:
                nodes.merge(host, node)
                left -= 1
        nodes.prune(0.0)
        self.nearest = -1

    def _free_one(self) -> None:
        """Evicts the lightest outlier node. If outliers hold under a quarter of the table, so that new
        modes would have no room to grow, merges the closest two nodes instead."""
        nodes = self.nodes
        outliers = 0
        lightest = 0
        for node in range(nodes.count):
            outliers += nodes.weight(node) < self.min_weight
            if nodes.weight(node) < nodes.weight(lightest) or (
                nodes.weight(node) == nodes.weight(lightest) and nodes.serial(node) < nodes.serial(lightest)
            ):
                lightest = node
        if 4 * outliers > nodes.count:
            nodes.set_weight(lightest, 0.0)
        else:
            self._merge_closest()
        nodes.prune(0.0)
        self.nearest = -1

    def _merge_closest(self) -> None:
        nodes = self.nodes
        best = INF
        first, second = 0, 1
        for rank in range(nodes.count):
            nodes.aim(nodes.order[rank])
            for other in range(rank + 1, nodes.count):
                if nodes.beyond(other, best):
                    break
                square = nodes.square(nodes.order[other], best)
                if square < best:
                    best, first, second = square, nodes.order[rank], nodes.order[other]
        if nodes.weight(first) >= nodes.weight(second):
            nodes.merge(first, second)
        else:
            nodes.merge(second, first)
