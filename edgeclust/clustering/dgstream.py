"""DGStream: a sparse grid whose cells keep a few representatives."""

from typing import Any

from cython.cimports.libc.math import floor

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.parameters import GridParameters, checked

INF = float("inf")
GRID_AXES = 3
RADII_PER_CELL = 3.0


class DGStream(Clusterer):
    def __init__(self, dimensions: int = 0, **given: Any) -> None:
        parameters = checked(GridParameters, given)
        self.representatives = parameters.representatives
        radius = None if parameters.cell is None else parameters.cell / RADII_PER_CELL
        Clusterer.__init__(self, dimensions, parameters, radius)

    def _host(self, measured: bool) -> int:
        """The nearest representative in the point's cell, unless there is room for one well apart."""
        nodes = self.nodes
        near = self.radius * self.radius
        if measured and nodes.closest_square <= near and self._shares_cell(nodes.closest):
            return nodes.closest
        side = RADII_PER_CELL * self.radius
        diagonal = best = GRID_AXES * side * side
        host = -1
        residents = 0
        start = nodes.rank_of(nodes.point[nodes.axis] - side / nodes.inverse_scale(nodes.axis))
        for rank in range(start, nodes.count):
            if rank > start and nodes.beyond(rank, side * side):
                break
            node = nodes.order[rank]
            square = nodes.square(node, diagonal)
            if square <= diagonal and self._shares_cell(node):
                residents += 1
                if square <= best:
                    host, best = node, square
        return host if best <= near or residents >= self.representatives else -1

    def _shares_cell(self, node: int) -> bool:
        """Whether a node lies in the point's cell, on the axes that both have."""
        if self.radius == 0:
            return True
        for axis in range(min(self.nodes.dimensions, GRID_AXES)):
            cells = self.nodes.inverse_scale(axis) / (RADII_PER_CELL * self.radius)
            here, there = self.nodes.point[axis] * cells, self.nodes.centre(node, axis) * cells
            if here == here and there == there and floor(here) != floor(there):
                return False
        return True
