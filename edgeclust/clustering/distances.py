"""The distances by which SNCStream+ may choose a node's neighbours."""

from cython.cimports.libc.math import fabs, isnan, pow, sqrt

from edgeclust.arrays import doubles
from edgeclust.clustering.nodes import Nodes
from edgeclust.clustering.scale import trimmed_moments


class Metric:
    """Each leaves out its final root, since only the order counts."""

    def __init__(self, nodes: Nodes, name: str, fraction: float) -> None:
        self.nodes = nodes
        self.is_indexed = name == "l2"
        self.is_cosine = name == "cosine"
        self.power = {"l1": 1.0, "fractional": fraction}.get(name, 2.0)
        self.factors = doubles(nodes.dimensions)
        for axis in range(nodes.dimensions):
            own_scale = name == "mahalanobis"
            self.factors[axis] = (
                1 / trimmed_moments(nodes, axis)[1] if own_scale else nodes.inverse_scale(axis)
            )

    def between(self, node: int, other: int) -> float:
        if self.is_cosine:
            return self._cosine(node, other)
        total = 0.0
        for axis in range(self.nodes.dimensions):
            gap = (self.nodes.centre(node, axis) - self.nodes.centre(other, axis)) * self.factors[axis]
            if not isnan(gap):
                total += (
                    gap * gap
                    if self.power == 2
                    else fabs(gap)
                    if self.power == 1
                    else pow(fabs(gap), self.power)
                )
        return total

    def _cosine(self, node: int, other: int) -> float:
        """A centre at the origin has no direction, and counts as at right angles to all."""
        product = first_square = second_square = 0.0
        for axis in range(self.nodes.dimensions):
            first = (self.nodes.centre(node, axis) - self.nodes.origin(axis)) * self.factors[axis]
            second = (self.nodes.centre(other, axis) - self.nodes.origin(axis)) * self.factors[axis]
            if not isnan(first * second):
                product += first * second
                first_square += first * first
                second_square += second * second
        lengths = sqrt(first_square) * sqrt(second_square)
        return 1.0 - product / lengths if lengths > 0 else 1.0
