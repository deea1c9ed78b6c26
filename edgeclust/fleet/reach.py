"""How far from its peers a value must lie to be no longer believable."""

from statistics import NormalDist

import numpy as np

from edgeclust.fleet.family import Floats

DEVIATIONS = 4.8  # in a large group
SMALL_GROUP = 6.0  # a group of this size needs twice that, since its scatter is hardly known
MOST_TOGETHER, MOST_SHARE = 12, 0.02  # so many odd devices on one side, or that share, cannot hide each other
MAX_SKEW = 2.0  # the most that each deviation towards a long tail may exceed the one before
CHANCE_SKEW = 3.0  # over the root of a group's size: the log of a lopsidedness that means nothing
TAIL_UNSEEN = 30  # fewer devices may not show a long tail that is there


def beyond(values: Floats, peers: Floats, least: Floats) -> Floats:
    """Each value's signed distance from the peers' median, as a share of how far they reach on that side.

    The reach is that of a shifted log-normal curve through the median and two ranks near the ends, and
    at least `least`. So the odd ones do not widen it, and a long tail is not taken for oddness.

    >>> peers = np.linspace([-19.0], [-17.0], 50)
    >>> (np.abs(beyond(np.array([[-16.5], [-12.0]]), peers, np.array([0.1]))) > 1).tolist()
    [[False], [True]]
    """
    count = len(peers)
    ordered = np.sort(peers, axis=0)
    middle = np.median(ordered, axis=0)
    trimmed = _trimmed(count)
    rank = NormalDist().inv_cdf((count - trimmed - 0.375) / (count + 0.25))  # in deviations
    caution = 1 + SMALL_GROUP / count
    steps = caution * DEVIATIONS / rank
    low, high = ordered[trimmed] - least / 100, ordered[-1 - trimmed] + least / 100
    half, chance, most = (high - low) / 2, CHANCE_SKEW / count**0.5, MAX_SKEW**rank
    skew = np.log((high - middle) / (middle - low))
    skew -= np.clip(skew, -chance, chance)

    def reach(lean: Floats) -> Floats:
        growth = np.clip(np.exp(lean), 1.001, most)
        first = half * np.maximum(1 + np.tanh(lean / 2), 0.7)
        extent: Floats = first * (growth**steps - 1) / (growth - 1)
        return np.maximum(extent, caution * least)

    # Sizes scatter by factors, so positive values may reach that far if they lean, or are too few to tell.
    factor = np.sqrt(np.divide(high, low, np.ones_like(low), where=low > 0))
    by_factors = np.abs(middle) * (np.minimum(factor, most) ** steps - 1)
    upward = reach(skew)
    upward += np.maximum(by_factors - upward, 0) * np.where(skew > 0, 1, min(1, TAIL_UNSEEN / count))
    return (values - middle) / np.where(values > middle, upward, reach(-skew))


def usual(values: Floats) -> Floats:
    """The low and high ends of most of the peers."""
    trimmed = _trimmed(len(values))
    return np.sort(values, axis=0)[[trimmed, -1 - trimmed], None]


def _trimmed(count: int) -> int:
    return max(min(count // 5, MOST_TOGETHER), round(MOST_SHARE * count))
