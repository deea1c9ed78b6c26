"""Which members of a group are unlike the rest, and how to say so."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from edgeclust.fleet.family import Family, Floats
from edgeclust.records.events import Blame
from edgeclust.text import number

DEVIATIONS = 5.0  # how far out a device is odd, in a large group
SMALL_GROUP = 6.0  # a group of this size would need twice that, since its spread is hardly known
MAX_SKEW = 2.0  # the most that each deviation towards a long tail may exceed the one before
SWING_RATIO = 3.0  # a swing must also be this many times wider or narrower than is typical
OFTEN, AT_TIMES = 0.2, 0.04  # shares of a device's time
MIN_RELATED = 30  # devices that it takes to tell how two features go together
RELATED = 0.8  # the rank correlation from which they do
MAX_BLAMED = 3


class Oddity(NamedTuple):
    """A score of 1 is the edge of what the peers make believable."""

    place: int
    score: float
    message: str
    features: tuple[Blame, ...]


class Comparison(NamedTuple):
    """One way to compare, for each member and feature: its value, what is usual, and its score."""

    sentence: str
    values: Floats
    usual: Floats  # the low ends, and the high ends
    scores: Floats
    partners: tuple[int, ...] = ()  # for each feature, the one that it was held against


def oddities(group: Family) -> Iterator[Oddity]:
    comparisons = list(_comparisons(group))
    scores = np.stack([comparison.scores for comparison in comparisons], axis=1)
    for place in np.flatnonzero(scores.max(axis=(1, 2)) > 1).tolist():
        plainest, worst = (scores[place] > 1).argmax(axis=0), scores[place].max(axis=0)
        blamed = [feature for feature in np.lexsort((-worst, plainest)) if worst[feature] > 1][:MAX_BLAMED]
        told = [_tell(group, comparisons[plainest[feature]], place, feature) for feature in blamed]
        yield Oddity(place, float(worst.max()), told[0][0], tuple(blame for _, blame in told))


def _tell(group: Family, comparison: Comparison, place: int, feature: int) -> tuple[str, Blame]:
    low, high = np.broadcast_to(comparison.usual, (2, *group.means.shape))[:, place, feature].tolist()
    blame = Blame(group.features[feature], float(comparison.values[place, feature]), (low, high))
    ends = dict.fromkeys([number(low, 3), number(high, 3)])
    sentence = comparison.sentence.format(
        name=blame.name,
        value=number(blame.value, 3),
        peers=f"most of its {len(group.members) - 1} peers",
        usual=" to ".join(ends),
        partner=group.features[comparison.partners[feature]] if comparison.partners else "",
    )
    return sentence, blame


def _comparisons(group: Family) -> Iterator[Comparison]:
    """The plainest to explain come first."""
    resolution = group.resolution()
    means = group.means
    scores = np.abs(_beyond(means, means, resolution))
    yield Comparison("{name} averages {value}; {peers} average {usual}", means, _usual(means), scores)

    yield from _levels(group, resolution)

    swings = np.log(group.swings + resolution / 20)
    scores = np.abs(_beyond(swings, swings, np.log(SWING_RATIO)))
    sentence = "{name} varies by {value}; {peers} vary by {usual}"
    yield Comparison(sentence, group.swings, _usual(group.swings), scores)

    if len(means) >= MIN_RELATED and len(group.features) > 1:
        yield _proportions(means)


def _levels(group: Family, resolution: Floats) -> Iterator[Comparison]:
    """Where a device goes and its peers do not, and the reverse.

    Doubt goes to the device, in margin and in share: one node may have taken two modes for one, and a
    mode that all have for about that share of the time must not be odd in those just above it.
    """
    for side, goes, past in ((1, "rises", "above"), (-1, "falls", "below")):
        for share, when in ((OFTEN, "often"), (AT_TIMES, "at times")):
            own, theirs = group.level(share, side, 0), group.level(share / 2, side, 1)
            sentence = f"{{name}} {when} {goes} to {{value}}; {{peers}} stop at {{usual}}"
            yield Comparison(sentence, own, _usual(theirs), side * _beyond(own, theirs, resolution))
        own, theirs = group.level(AT_TIMES, side, 2), group.level(2 * OFTEN, side, 1)
        sentence = f"{{name}} hardly ever {goes} {past} {{value}}; {{peers}} often reach {{usual}}"
        yield Comparison(sentence, own, _usual(theirs), -side * _beyond(own, theirs, resolution))


def _proportions(means: Floats) -> Comparison:
    """Features that grow with a machine's size keep their ratio. A worn pump moves less for its current."""
    logs = np.log(np.maximum(means, 1e-30))
    sized = np.quantile(means, 0.03, axis=0) > 0
    related = np.corrcoef(means.argsort(axis=0).argsort(axis=0), rowvar=False) * np.outer(sized, sized)
    related[:, np.ptp(means, axis=0) == 0] = 0  # ties rank alike, and only seem related
    np.fill_diagonal(related, 0)
    partners = related.argmax(axis=1)
    low, middle, high = np.quantile(logs, [0.1, 0.5, 0.9], axis=0)
    width = high - low + 1e-9
    ranks = (logs - middle) / width
    expected = middle + width * ranks[:, partners]
    surplus = logs - expected
    scores = np.abs(_beyond(surplus, surplus, np.log(1.2))) * (related.max(axis=1) > RELATED)
    scores *= np.abs(ranks) >= np.abs(ranks[:, partners])  # of the two, the less usual is to blame
    sentence = "{name} averages {value}; at its {partner}, {peers} would average {usual}"
    usual = np.exp(np.minimum(expected + _usual(surplus), 200))
    return Comparison(sentence, means, usual, scores, tuple(partners.tolist()))


def _usual(values: Floats) -> Floats:
    """Nine in ten of the peers; in a small group, all but the outermost."""
    trimmed = max(1, len(values) // 20)
    return np.sort(values, axis=0)[[trimmed, -1 - trimmed], None]


def _beyond(values: Floats, peers: Floats, least: Floats) -> Floats:
    """Each value's signed distance from the peers' median, as a share of how far they reach on that side.

    The reach is that of a shifted log-normal curve through the median and two ranks near the ends. So
    the odd ones do not widen it, and a long tail, as of power meters, is not taken for oddness.
    """
    count = len(peers)
    ordered = np.sort(peers, axis=0)
    middle = np.median(ordered, axis=0)
    trimmed = max(min(count // 5, 6), round(0.03 * count))
    rank_deviations = NormalDist().inv_cdf((count - trimmed - 0.375) / (count + 0.25))
    steps = DEVIATIONS * (1 + SMALL_GROUP / count) / rank_deviations
    below = middle - ordered[trimmed] + least / 100
    above = ordered[-1 - trimmed] - middle + least / 100

    def reach(side: Floats, other: Floats) -> Floats:
        growth = np.clip((side / other) ** (count / (count + 30)), 1.001, MAX_SKEW**rank_deviations)
        first = np.maximum(side, (side + np.minimum(other, 2 * side)) / 2)
        return np.maximum(first * (growth**steps - 1) / (growth - 1), least)

    return np.where(values > middle, 1 / reach(above, below), 1 / reach(below, above)) * (values - middle)
