"""Parts a hill where one axis alone shows an empty stretch.

A few coarse nodes, or axes that hold only noise, blur the density. But each node knows its variance on
each axis, and 3 ± 1 watts is not 120 ± 4, whatever the scale and the other axes say.
"""

from bisect import bisect
from itertools import pairwise

from cython.cimports.libc.math import isnan, sqrt

from edgeclust.clustering.density import Density

APART = 3.0  # between two means, in sums of deviations; the halves of an even spread are 1.73 apart
MOAT_FROM = 2.0  # deviations from the mean of the lighter side
MOAT_TO = 5.0
MOAT_SHARE = 0.25  # of that side's points; the end of a tail has more beside it than in it


class Stretch:
    """Neighbouring nodes on one axis, summed up in scaled units."""

    def __init__(self, points: float, mean: float, variance: float) -> None:
        self.points = points
        self.mean = mean
        self.variance = variance

    def take(self, other: "Stretch") -> None:
        self.points += other.points
        share = other.points / self.points
        gap = other.mean - self.mean
        self.mean += share * gap
        self.variance = (1 - share) * (self.variance + share * gap * gap) + share * other.variance


class Chasms:
    def __init__(self, density: Density, contrast: float, fewest: float) -> None:
        self.density = density
        self.nodes = density.near.nodes
        self.apart = APART * max(1.0, contrast)
        self.fewest = fewest  # points on each side

    def part(self, hills: list[list[int]]) -> list[list[int]]:
        parts = []
        waiting = hills[::-1]
        while waiting:
            hill = waiting.pop()
            for axis in range(self.nodes.dimensions):
                cuts = self._cuts(hill, axis)
                sides = self._sides(hill, axis, cuts) if cuts else [hill]
                if len(sides) > 1:
                    waiting += sides
                    break
            else:
                parts.append(hill)
        return parts

    def _place(self, node: int, axis: int) -> float:
        return self.nodes.centre(node, axis) * self.nodes.inverse_scale(axis)

    def _sides(self, hill: list[int], axis: int, cuts: list[float]) -> list[list[int]]:
        sides: dict[int, list[int]] = {}
        for node in hill:
            sides.setdefault(bisect(cuts, self._place(node, axis)), []).append(node)
        return list(sides.values())

    def _cuts(self, hill: list[int], axis: int) -> list[float]:
        stretches = [stretch for stretch in self._stretches(hill, axis) if stretch.points >= self.fewest]
        cuts = []
        for low, high in pairwise(stretches):
            if self._has_moat(hill, axis, low, high):
                share = sqrt(low.variance) / (sqrt(low.variance) + sqrt(high.variance))
                cuts.append(low.mean + share * (high.mean - low.mean))
        return cuts

    def _stretches(self, hill: list[int], axis: int) -> list[Stretch]:
        """From left to right, each well apart from the last. A light node may lie anywhere in its ball."""
        density = self.density
        inverse = self.nodes.inverse_scale(axis)
        places = [self._place(node, axis) for node in hill]
        known = [at for at in range(len(hill)) if not isnan(places[at])]
        stretches: list[Stretch] = []
        for at in sorted(known, key=places.__getitem__):
            node = hill[at]
            points = density.points[node]
            variance = max(self.nodes.variance(node, axis) * inverse * inverse, density.rounding[axis])
            stretch = Stretch(
                points, places[at], variance + density.fine_square[node] / max(1.0, points * points)
            )
            while stretches and not self._stand_apart(stretches[len(stretches) - 1], stretch):
                last = stretches.pop()
                last.take(stretch)
                stretch = last
            stretches.append(stretch)
        return stretches

    def _stand_apart(self, low: Stretch, high: Stretch) -> bool:
        needed = self.apart * (sqrt(low.variance) + sqrt(high.variance))
        return high.mean - low.mean > max(needed, self.density.radius)

    def _has_moat(self, hill: list[int], axis: int, low: Stretch, high: Stretch) -> bool:
        light = low if low.points < high.points else high
        inward = sqrt(light.variance) if light is low else -sqrt(light.variance)
        beside = 0.0
        for node in hill:
            if MOAT_FROM < (self._place(node, axis) - light.mean) / inward < MOAT_TO:
                beside += self.density.points[node]
        return beside < MOAT_SHARE * light.points
