"""DGStream: a sparse grid whose cells keep a few representatives."""

from typing import Unpack

from cython.cimports.libc.math import floor, isnan

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.dbscan import dbscan
from edgeclust.clustering.density import NEIGHBOURS
from edgeclust.clustering.modes import mode_of
from edgeclust.clustering.neighbours import Neighbours
from edgeclust.clustering.parameters import GridOptions, GridParameters, checked
from edgeclust.records.views import Node, Picture

NAN = float("nan")
GRID_AXES = 3  # with more, a cluster would straddle so many cells that none is dense
RADII_PER_CELL = 3.0  # representatives start a radius apart
MANY_AXES = 8
OFF_GRID = 1.2  # radii; with many axes a found radius spans a cluster, and a diagonal spans several
JUST_UNDER_ONE = 1 - 1e-9
LINKS = 12


class DGStream(Clusterer):
    """DGStream (Ahmed, Dalkilic and Erten, 2020).

    A point falls in a `cell` of a sparse grid, and moves the nearest of the cell's `representatives` or
    becomes one. Clusters come from DBSCAN on the representatives of dense cells: at every density in
    turn, or at the one that `eps` and `core_weight` give.
    Memory is at most `footprint()`. The parameters are in docs/clustering.md.

    >>> import numpy
    >>> random = numpy.random.default_rng(1)
    >>> model = DGStream(half_life=500)
    >>> for step in range(20):  # one cluster stays, and the other drifts away
    ...     model.learn_many(random.normal([(0, 0), (0, 0), (20 + step / 2, 0)] * 100, 1))
    ...     if step in (0, 19):
    ...         print([(mode.id, round(mode.center[0])) for mode in model.clusters()])
    [(0, 0), (1, 20)]
    [(0, 0), (1, 29)]
    """

    title = "DGStream"

    def __init__(self, dimensions: int = 0, **options: Unpack[GridOptions]) -> None:
        self.own = checked(GridParameters, options)
        self.representatives = self.own.representatives
        radius = None if self.own.cell is None else self.own.cell / RADII_PER_CELL
        Clusterer.__init__(self, dimensions, self.own, radius)

    @property
    def cell(self) -> float:
        """The side of a cell, in scaled units."""
        return RADII_PER_CELL * self.radius

    def _host(self, measured: bool) -> int:
        """The nearest representative in the point's cell, unless there is room for one well apart.

        No point is merged with one more than a cell's diagonal away, which axes off the grid would allow.
        """
        nodes = self.nodes
        near = self.radius * self.radius
        if (
            measured
            and nodes.closest >= 0
            and nodes.closest_square <= near
            and self._shares_cell(nodes.closest)
        ):
            return nodes.closest
        diagonal = best = GRID_AXES * RADII_PER_CELL * RADII_PER_CELL * near
        if self.finds_radius and nodes.dimensions > MANY_AXES:
            diagonal = best = OFF_GRID * OFF_GRID * near
        second, third = self._grid_axis(1), self._grid_axis(2)
        low, high = self._wall(nodes.axis, 0), self._wall(nodes.axis, 1)
        second_low, second_high = self._wall(second, 0), self._wall(second, 1)
        third_low, third_high = self._wall(third, 0), self._wall(third, 1)
        x_at, y_at, z_at = nodes.column(nodes.axis), nodes.column(second), nodes.column(third)
        host = -1
        residents = 0
        unplaced = nodes.last_unplaced() + 1
        skipped = max(0, nodes.rank_of(low) - unplaced)
        for place in range(nodes.count - skipped):
            node = nodes.order[place if place < unplaced else place + skipped]
            row = node * nodes.stride
            x, y, z = nodes.table[row + x_at], nodes.table[row + y_at], nodes.table[row + z_at]
            if x > high:
                break
            if (y < second_low) | (y > second_high) | (z < third_low) | (z > third_high):
                continue
            square = nodes.square(node, diagonal)
            if square <= diagonal and nodes.weight(node) > 0:
                residents += 1
                if square <= best:
                    host, best = node, square
        return host if best <= near or residents >= self.representatives else -1

    def _wall(self, axis: int, side: int) -> float:
        """The least (side 0) or greatest (side 1) raw value in the point's cell; NaN if it lacks the axis."""
        value = self.nodes.point[axis]
        if self.nodes.inverse_scale(axis) == 0:  # an axis of endless scale has no walls
            return NAN
        length = RADII_PER_CELL * self.radius / self.nodes.inverse_scale(axis)
        wall = self.nodes.origin(axis) + (self._cell_number(value, axis) + side * JUST_UNDER_ONE) * length
        return value if self.radius == 0 else max(wall, value) if side else min(wall, value)

    def _grid_axis(self, place: int) -> int:
        """The index's axis and those after it. With fewer than three, one comes twice."""
        axis = self.nodes.axis + place
        while axis >= self.nodes.dimensions:
            axis -= self.nodes.dimensions
        return axis

    def _cell_number(self, value: float, axis: int) -> float:
        """While cells have no size yet, each value has its own."""
        cells = (value - self.nodes.origin(axis)) * self.nodes.inverse_scale(axis)
        if self.radius == 0 or isnan(cells):
            return cells
        return floor(cells / (RADII_PER_CELL * self.radius))

    def _shares_cell(self, node: int) -> bool:
        """Whether a node lies in the point's cell, on the axes that both have."""
        for place in range(min(self.nodes.dimensions, GRID_AXES)):
            axis = self._grid_axis(place)
            here = self._cell_number(self.nodes.point[axis], axis)
            there = self._cell_number(self.nodes.centre(node, axis), axis)
            if here < there or here > there:
                return False
        return True

    def _cells(self) -> list[list[int]]:
        """The representatives of each occupied cell."""
        axes = [self._grid_axis(place) for place in range(min(self.nodes.dimensions, GRID_AXES))]
        cells: dict[tuple[float | None, ...], list[int]] = {}
        for node in range(self.nodes.count):
            numbers = [self._cell_number(self.nodes.centre(node, axis), axis) for axis in axes]
            cells.setdefault(tuple([None if isnan(number) else number for number in numbers]), []).append(
                node
            )
        return list(cells.values())

    def _members(self) -> list[int]:
        """The representatives of dense cells."""
        nodes = self.nodes
        dense = [
            cell for cell in self._cells() if sum([nodes.weight(node) for node in cell]) >= self.min_weight
        ]
        return sorted(
            [node for cell in dense for node in cell if nodes.birth(node) <= self.now - self.maturity]
        )

    def _group(self, members: list[int]) -> list[list[int]]:
        if self.own.eps is not None:
            for node in members:
                self.nodes.set_reach(node, self.own.eps)
            return dbscan(self.nodes, members, self.own.eps, self.own.core_weight)
        near = Neighbours(self.nodes, members, NEIGHBOURS)
        for node in members:
            near.search(node)
        return self._hills(near, near, LINKS)

    def _draw(self, axes: tuple[str, ...]) -> Picture:
        """Occupied cells, each in the cluster of its heaviest representative."""
        nodes = self.nodes
        drawn = []
        for cell in self._cells():
            mode = mode_of(
                nodes, nodes.cluster(max([(nodes.weight(node), node) for node in cell])[1]), cell, 1.0
            )
            centre, extent = list(mode.center), list(mode.spread)
            for place in range(min(nodes.dimensions, GRID_AXES) if self.radius else 0):
                axis = self._grid_axis(place)
                if nodes.inverse_scale(axis) == 0:
                    continue
                side = self.cell / nodes.inverse_scale(axis)
                centre[axis] = nodes.origin(axis) + (self._cell_number(centre[axis], axis) + 0.5) * side
                extent[axis] = side / 2
            drawn.append(Node(tuple(centre), tuple(extent), mode.weight, mode.id))
        return Picture("grid", axes, tuple(drawn))
