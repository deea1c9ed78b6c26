"""A table of weighted centres, with a search for the nearest.

A node is a micro-cluster of SNCStream+ or a representative of DGStream. Centres are in raw units and
scale is applied inside the distance, so scale can change without moving anything. Nodes are indexed by
their order on one axis, which no change of scale upsets: a search walks outward from the point until
the gap on that axis alone exceeds the best distance.
"""

from cython.cimports.libc.math import isnan, sqrt

from edgeclust import arrays
from edgeclust.arrays import Doubles, doubles, ints

INF = float("inf")
NAN = float("nan")

# A row holds these fields, then the centre, then the variance on each axis.
WEIGHT = 0
INERTIA = 1  # the weight behind the centre and variance: less than WEIGHT once an axis was filled in late
BIRTH = 2
CLUSTER = 3
FORMER = 4  # a cluster that it was in, and that has since ended
REACH = 5  # how far its label carries
SERIAL = 6  # names a node for good, while its row may change
CENTRE = 7

LATE_AXIS_INERTIA = 4.0  # in points


class Nodes:
    """`point` holds the coordinates being looked for or learned, then each axis's inverse scale and origin.

    NaN is a missing coordinate, in a point or a centre, and adds nothing to a distance. Where no axis is
    shared, the squared distance is `unrelated`. `order` has the node at each rank on `axis`, then the rank
    of each node.
    """

    def __init__(self, unrelated: float) -> None:
        self.unrelated = unrelated
        self.count = self.dimensions = self.room = self.axis = 0
        self.serials = 0
        self.stride = CENTRE
        self._hold(doubles(0), doubles(0))
        self.closest = self.closest_fit = -1
        self.closest_square = self.closest_fit_square = INF

    def weight(self, node: int) -> float:
        return self.table[node * self.stride + WEIGHT]

    def birth(self, node: int) -> float:
        return self.table[node * self.stride + BIRTH]

    def cluster(self, node: int) -> int:
        return int(self.table[node * self.stride + CLUSTER])

    def former(self, node: int) -> int:
        return int(self.table[node * self.stride + FORMER])

    def reach(self, node: int) -> float:
        return self.table[node * self.stride + REACH]

    def rank(self, node: int) -> int:
        return self.order[self.room + node]

    def serial(self, node: int) -> int:
        return int(self.table[node * self.stride + SERIAL])

    def centre(self, node: int, axis: int) -> float:
        return self.table[node * self.stride + CENTRE + axis]

    def column(self, axis: int) -> int:
        """Where in a row of `table` the centre's value on an axis is, for loops that cannot afford a call."""
        return CENTRE + axis

    def variance(self, node: int, axis: int) -> float:
        return self.table[node * self.stride + CENTRE + self.dimensions + axis]

    def spread(self, node: int, axis: int) -> float:
        return sqrt(self.variance(node, axis))

    def inverse_scale(self, axis: int) -> float:
        return self.point[self.dimensions + axis]

    def origin(self, axis: int) -> float:
        return self.point[2 * self.dimensions + axis]

    def set_axis(self, axis: int, scale: float, origin: float) -> None:
        self.point[self.dimensions + axis] = 1.0 / scale
        self.point[2 * self.dimensions + axis] = origin

    def set_weight(self, node: int, weight: float) -> None:
        """No search finds a weightless node, and the next `prune` removes it."""
        self.table[node * self.stride + WEIGHT] = weight

    def set_cluster(self, node: int, cluster: int) -> None:
        self.table[node * self.stride + CLUSTER] = cluster

    def set_former(self, node: int, cluster: int) -> None:
        self.table[node * self.stride + FORMER] = cluster

    def set_reach(self, node: int, reach: float) -> None:
        self.table[node * self.stride + REACH] = reach

    def scatter(self, node: int) -> float:
        """The mean square of the scaled distances from a node's points to its centre."""
        total = 0.0
        for axis in range(self.dimensions):
            total += self.variance(node, axis) * self.inverse_scale(axis) * self.inverse_scale(axis)
        return total

    def aim(self, node: int) -> None:
        """Makes a node's centre the point."""
        for axis in range(self.dimensions):
            self.point[axis] = self.centre(node, axis)

    def square(self, node: int, limit: float) -> float:
        """The squared scaled distance to the point, or any value over `limit` if it is over."""
        total = 0.0
        start = node * self.stride + CENTRE
        for axis in range(self.dimensions):
            gap = (self.point[axis] - self.table[start + axis]) * self.point[self.dimensions + axis]
            if not isnan(gap):
                total += gap * gap
            if axis & 3 == 3 and total > limit:
                break
        return total if total > 0 or self._shares_axis(node) else self.unrelated

    def _shares_axis(self, node: int) -> bool:
        axis = 0
        while axis < self.dimensions and isnan(self.point[axis] - self.centre(node, axis)):
            axis += 1
        return axis < self.dimensions

    def key(self, rank: int) -> float:
        """Where the node of a rank lies on the index's axis. Those that lack the axis come first."""
        value = self.centre(self.order[rank], self.axis)
        return -INF if isnan(value) else value

    def rank_of(self, value: float) -> int:
        """The first rank whose key is not below a value."""
        low = 0
        size = self.count
        while size > 0:
            half = size >> 1
            low += (size - half) * (self.key(low + half) < value)
            size = half
        return low

    def beyond(self, rank: int, limit: float) -> bool:
        """Whether the index's axis alone puts this rank, and all further out, over a squared distance."""
        gap = (self.point[self.axis] - self.centre(self.order[rank], self.axis)) * self.inverse_scale(
            self.axis
        )
        return gap * gap > limit

    def fits(self, node: int, min_weight: float, born_by: float, min_cluster: int) -> bool:
        return (
            self.weight(node) >= min_weight
            and self.birth(node) <= born_by
            and self.cluster(node) >= min_cluster
        )

    def search(self, min_weight: float, born_by: float, min_cluster: int, limit: float) -> None:
        """Finds the `closest` node and the `closest_fit` within a squared distance; -1 if there is none."""
        self.closest = self.closest_fit = -1
        self.closest_square = self.closest_fit_square = limit
        above = self.rank_of(self.point[self.axis]) if self.count else 0
        below = above - 1
        while below >= 0 or above < self.count:
            if above < self.count:
                if self.beyond(above, self.closest_fit_square):
                    above = self.count
                else:
                    self._consider(self.order[above], min_weight, born_by, min_cluster)
                    above += 1
            if below >= 0:
                if self.beyond(below, self.closest_fit_square):
                    below = self.last_unplaced()
                else:
                    self._consider(self.order[below], min_weight, born_by, min_cluster)
                    below -= 1

    def last_unplaced(self) -> int:
        """The last rank of the nodes that lack the index's axis, and so may be near any point; or -1."""
        rank = -1
        while rank + 1 < self.count and self.key(rank + 1) == -INF:
            rank += 1
        return rank

    def _consider(self, node: int, min_weight: float, born_by: float, min_cluster: int) -> None:
        square = self.square(node, self.closest_fit_square)
        if square <= self.closest_fit_square and self.weight(node) > 0:
            if square <= self.closest_square:
                self.closest, self.closest_square = node, square
            if self.fits(node, min_weight, born_by, min_cluster):
                self.closest_fit, self.closest_fit_square = node, square

    def add(self, weight: float, time: float) -> int:
        """Starts a node at the point. There must be room."""
        node = self.count
        row = node * self.stride
        self.table[row + WEIGHT] = self.table[row + INERTIA] = weight
        self.table[row + BIRTH] = time
        self.table[row + CLUSTER] = self.table[row + FORMER] = -1
        self.table[row + REACH] = 0.0
        self.table[row + SERIAL] = self.serials
        self.serials += 1
        for axis in range(self.dimensions):
            self.table[row + CENTRE + axis] = self.point[axis]
            self.table[row + CENTRE + self.dimensions + axis] = 0.0
        self.count += 1
        self._place(node, node)
        self._settle(node)
        return node

    def join(self, node: int, weight: float) -> None:
        """Moves a node toward the point."""
        row = node * self.stride
        self.table[row + WEIGHT] += weight
        self.table[row + INERTIA] += weight
        share = weight / self.table[row + INERTIA]
        for axis in range(self.dimensions):
            at = row + CENTRE + axis
            gap = self.point[axis] - self.table[at]
            if not isnan(gap):
                self.table[at] += share * gap
                at += self.dimensions
                self.table[at] = (1.0 - share) * (self.table[at] + share * gap * gap)
            elif not isnan(self.point[axis]):
                self.table[at] = self.point[axis]
                self.table[row + INERTIA] = min(self.table[row + INERTIA], LATE_AXIS_INERTIA * weight)
        self._settle(node)

    def merge(self, node: int, other: int) -> None:
        """Pours `other` into `node`, and leaves it weightless for `prune`. Overwrites the point."""
        row = node * self.stride
        weight = self.weight(other)
        share = weight / (self.table[row + INERTIA] + weight)
        self.aim(other)
        self.join(node, weight)
        for axis in range(self.dimensions):
            self.table[row + CENTRE + self.dimensions + axis] += share * self.variance(other, axis)
        self.table[row + BIRTH] = min(self.birth(node), self.birth(other))
        self.set_weight(other, 0.0)

    def fade(self, factor: float) -> None:
        for node in range(self.count):
            self.table[node * self.stride + WEIGHT] *= factor
            self.table[node * self.stride + INERTIA] *= factor

    def prune(self, weight: float) -> None:
        """Removes the nodes that weigh no more than this. Others may change their number."""
        kept = 0
        for rank in range(self.count):
            node = self.order[rank]
            if self.weight(node) > weight:
                self._place(node, kept)
                kept += 1
        last = self.count
        self.count = kept
        for node in range(kept):
            if self.weight(node) <= weight:
                last -= 1
                while self.weight(last) <= weight:
                    last -= 1
                for field in range(self.stride):
                    self.table[node * self.stride + field] = self.table[last * self.stride + field]
                self._place(node, self.rank(last))

    def _place(self, node: int, rank: int) -> None:
        self.order[rank] = node
        self.order[self.room + node] = rank

    def _settle(self, node: int) -> None:
        """Restores the order after one node moved. Equal keys go by serial, so history plays no part."""
        rank = self.rank(node)
        key = self.key(rank)
        while rank > 0 and not self._precedes(rank - 1, key, node):
            self._place(self.order[rank - 1], rank)
            rank -= 1
        while rank + 1 < self.count and self._precedes(rank + 1, key, node):
            self._place(self.order[rank + 1], rank)
            rank += 1
        self._place(node, rank)

    def _precedes(self, rank: int, key: float, node: int) -> bool:
        """Whether the node of a rank comes before another, which has this key."""
        own = self.key(rank)
        return own < key or (own == key and self.serial(self.order[rank]) < self.serial(node))

    def index(self, axis: int) -> None:
        """Orders the nodes on an axis."""
        self.axis = axis
        for node in range(self.count):
            self._place(node, node)
        ranked = sorted([(self.key(node), self.serial(node), node) for node in range(self.count)])
        for rank in range(self.count):
            self._place(ranked[rank][2], rank)

    def reshape(self, room: int, dimensions: int) -> None:
        """Makes room for so many nodes and axes, no fewer than there are. New axes are missing."""
        stride = CENTRE + 2 * dimensions
        new_table = doubles(room * stride)
        new_point = doubles(dimensions, NAN) + doubles(dimensions, 1.0) + doubles(dimensions)
        table, point = arrays.double_pointer(new_table), arrays.double_pointer(new_point)
        for axis in range(self.dimensions):
            point[axis] = self.point[axis]
            point[dimensions + axis] = self.inverse_scale(axis)
            point[2 * dimensions + axis] = self.origin(axis)
        for node in range(self.count):
            for field in range(CENTRE):
                table[node * stride + field] = self.table[node * self.stride + field]
            for axis in range(dimensions):
                known = axis < self.dimensions
                at = node * stride + CENTRE + axis
                table[at] = self.centre(node, axis) if known else NAN
                table[at + dimensions] = self.variance(node, axis) if known else 0.0
        self.room, self.dimensions, self.stride = room, dimensions, stride
        self._hold(new_point, new_table)
        self.index(self.axis)

    def _hold(self, point: Doubles, table: Doubles) -> None:
        order = ints(2 * self.room)
        self._arrays = point, table, order
        self.point, self.table = arrays.double_pointer(point), arrays.double_pointer(table)
        self.order = arrays.int_pointer(order)

    def dump(self) -> tuple[Doubles, Doubles, int, int]:
        point, table, _ = self._arrays
        return point[self.dimensions :], table[: self.count * self.stride], self.axis, self.serials

    def load(self, axes: Doubles, table: Doubles, axis: int, serials: int) -> None:
        """Takes what `dump` gave."""
        dimensions = len(axes) // 2
        stride = CENTRE + 2 * dimensions
        if len(axes) % 2 or len(table) % stride or not 0 <= axis < max(1, dimensions) or (table and not axes):
            raise ValueError("its arrays do not fit together")
        self._hold(doubles(dimensions) + axes, table)
        self.count, self.dimensions, self.stride = len(table) // stride, dimensions, stride
        self.axis, self.serials = axis, serials
        self.reshape(self.count, dimensions)
