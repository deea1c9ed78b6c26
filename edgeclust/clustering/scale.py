"""What the nodes tell of the data: each axis's scale, their spacing, and the best axis to index."""

from cython.cimports.libc.math import exp, fabs, isnan, log, sqrt

from edgeclust.clustering.nodes import Nodes

INF = float("inf")
TRIM = 6.0  # deviations; further out lies under 3% of any weight
TRIM_ROUNDS = 8
SMALLEST = 1e-40
SAMPLE = 128
SLICES = 8.0
NARROWEST = 0.01  # of the deviation, or one sharp peak would let its axis outweigh all others


def learn_scale(nodes: Nodes) -> float:
    """Makes each axis's origin its mean, and its scale its deviation, less the gaps between clusters.

    Returns the factor by which the scales typically grew.
    """
    logs = 0.0
    for axis in range(nodes.dimensions):
        mean, deviation = trimmed_moments(nodes, axis)
        scale = max(NARROWEST * deviation, min(deviation, _gapless_deviation(nodes, axis)))
        logs += log(scale * nodes.inverse_scale(axis))
        nodes.set_axis(axis, scale, mean)
    return exp(logs / nodes.dimensions)


def _gapless_deviation(nodes: Nodes, axis: int) -> float:
    """From the typical width of an equal slice of the weight. A gap widens only the slice that spans it.

    Gaps would otherwise squeeze far clusters into strips. Slices of one repeated value are left out.
    """
    values = [nodes.centre(node, axis) for node in range(nodes.count)]
    known = [node for node in range(nodes.count) if not isnan(nodes.centre(node, axis))]
    portion = sum([nodes.weight(node) for node in known]) / SLICES
    logs = counted = total = middle = squares = 0.0
    for node in sorted(known, key=values.__getitem__):
        weight = nodes.weight(node)
        total += weight
        gap = nodes.centre(node, axis) - middle
        middle += gap * (weight / total)
        squares += weight * (gap * (nodes.centre(node, axis) - middle) + nodes.variance(node, axis))
        if total >= portion:
            if squares > 0:
                logs += total * log(squares / total) / 2
                counted += total
            total = middle = squares = 0.0
    return SLICES * exp(logs / counted) if counted > 0 else INF


def trimmed_moments(nodes: Nodes, axis: int) -> tuple[float, float]:
    """The mean and deviation, without wild values."""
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
