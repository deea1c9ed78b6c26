"""The network of SNCStream+: each potential micro-cluster owns an edge to its omega nearest."""

from array import array

from msgspec import Struct

from edgeclust.arrays import doubles, from_bytes, ints, to_bytes
from edgeclust.clustering.distances import Metric
from edgeclust.clustering.neighbours import Neighbours

INF = float("inf")
MOVED = 1.5  # a node has moved when its longest edge has changed by this factor


class Wiring(Struct, frozen=True, gc=False):
    """A network as it was left: each node's serial, the places of its neighbours, and its longest edge."""

    serials: bytes = b""
    targets: bytes = b""
    longest: bytes = b""


class Network:
    """Brings an earlier wiring up to date. An edge is measured once, and its length then remembered."""

    def __init__(self, metric: Metric, members: list[int], omega: int, earlier: Wiring) -> None:
        self.metric = metric
        self.links = Neighbours(metric.nodes, members, max(1, min(omega, len(members) - 1)))
        self.seen = ints(metric.nodes.count, -1)
        self.found = ints(metric.nodes.count)
        self.walks = 0
        settled = self._recall(earlier)
        inserted = [node for node in members if node not in settled]
        for node in inserted:
            self._insert(node)
        self._dissipate(inserted)

    def _recall(self, earlier: Wiring) -> set[int]:
        """Restores the edges of the nodes that have neither moved nor lost a neighbour, and returns those."""
        links = self.links
        by_serial = {links.nodes.serial(node): node for node in links.members}
        now = array("i", [by_serial.get(serial, -1) for serial in from_bytes("q", earlier.serials)])
        targets, longest = from_bytes("i", earlier.targets), from_bytes("d", earlier.longest)
        settled: set[int] = set()
        if len(targets) != len(now) * links.width or len(longest) != len(now):
            return settled
        for before in range(len(now)):
            node = now[before]
            if node >= 0:
                for place in range(links.width):
                    target = targets[before * links.width + place]
                    other = now[target] if 0 <= target < len(now) else -1
                    if other >= 0:
                        links.offer(node, other, self.metric.between(node, other))
                if longest[before] / MOVED <= links.limit(node) <= longest[before] * MOVED:
                    settled.add(node)
        return settled

    def _insert(self, node: int) -> None:
        links = self.links
        if self.metric.is_indexed:
            links.search(node)
        else:
            links.sizes[node] = 0
            for other in links.members:
                if other != node:
                    links.offer(node, other, self.metric.between(node, other))

    def _dissipate(self, inserted: list[int]) -> None:
        """Rewiring spreads from the inserted nodes to their neighbours, and on while it changes anything."""
        links = self.links
        visited = ints(links.nodes.count)
        for node in inserted:
            visited[node] = 1
        queue = list(inserted)
        while queue:
            node = queue.pop()
            for place in range(links.sizes[node]):
                other = links.other(node, place)
                changed = not links.has(other, node, links.width) and links.offer(
                    other, node, links.distance(node, place)
                )
                if not visited[other]:
                    visited[other] = 1
                    if self._rewire(other) or changed:
                        queue.append(other)

    def _rewire(self, node: int) -> bool:
        """Gives a node the nearest within two hops. True if that changed its edges."""
        links = self.links
        changed = False
        kept = links.sizes[node]
        for place in range(1 + kept, self._walk(node, 1 + kept, links.nodes.count)):
            other = self.found[place]
            changed |= links.offer(node, other, self.metric.between(node, other))
        return changed

    def _walk(self, start: int, expanded: int, enough: int) -> int:
        """Lists nodes breadth first in `found`, following the edges of no more than the first `expanded`."""
        links = self.links
        self.walks += 1
        self.found[0] = start
        self.seen[start] = self.walks
        count = 1
        done = 0
        while done < min(count, expanded) and count < enough:
            node = self.found[done]
            done += 1
            for place in range(links.sizes[node]):
                other = links.other(node, place)
                if self.seen[other] != self.walks:
                    self.seen[other] = self.walks
                    self.found[count] = other
                    count += 1
        return count

    def neighbourhoods(self, width: int) -> Neighbours:
        """Each node's nearest by squared scaled distance, among those a few hops away."""
        nodes = self.links.nodes
        near = Neighbours(nodes, self.links.members, width)
        for node in near.members:
            nodes.aim(node)
            for place in range(1, self._walk(node, nodes.count, width + width // 2)):
                near.offer(node, self.found[place], nodes.square(self.found[place], INF))
        return near

    def edges(self) -> list[tuple[int, int]]:
        links = self.links
        return [
            (node, links.other(node, place)) for node in links.members for place in range(links.sizes[node])
        ]

    def wiring(self) -> Wiring:
        links = self.links
        places = ints(links.nodes.count)
        longest = doubles(len(links.members))
        for place, node in enumerate(links.members):
            places[node], longest[place] = place, links.limit(node)
        serials = array("q", [links.nodes.serial(node) for node in links.members])
        targets = ints(len(links.members) * links.width)
        for place, node in enumerate(links.members):
            for edge in range(links.sizes[node]):
                targets[place * links.width + edge] = places[links.other(node, edge)]
        return Wiring(to_bytes(serials), to_bytes(targets), to_bytes(longest))
