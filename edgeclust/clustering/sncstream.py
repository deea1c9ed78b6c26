"""SNCStream+: a network of micro-clusters."""

from typing import Any

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.parameters import NetworkParameters, checked


class SNCStream(Clusterer):
    def __init__(self, dimensions: int = 0, **given: Any) -> None:
        parameters = checked(NetworkParameters, given)
        Clusterer.__init__(self, dimensions, parameters, parameters.radius)

    def _host(self, measured: bool) -> int:
        """The nearest potential micro-cluster within the radius, or else the nearest outlier one."""
        limit = self.radius * self.radius
        if not measured:
            self.nodes.search(self.min_weight, self.now - self.maturity, limit)
        if self.nodes.closest_fit >= 0 and self.nodes.closest_fit_square <= limit:
            return self.nodes.closest_fit
        return self.nodes.closest if self.nodes.closest_square <= limit else -1
