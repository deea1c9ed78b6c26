"""What the nodes tell of the data: each axis's scale, their spacing, and the best axis to index."""

from cython.cimports.libc.math import fabs, sqrt

from edgeclust.clustering.nodes import Nodes

INF = float("inf")
TRIM = 6.0  # deviations; further out lies under 3% of any weight
TRIM_ROUNDS = 8
SMALLEST = 1e-40
SAMPLE = 128


def learn_scale(nodes: Nodes) -> None:
    """Makes each axis's scale its standard deviation, and its origin its mean, both without wild values."""
    for axis in range(nodes.dimensions):
        mean, deviation = trimmed_moments(nodes, axis)
        nodes.set_axis(axis, deviation, mean)


def trimmed_moments(nodes: Nodes, axis: int) -> tuple[float, float]:
    mean = 0.0
    deviation = INF
    for _ in range(TRIM_ROUNDS):
        total = middle = squares = 0.0
        for node in range(nodes.count):
            value = nodes.centre(node, axis)
            if fabs(value - mean) <= TRIM * deviation:
                weight = nodes.weight(node)
                total += weight
                gap = value - middle
                middle += gap * (weight / total)
                squares += weight * (gap * (value - middle) + nodes.variance(node, axis))
        if squares <= 0 and deviation == INF:  # on a constant axis, any change counts as huge
            mean, deviation = middle, fabs(middle) * 1e-9
        if squares <= 0 or sqrt(squares / total) == deviation:
            break
        mean, deviation = middle, sqrt(squares / total)
    return mean, max(deviation, SMALLEST)


def spacing(nodes: Nodes, share: float) -> float:
    """The distance within which this share of the nodes has a neighbour. Overwrites the point."""
    squares = []
    for node in range(0, nodes.count, 1 + nodes.count // SAMPLE):
        weight = nodes.weight(node)
        nodes.aim(node)
        nodes.set_weight(node, 0.0)
        nodes.search(0.0, INF, -1, INF)
        nodes.set_weight(node, weight)
        squares.append(nodes.closest_square)
    return sqrt(sorted(squares)[int(share * len(squares))])


def best_axis(nodes: Nodes, radius: float) -> int:
    """The axis that alone most often shows two nodes to be more than a radius apart."""
    best = most = 0
    for axis in range(nodes.dimensions):
        apart = 0
        for node in range(1, nodes.count):
            gap = nodes.centre(node, axis) - nodes.centre(node // 2, axis)
            apart += fabs(gap) * nodes.inverse_scale(axis) > radius
        if apart > most:
            best, most = axis, apart
    return best
