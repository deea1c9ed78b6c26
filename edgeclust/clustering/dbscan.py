"""DBSCAN on weighted nodes, at one given radius."""

from edgeclust.arrays import doubles, ints
from edgeclust.clustering.nodes import Nodes
from edgeclust.clustering.unions import Unions

CORE_SHARE = 0.8  # of the weight that the average point has within eps


def dbscan(nodes: Nodes, members: list[int], eps: float, core_weight: float | None) -> list[list[int]]:
    """The nodes of each cluster. A node is a core if `core_weight` lies within `eps` of it."""
    taking_part = ints(nodes.count)
    for node in members:
        taking_part[node] = 1
    around = doubles(nodes.count)
    for node in members:
        around[node] = sum([nodes.weight(other) for other in _within(nodes, node, eps) if taking_part[other]])
    if core_weight is None:
        total = sum([nodes.weight(node) for node in members])
        core_weight = CORE_SHARE * sum([nodes.weight(node) * around[node] for node in members]) / total
    clusters = Unions(nodes.count)
    clustered = []
    for node in members:
        cores = [other for other in _within(nodes, node, eps) if around[other] >= core_weight]
        if cores:
            clustered.append(node)
            for core in cores if around[node] >= core_weight else [max(cores, key=around.__getitem__)]:
                clusters.join(core, node)
    return clusters.groups(clustered)


def _within(nodes: Nodes, node: int, eps: float) -> list[int]:
    nodes.aim(node)
    return [other for other in range(nodes.count) if nodes.square(other, eps * eps) <= eps * eps]
