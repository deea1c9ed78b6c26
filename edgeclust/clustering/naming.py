"""Cluster ids that last while clusters drift, merge and part."""

from edgeclust.clustering.nodes import Nodes

GUEST_VOTE = 0.5  # of a node that came by a merger, so that on parting an id stays with its first owner


def name_groups(nodes: Nodes, groups: list[list[int]], next_id: int) -> tuple[int, float]:
    """Labels the nodes. Returns the next unused id, and the share of the weight whose label stayed.

    An id goes to the group that holds most of its weight. A group left without one takes back the id that
    most of it lost in a merger, or else a new one.
    """
    names: dict[int, int] = {}
    weights = [sum([nodes.weight(node) for node in group]) for group in groups]
    _claim(nodes, groups, names, None)
    _claim(nodes, groups, names, weights)
    labels = [-1] * nodes.count
    for place in sorted(range(len(groups)), key=weights.__getitem__, reverse=True):
        if place not in names:
            names[place] = next_id
            next_id += 1
        for node in groups[place]:
            labels[node] = names[place]
    living = {-1, *names.values()}
    total = stayed = 0.0
    for node in range(nodes.count):
        total += nodes.weight(node)
        if nodes.cluster(node) == labels[node]:
            stayed += nodes.weight(node)
        elif nodes.cluster(node) not in living:
            nodes.set_former(node, nodes.cluster(node))
        nodes.set_cluster(node, labels[node])
    return next_id, stayed / total if total else 1.0


def _claim(nodes: Nodes, groups: list[list[int]], names: dict[int, int], weights: list[float] | None) -> None:
    """Gives out the nodes' present ids or, with the groups' weights, their former ones."""
    shared: dict[tuple[int, int], float] = {}
    for place, group in enumerate(groups):
        for node in group:
            claim = place, nodes.cluster(node) if weights is None else nodes.former(node)
            is_guest = weights is None and nodes.former(node) not in (-1, nodes.cluster(node))
            shared[claim] = shared.get(claim, 0.0) + nodes.weight(node) * (GUEST_VOTE if is_guest else 1.0)
    taken = {-1, *names.values()}
    for place, name in sorted(shared, key=shared.__getitem__, reverse=True):
        if (
            place not in names
            and name not in taken
            and (weights is None or 2 * shared[place, name] > weights[place])
        ):
            names[place] = name
            taken.add(name)
