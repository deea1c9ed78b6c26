"""What both clusterers offer."""

import sys
from collections import Counter
from typing import Any

import msgspec
from cython.cimports.libc.math import isnan, sqrt

from edgeclust.arrays import from_bytes, to_bytes
from edgeclust.clustering.online import Online
from edgeclust.clustering.parameters import Parameters
from edgeclust.records.summaries import Mode
from edgeclust.records.views import Node, Picture


class Clusterer(Online):
    """A stream clusterer."""

    def __init__(self, dimensions: int, parameters: Parameters, radius: float | None) -> None:
        Online.__init__(self, dimensions, parameters, radius)
        self.next_id = 0

    def learn_one(self, x: Any, time: float | None = None, weight: float = 1.0) -> None:
        if not self.nodes.dimensions:
            self.add_dimensions(len(x))
        for axis in range(self.nodes.dimensions):
            self.nodes.point[axis] = x[axis]
        self.absorb(self.points if time is None else time, weight, False)

    def recluster(self) -> None:
        """Brings the clusters up to date."""
        nodes = self.nodes
        left = {node for node in range(nodes.count) if nodes.weight(node) >= self.min_weight}
        groups = []
        reach = (3 * self.radius) ** 2
        while left:
            group = [left.pop()]
            for node in group:
                nodes.aim(node)
                near = [other for other in left if nodes.square(other, reach) <= reach]
                left.difference_update(near)
                group += near
            groups.append(group)
        shared: Counter[tuple[int, int]] = Counter()
        for place, group in enumerate(groups):
            for node in group:
                shared[place, nodes.cluster(node)] += nodes.weight(node)
        names: dict[int, int] = {}
        for (place, name), _ in shared.most_common():
            if name >= 0 and place not in names and name not in names.values():
                names[place] = name
        for node in range(nodes.count):
            nodes.set_cluster(node, -1)
        for place, group in enumerate(groups):
            if place not in names:
                names[place] = self.next_id
                self.next_id += 1
            for node in group:
                nodes.set_cluster(node, names[place])
        self.unclustered = 0

    def clusters(self) -> tuple[Mode, ...]:
        """Each cluster's share of the weight, and its mean and deviation in raw units, by id."""
        if self.unclustered:
            self.recluster()
        members: dict[int, list[int]] = {}
        total = 0.0
        for node in range(self.nodes.count):
            members.setdefault(self.nodes.cluster(node), []).append(node)
            total += self.nodes.weight(node)
        return tuple([self._mode(name, members[name], total) for name in sorted(members) if name >= 0])

    def _mode(self, name: int, members: list[int], total: float) -> Mode:
        centre, spread = [], []
        for axis in range(self.nodes.dimensions):
            known = mean = squares = 0.0
            for node in members:
                value, weight = self.nodes.centre(node, axis), self.nodes.weight(node)
                if not isnan(value):
                    known += weight
                    gap = value - mean
                    mean += gap * (weight / known)
                    squares += weight * (gap * (value - mean) + self.nodes.variance(node, axis))
            centre.append(mean if known else float("nan"))
            spread.append(sqrt(max(squares, 0.0) / known) if known else float("nan"))
        share = sum([self.nodes.weight(node) for node in members]) / total
        return Mode(name, share, tuple(centre), tuple(spread))

    def picture(self, axes: tuple[str, ...]) -> Picture:
        """The nodes in raw units, for drawing."""
        self.clusters()
        nodes = self.nodes
        every = range(nodes.dimensions)
        drawn = [
            Node(
                tuple([nodes.centre(node, axis) for axis in every]),
                tuple([nodes.spread(node, axis) for axis in every]),
                nodes.weight(node),
                nodes.cluster(node),
            )
            for node in range(nodes.count)
        ]
        return Picture("network" if hasattr(self.parameters, "radius") else "grid", axes, tuple(drawn))

    def footprint(self) -> int:
        """The most bytes that the model holds with its present dimensions."""
        rows = (self.max_nodes + 1) * (8 * self.nodes.stride + 8) + 16 * self.nodes.dimensions
        return rows + 900 + sys.getsizeof(self) + sys.getsizeof(self.nodes) + sys.getsizeof(self.parameters)

    def save(self) -> bytes:
        nodes = self.nodes
        arrays = to_bytes(nodes.point), to_bytes(nodes.table[: nodes.count * nodes.stride])
        counts = self.points, self.evictions, self.unclustered, self.next_id, nodes.serials, self.nearest
        times = self.now, self.faded_at, self.next_fade, self.radius, self.min_weight, self.maturity
        given = msgspec.structs.asdict(self.parameters)
        return msgspec.msgpack.encode((given, self.max_nodes, self.finds_scale, arrays, counts, times))

    @classmethod
    def restore(cls, data: bytes) -> Any:
        given, max_nodes, finds_scale, arrays, counts, times = msgspec.msgpack.decode(data)
        model = cls(len(arrays[0]) // 16, **given)
        model._load(max_nodes, finds_scale, arrays, counts, times)
        return model

    def _load(self, max_nodes: int, finds_scale: bool, arrays: Any, counts: Any, times: Any) -> None:
        nodes = self.nodes
        self.max_nodes, self.finds_scale = max_nodes, finds_scale
        self.points, self.evictions, self.unclustered, self.next_id, nodes.serials, self.nearest = counts
        self.now, self.faded_at, self.next_fade, self.radius, self.min_weight, self.maturity = times
        nodes.point, nodes.table = from_bytes("d", arrays[0]), from_bytes("d", arrays[1])
        nodes.count = len(nodes.table) // nodes.stride
        nodes.reshape(nodes.count, nodes.dimensions)
