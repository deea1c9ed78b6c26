"""Which nodes of each hill are too thin to belong to it."""

from cython.cimports.libc.math import exp, fabs, sqrt

from edgeclust.clustering.density import Density

INF = float("inf")
FENCE = 3.0  # Tukey's far fence, in interquartile ranges
THINNEST = 1.6  # in log density: the rim of a flat cluster is a few times thinner than its middle
WIDEST = 1.4  # the same for a ball's radius, which in many dimensions is the stricter test
BACKGROUND_VOLUME = 0.7  # past the half, since the background seems thinner at its borders than it is
BACKGROUND_NODES = 12
BACKGROUND_RATIO = 0.6  # of the points in a band to those in the next denser; a normal tail has 1/e


def without_outliers(density: Density, hills: list[list[int]]) -> list[list[int]]:
    """A node is left out if it is far thinner than its hill, or hardly denser than an even background."""
    quartiles = [density.quartiles(density.level, hill) for hill in hills]
    band = max(1.0, density.dimension / 2)
    background = _background(density, hills, [middle for _, middle, _ in quartiles], band)
    clusters = []
    for hill, (low, middle, high) in zip(hills, quartiles, strict=True):
        fence = min(max(low - FENCE * (high - low), background + band), middle - THINNEST)
        widest = WIDEST * sqrt(density.quartiles(density.square, hill)[1]) + density.radius
        if middle > background + band / 2:
            clusters.append(_inside(density, hill, fence, widest * widest))
    return clusters


def _inside(density: Density, hill: list[int], fence: float, widest: float) -> list[int]:
    return [node for node in hill if density.fine_level[node] >= fence or density.square[node] <= widest]


def _background(density: Density, hills: list[list[int]], middles: list[float], band: float) -> float:
    """The level that fills most of the space between the hills; -inf if their tails only thin out."""
    thin = []
    for hill, middle in zip(hills, middles, strict=True):
        thin += [
            (density.level[node], node) for node in hill if density.level[node] < middle - THINNEST * band
        ]
    if not thin:
        return -INF
    thin.sort()
    lowest = background = thin[0][0]
    volume = BACKGROUND_VOLUME * sum([density.points[node] * exp(lowest - level) for level, node in thin])
    for level, node in thin:
        if volume > 0:
            background = level
        volume -= density.points[node] * exp(lowest - level)
    within = _points_at(density, [node for _, node in thin], background, band)
    denser = _points_at(density, density.near.members, background + band, band)
    is_even = len(within) >= BACKGROUND_NODES and sum(within) >= BACKGROUND_RATIO * sum(denser)
    return background if is_even else -INF


def _points_at(density: Density, members: list[int], level: float, band: float) -> list[float]:
    return [density.points[node] for node in members if fabs(density.level[node] - level) <= band / 2]
