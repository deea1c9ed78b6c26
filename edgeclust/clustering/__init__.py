"""Stream clusterers that work in one pass and bounded memory, and find their own parameters."""

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream

ALGORITHMS: dict[str, type[SNCStream] | type[DGStream]] = {"sncstream": SNCStream, "dgstream": DGStream}

__all__ = ["ALGORITHMS", "Clusterer", "DGStream", "SNCStream"]
