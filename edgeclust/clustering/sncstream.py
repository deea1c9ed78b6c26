"""SNCStream+: a network of micro-clusters."""

from typing import Unpack

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.density import NEIGHBOURS
from edgeclust.clustering.distances import Metric
from edgeclust.clustering.network import Network, Wiring
from edgeclust.clustering.parameters import NetworkOptions, NetworkParameters, checked
from edgeclust.clustering.unions import Unions
from edgeclust.records.views import Node, Picture

SMALL_NETWORK = 128  # wired afresh each time, which takes less than it is worth to hold its edges
UNWIRED = Wiring()


class SNCStream(Clusterer):
    """SNCStream+ (Barddal, Gomes, Enembreck and Barthès, 2016).

    A point joins the nearest micro-cluster within `radius`, or starts one. Each potential micro-cluster
    has edges to its `omega` nearest, kept up by rewiring. Clusters are the network's components once the
    edges across valleys of density are cut, or those longer than `cut` if that is given.
    Memory is at most `footprint()`. The parameters are in docs/clustering.md.

    >>> from random import Random
    >>> noise = Random(1).gauss
    >>> model = SNCStream()
    >>> for turn in range(600):
    ...     model.learn_one([noise(90 if turn % 3 else 3, 1), noise(-18, 0.5)])
    >>> [(mode.id, round(mode.center[0])) for mode in model.clusters()]
    [(0, 90), (1, 3)]
    >>> model.predict_many([[3, -18], [90, -18], [45, -18]]).tolist()
    [1, 0, -1]
    >>> model.score_one([3, -18]) < 1 < model.score_one([3, -6])
    True
    >>> SNCStream.restore(model.save()).clusters() == model.clusters()
    True
    """

    title = "SNCStream+"

    def __init__(self, dimensions: int = 0, **options: Unpack[NetworkOptions]) -> None:
        self.own = checked(NetworkParameters, options)
        self.wiring = UNWIRED
        Clusterer.__init__(self, dimensions, self.own, self.own.radius)

    def footprint(self) -> int:
        edges = self.max_nodes * (4 * self.own.omega + 16) if self.max_nodes > SMALL_NETWORK else 0
        return Clusterer.footprint(self) + edges

    def _host(self, measured: bool) -> int:
        """The nearest potential micro-cluster within the radius, or else the nearest outlier one."""
        limit = self.radius * self.radius
        if not measured:
            self.nodes.search(self.min_weight, self.now - self.maturity, -1, limit)
        if self.nodes.closest_fit >= 0 and self.nodes.closest_fit_square <= limit:
            return self.nodes.closest_fit
        return self.nodes.closest if self.nodes.closest_square <= limit else -1

    def _network(self, members: list[int]) -> Network:
        metric = Metric(self.nodes, self.own.distance, self.own.fraction)
        return Network(metric, members, self.own.omega, self.wiring)

    def _group(self, members: list[int]) -> list[list[int]]:
        network = self._network(members)
        is_kept = self.own.rewiring == "dissipation" and len(members) > SMALL_NETWORK
        self.wiring = network.wiring() if is_kept else UNWIRED
        cut = self.own.cut
        if cut is None:
            return self._hills(network.neighbourhoods(NEIGHBOURS), network.links, self.own.omega)
        components = Unions(self.nodes.count)
        for node in members:
            self.nodes.set_reach(node, cut)
        for node, other in network.edges():
            self.nodes.aim(node)
            if self.nodes.square(other, cut * cut) <= cut * cut:
                components.join(node, other)
        return components.groups(members)

    def _draw(self, axes: tuple[str, ...]) -> Picture:
        """Micro-clusters with their deviations, and the edges that were not cut."""
        nodes = self.nodes
        drawn = []
        for node in range(nodes.count):
            centre = tuple([nodes.centre(node, axis) for axis in range(nodes.dimensions)])
            spread = tuple([nodes.spread(node, axis) for axis in range(nodes.dimensions)])
            drawn.append(Node(centre, spread, nodes.weight(node), nodes.cluster(node)))
        edges = self._network(self._members()).edges()
        kept = {
            (min(edge), max(edge)) for edge in edges if nodes.cluster(edge[0]) == nodes.cluster(edge[1]) >= 0
        }
        return Picture("network", axes, tuple(drawn), tuple(sorted(kept)))
