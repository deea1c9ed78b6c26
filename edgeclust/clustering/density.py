"""The density around each node, and how much of its variation is chance."""

from itertools import pairwise

from cython.cimports.libc.math import isnan, log, sqrt

from edgeclust.arrays import Doubles, doubles
from edgeclust.clustering.neighbours import Neighbours
from edgeclust.clustering.nodes import Nodes

NEIGHBOURS = 32  # the most nodes in a ball
BALL_NODES = 9  # the fewest, however heavy: one node's weight says more of its luck than of the density
BALL_POINTS = 8.0
BALL_GROWTH = 0.7  # a ball holds this many points times the root of all points
FEWEST_POINTS = 4.0  # in a cluster
LUMP = 3.0  # each of those counts for up to this many times the middle node's points
JUMP = 5.0  # a ball ends early at a gap this many times its radius
TOUCHING = 2.0  # deviations from a node's centre to its rim; an even spread has 1.73
JUMP_ODDS = 9.0  # their log, on a line, where chance gaps are widest
LATTICE_LEVELS = 5
DOUBT = 8.0  # with this many points squared, their own chance counts as much as that of random points


class Density:
    """`level` is the log of the density in a ball of each node's nearest points. `near` holds squares.

    Measuring again in balls a third as heavy gives two things. How weight grows with radius is the data's
    own `dimension`, often far below the number of axes. How much the two levels differ is the `chance` in
    a level, which is less for evenly spread points than for random ones. `fine_level` and `fine_square` are
    those of the light balls, and `heavier` and `wider` are each node's part in the dimension.
    """

    def __init__(self, near: Neighbours, point_weight: float, radius: float) -> None:
        nodes = near.nodes
        self.near = near
        self.radius = radius
        self.points, self.scatter = doubles(nodes.count), doubles(nodes.count)
        self.mass, self.square = doubles(nodes.count), doubles(nodes.count)
        self.level = doubles(nodes.count)
        self._weigh(point_weight, radius)
        wanted = max(BALL_POINTS, BALL_GROWTH * sqrt(self.total))
        self._fill_balls(wanted / 3, BALL_NODES // 3)
        mass, square = self.mass, self.square
        self.mass, self.square = doubles(nodes.count), doubles(nodes.count)
        self._fill_balls(wanted, BALL_NODES)
        self.fine_level, self.fine_square = doubles(nodes.count), square
        self.heavier, self.wider = doubles(nodes.count), doubles(nodes.count)
        self._calibrate(mass, square, wanted)

    def _weigh(self, point_weight: float, radius: float) -> None:
        nodes, members = self.near.nodes, self.near.members
        self.rounding = _rounding(nodes, members, point_weight)
        blur = max(sum(self.rounding), 0.25 * radius * radius, 1e-18)
        self.total = 0.0
        for node in members:
            self.points[node] = nodes.weight(node) / point_weight
            self.scatter[node] = max(nodes.scatter(node), blur)
            self.total += self.points[node]

    def _fill_balls(self, wanted: float, fewest_nodes: int) -> None:
        near = self.near
        for node in near.members:
            mass = self.points[node]
            squares = mass * self.scatter[node]
            for place in range(near.sizes[node]):
                other = near.other(node, place)
                taken = max(wanted - mass, LUMP * self.points[node] if place + 1 < fewest_nodes else 0.0)
                square = near.distance(node, place)
                if taken <= 0 or _is_jump(mass, square * mass / squares):
                    break
                taken = min(taken, self.points[other])
                mass += taken
                squares += taken * (square + self.scatter[other])
            self.mass[node], self.square[node] = mass, squares / mass

    def _calibrate(self, small_mass: Doubles, small_square: Doubles, wanted: float) -> None:
        members = self.near.members
        heavier = wider = 0.0
        for node in members:
            self.heavier[node] = self.points[node] * log(self.mass[node] / small_mass[node])
            self.wider[node] = self.points[node] * log(self.square[node] / small_square[node]) / 2
            heavier += self.heavier[node]
            wider += self.wider[node]
        self.dimension: float = self.near.nodes.dimensions
        if wider > 0:
            self.dimension = max(1.0, min(self.dimension, heavier / wider))
        change = doubles(len(self.level))
        for node in members:
            self.level[node] = log(self.mass[node]) - self.dimension / 2 * log(self.square[node])
            self.fine_level[node] = log(small_mass[node]) - self.dimension / 2 * log(small_square[node])
            change[node] = self.fine_level[node] - self.level[node]
        low, _, high = self.quartiles(change, members)
        measured = (high - low) / 1.35  # the deviation of a normal distribution with those quartiles
        self.usual_mass = self.quartiles(self.mass, members)[1]
        doubt = DOUBT / (DOUBT + sqrt(self.total))
        self.chance = (1 - doubt) * measured + doubt * sqrt(2 / wanted)

    def quartiles(self, values: Doubles, members: list[int]) -> list[float]:
        """Of a value that each node has, counted once for each of its points."""
        total = sum([self.points[node] for node in members])
        found: list[float] = []
        passed = 0.0
        keys = [values[node] for node in members]
        for at in sorted(range(len(members)), key=keys.__getitem__):
            node = members[at]
            passed += self.points[node]
            while len(found) < 3 and 4 * passed >= (len(found) + 1) * total:
                found.append(values[node])
        return found

    def between(self, node: int, other: int, square: float) -> float:
        """The level along a link: that of its thinner end, or less if it spans a gap.

        It does if it is longer than both balls, and than the two nodes' own points reach.
        """
        stretch = square / max(self.square[node], self.square[other])
        if stretch > 1:
            touching = TOUCHING * (
                self._deviation(node, other, square) + self._deviation(other, node, square)
            )
            stretch = min(stretch, square / (touching * touching)) if touching > 0 else stretch
        level = min(self.level[node], self.level[other]) - self.dimension / 2 * log(max(1.0, stretch))
        return level - 1e-9 * stretch  # of a node's links at one level, the shortest comes first

    def _deviation(self, node: int, other: int, square: float) -> float:
        """That of a node's points, in the direction of another at this squared distance."""
        nodes = self.near.nodes
        variance = 0.0
        for axis in range(nodes.dimensions):
            inverse = nodes.inverse_scale(axis)
            gap = (nodes.centre(node, axis) - nodes.centre(other, axis)) * inverse
            if not isnan(gap):
                variance += gap * gap / square * (nodes.variance(node, axis) * inverse * inverse)
        return sqrt(variance)


def _is_jump(points: float, ratio: float) -> bool:
    """Whether a squared gap, over a ball's squared radius, is more than chance gives so few points."""
    return points >= FEWEST_POINTS and ratio > JUMP * JUMP and (points - 1) * log(ratio / 4) / 2 > JUMP_ODDS


def _rounding(nodes: Nodes, members: list[int], point_weight: float) -> Doubles:
    """Each axis's variance hidden by rounding, if exact repeats lie on a lattice. Few levels are states."""
    repeats = [node for node in members if nodes.weight(node) > 2 * point_weight]
    hidden = doubles(nodes.dimensions)
    for axis in range(nodes.dimensions):
        values = {nodes.centre(node, axis) for node in repeats if nodes.variance(node, axis) == 0}
        levels = sorted([value for value in values if not isnan(value)])
        if len(levels) >= LATTICE_LEVELS:
            step = min([high - low for low, high in pairwise(levels)]) * nodes.inverse_scale(axis)
            hidden[axis] = step * step / 12
    return hidden
