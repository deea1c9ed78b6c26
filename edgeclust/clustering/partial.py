"""Nodes that lack axes. Each seems near to everything, so it would fake both peaks and bridges."""

from cython.cimports.libc.math import isnan, sqrt

from edgeclust.clustering.nodes import Nodes

INF = float("inf")
WHOLE = 0.8  # a node is partial unless it has more than this share of the fullest node's axes


def split_partial(nodes: Nodes, members: list[int]) -> tuple[list[int], list[int]]:
    """The whole nodes, and the partial ones."""
    known = [_known_axes(nodes, node) for node in members]
    least = WHOLE * max(known)
    whole = [node for node, axes in zip(members, known, strict=True) if axes > least]
    return whole, [node for node, axes in zip(members, known, strict=True) if axes <= least]


def adopt(nodes: Nodes, partial: list[int], groups: list[list[int]]) -> list[int]:
    """Adds each to the group of the nearest node, if that one's label carries so far. Returns the rest."""
    hosts = [(node, group) for group in groups for node in group]
    rest: list[int] = []
    for node in partial:
        nodes.aim(node)
        best = INF
        nearest = -1
        home = rest
        for other, group in hosts:
            square = nodes.square(other, best)
            if square < best:
                best, nearest, home = square, other, group
        if nearest >= 0 and sqrt(best) <= nodes.reach(nearest):
            home.append(node)
            nodes.set_reach(node, nodes.reach(nearest))
        else:
            rest.append(node)
    return rest


def _known_axes(nodes: Nodes, node: int) -> int:
    known = 0
    for axis in range(nodes.dimensions):
        known += not isnan(nodes.centre(node, axis))
    return known
