"""Each node's nearest others, nearest first."""

from edgeclust.arrays import doubles, ints
from edgeclust.clustering.nodes import Nodes

INF = float("inf")


class Neighbours:
    """Up to `width` others for each node that is a member, with any measure of distance to each."""

    def __init__(self, nodes: Nodes, members: list[int], width: int) -> None:
        self.nodes = nodes
        self.members = members
        self.width = width
        self.is_member = ints(nodes.count)
        for node in members:
            self.is_member[node] = 1
        self.sizes = ints(nodes.count)
        self.others = ints(nodes.count * width)
        self.distances = doubles(nodes.count * width)

    def other(self, node: int, place: int) -> int:
        return self.others[node * self.width + place]

    def distance(self, node: int, place: int) -> float:
        return self.distances[node * self.width + place]

    def limit(self, node: int) -> float:
        """The distance that another must be under to get a place."""
        return self.distance(node, self.width - 1) if self.sizes[node] == self.width else INF

    def has(self, node: int, other: int, among: int) -> bool:
        """Whether the other is among so many of the node's nearest."""
        among = min(among, self.sizes[node])
        place = 0
        while place < among and self.other(node, place) != other:
            place += 1
        return place < among

    def offer(self, node: int, other: int, distance: float) -> bool:
        """Takes one that is not yet listed, if it is near enough."""
        if not distance < self.limit(node):
            return False
        if self.sizes[node] < self.width:
            self.sizes[node] += 1
        first = node * self.width
        at = first + self.sizes[node] - 1
        while at > first and self.distances[at - 1] > distance:
            self.others[at], self.distances[at] = self.others[at - 1], self.distances[at - 1]
            at -= 1
        self.others[at], self.distances[at] = other, distance
        return True

    def search(self, node: int) -> None:
        """Lists a node's nearest by squared scaled distance, walking outward on the index."""
        nodes = self.nodes
        nodes.aim(node)
        self.sizes[node] = 0
        above = below = nodes.rank(node)
        while below >= 0 or above < nodes.count:
            above = above + 1 if self._try(node, above + 1) else nodes.count
            below = below - 1 if self._try(node, below - 1) else -1

    def _try(self, node: int, rank: int) -> bool:
        """Offers the node of a rank. False once there is no use in going further that way."""
        nodes = self.nodes
        limit = self.limit(node)
        if not 0 <= rank < nodes.count:
            return False
        if nodes.beyond(rank, limit):
            return nodes.key(0) == -INF  # some lack the index's axis, and may yet be near
        if self.is_member[nodes.order[rank]]:
            self.offer(node, nodes.order[rank], nodes.square(nodes.order[rank], limit))
        return True
