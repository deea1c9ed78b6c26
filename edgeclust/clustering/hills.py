"""Clusters as hills of density that stand out from their valleys by more than chance."""

from cython.cimports.libc.math import log, sqrt

from edgeclust.arrays import doubles, ints
from edgeclust.clustering.density import Density
from edgeclust.clustering.neighbours import Neighbours
from edgeclust.clustering.unions import Unions

Borders = dict[tuple[int, int], tuple[float, float]]  # two hills: their links' weight, and weighted levels

INF = float("inf")
SHALLOWEST = 0.3  # in log density: a dip of a quarter is no valley, however many points show it
# The depth that a valley needs, in deviations of chance, is the sum of the next four.
BORDER_CHANCES = 1.05
LENGTH_CHANCES = 0.4  # the longer a hill, the more places it has for a chance dip
CHAIN_CHANCES = 2.0  # any gap cuts right through a thin chain
FLANK_CHANCES = 8.0  # times the share of the smaller hill's links that cross: much, for a bump on a flank
ALIKE = 1.5  # in log density: hills that differ by more are not pieces of one chain
SUMMIT_CHANCES = 1.4  # standard errors that are taken off a hill's height


class Hills:
    """Groups the nodes along their links, with no length or density given."""

    def __init__(self, density: Density, contrast: float, fewest: float) -> None:
        nodes = density.near.nodes
        self.density = density
        self.contrast = contrast
        self.fewest = fewest  # points in a cluster
        self.unions = Unions(nodes.count)
        # Sums over each hill, held at its root: its points, their levels, and how many balls they fill.
        self.points, self.levels = doubles(nodes.count), doubles(nodes.count)
        self.balls = doubles(nodes.count)
        self.heavier, self.wider = doubles(nodes.count), doubles(nodes.count)
        self.summits = doubles(nodes.count)  # the greatest height that any part has proven
        self.stands = ints(nodes.count)
        self.link_levels: list[float] = []

    def _gather(self, links: Neighbours, width: int) -> None:
        nodes, density = links.nodes, self.density
        self.width = width
        self.starts, self.ends = ints(nodes.count * width), ints(nodes.count * width)
        self.counts = ints(nodes.count * width)  # 2 for a link that both ends own, which is listed once
        for node in links.members:
            self.points[node] = density.points[node]
            self.levels[node] = density.points[node] * density.level[node]
            self.balls[node] = density.points[node] / density.mass[node]
            self.heavier[node], self.wider[node] = density.heavier[node], density.wider[node]
            self.summits[node] = self._proven_height(node)
            nodes.aim(node)
            for place in range(min(width, links.sizes[node])):
                other = links.other(node, place)
                is_mutual = links.has(other, node, width)
                if is_mutual and other < node:
                    continue
                self.counts[len(self.link_levels)] = 1 + is_mutual
                self.starts[len(self.link_levels)], self.ends[len(self.link_levels)] = node, other
                self.link_levels.append(density.between(node, other, nodes.square(other, INF)))

    def find(self, links: Neighbours, width: int) -> list[list[int]]:
        """The nodes of each cluster, along each node's first `width` links. Those in none are outliers."""
        self._gather(links, width)
        self._descend()
        self._join_weak_borders()
        hills = self.unions.groups(self.density.near.members)
        return [hill for hill in hills if self.points[self.unions.root(hill[0])] >= self.fewest]

    def _descend(self) -> None:
        """Takes the links from densest to thinnest. Two hills that meet become one unless both stand out."""
        for link in sorted(range(len(self.link_levels)), key=self.link_levels.__getitem__, reverse=True):
            one, other = self.unions.root(self.starts[link]), self.unions.root(self.ends[link])
            if one != other:
                level = self.link_levels[link]
                if self._stands_above(one, level) and self._stands_above(other, level):
                    self.stands[one] = self.stands[other] = 1
                else:
                    self._join(one, other)

    def _stands_above(self, hill: int, level: float) -> bool:
        """A hill's mean level is used, not its peak, which chance raises as the hill gets larger."""
        if self.stands[hill]:
            return True
        needed = self.contrast * max(SHALLOWEST, self._chance(hill) / sqrt(self.balls[hill]))
        return self.points[hill] >= self.fewest and self._height(hill) - level > needed

    def _chance(self, hill: int) -> float:
        """More where balls hold fewer points than usual, as in tails."""
        mass = self.points[hill] / self.balls[hill]
        return self.density.chance * sqrt(max(1.0, self.density.usual_mass / mass))

    def _height(self, hill: int) -> float:
        return self.levels[hill] / self.points[hill]

    def _proven_height(self, hill: int) -> float:
        error = self._chance(hill) / sqrt(self.balls[hill])
        return self._height(hill) - self.contrast * SUMMIT_CHANCES * error

    def _join(self, hill: int, other: int) -> None:
        self.unions.join(hill, other)
        self.points[hill] += self.points[other]
        self.levels[hill] += self.levels[other]
        self.balls[hill] += self.balls[other]
        self.heavier[hill] += self.heavier[other]
        self.wider[hill] += self.wider[other]
        self.stands[hill] |= self.stands[other]
        self.summits[hill] = max(self.summits[hill], self.summits[other], self._proven_height(hill))

    def _join_weak_borders(self) -> None:
        """A chance dip in a ring passes for a valley at one spot, but not over the whole border."""
        borders: Borders = {}
        for link in range(len(self.link_levels)):
            start, end = self.starts[link], self.ends[link]
            if self.unions.root(start) != self.unions.root(end):
                weight = self.counts[link] * min(self.density.points[start], self.density.points[end])
                self._add_border(borders, start, end, weight, weight * self.link_levels[link])
        while borders:
            margin, pair = min([(self._margin(pair, border), pair) for pair, border in borders.items()])
            if margin > 0:
                break
            self._join(pair[0], pair[1])
            for moved in [moved for moved in borders if pair[1] in moved]:
                weight, levels = borders.pop(moved)
                if moved != pair:
                    self._add_border(borders, moved[0], moved[1], weight, levels)

    def _add_border(self, borders: Borders, start: int, end: int, weight: float, levels: float) -> None:
        one, other = self.unions.root(start), self.unions.root(end)
        pair = min(one, other), max(one, other)
        before = borders.get(pair, (0.0, 0.0))
        borders[pair] = before[0] + weight, before[1] + levels

    def _margin(self, pair: tuple[int, int], border: tuple[float, float]) -> float:
        """By how much a border is deeper than chance explains."""
        one, other = pair
        depth: float = min(self.summits[one], self.summits[other]) - border[1] / border[0]
        chances = BORDER_CHANCES + LENGTH_CHANCES * log(1 + min(self.balls[one], self.balls[other]))
        chances += CHAIN_CHANCES * self._thinness(one, other)
        chances += FLANK_CHANCES * border[0] / self.width / min(self.points[one], self.points[other])
        return depth - self.contrast * chances * max(self._chance(one), self._chance(other))

    def _thinness(self, one: int, other: int) -> float:
        """From 0 for solid hills to 1 for chains of like density, which a chance gap may have parted."""
        solid = 2.0 if self.density.near.nodes.dimensions <= 2 else 3.0
        wider = self.wider[one] + self.wider[other]
        dimension = (self.heavier[one] + self.heavier[other]) / wider if wider > 0 else solid
        alike = max(0.0, ALIKE - abs(self._height(one) - self._height(other)))
        return min(1.0, alike) * max(0.0, min(1.0, solid - dimension))
