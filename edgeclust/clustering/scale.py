"""Each axis's scale, learned from the nodes, so that units do not matter."""

from cython.cimports.libc.math import fabs, isnan, sqrt

from edgeclust.clustering.nodes import Nodes

INF = float("inf")
TRIM = 6.0  # deviations; further out lies under 3% of any weight
TRIM_ROUNDS = 8


def learn_scale(nodes: Nodes) -> None:
    for axis in range(nodes.dimensions):
        nodes.point[nodes.dimensions + axis] = 1.0 / _deviation(nodes, axis)


def _deviation(nodes: Nodes, axis: int) -> float:
    """The standard deviation without wild values. On a constant axis, any change counts as huge."""
    mean = 0.0
    deviation = INF
    for _ in range(TRIM_ROUNDS):
        total = middle = squares = 0.0
        for node in range(nodes.count):
            value = nodes.centre(node, axis)
            if not isnan(value) and fabs(value - mean) <= TRIM * deviation:
                weight = nodes.weight(node)
                total += weight
                gap = value - middle
                middle += gap * (weight / total)
                squares += weight * (gap * (value - middle) + nodes.variance(node, axis))
        if squares <= 0:
            return deviation if deviation < INF else max(fabs(middle) * 1e-9, 1e-40)
        if sqrt(squares / total) == deviation:
            break
        mean, deviation = middle, sqrt(squares / total)
    return deviation
