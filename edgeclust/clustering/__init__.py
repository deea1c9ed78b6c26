"""Stream clusterers that work in one pass and bounded memory, and find their own parameters."""

from edgeclust.clustering.base import Clusterer
from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream

__all__ = ["Clusterer", "DGStream", "SNCStream"]
