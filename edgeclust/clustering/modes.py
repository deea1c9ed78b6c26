"""Nodes summed up in raw units."""

from math import isnan, nan, sqrt

from edgeclust.clustering.nodes import Nodes
from edgeclust.records.summaries import Mode


def mode_of(nodes: Nodes, name: int, members: list[int], total: float) -> Mode:
    """The centre and spread are NaN on an axis that none of the nodes has."""
    centre, spread = [], []
    for axis in range(nodes.dimensions):
        known = mean = squares = 0.0
        for node in members:
            value, weight = nodes.centre(node, axis), nodes.weight(node)
            if not isnan(value):
                known += weight
                gap = value - mean
                mean += gap * (weight / known)
                squares += weight * (gap * (value - mean) + nodes.variance(node, axis))
        centre.append(mean if known else nan)
        spread.append(sqrt(max(squares, 0.0) / known) if known else nan)
    return Mode(name, sum(map(nodes.weight, members)) / total, tuple(centre), tuple(spread))
