"""Which members of a group are unlike the rest, and how to say so."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from edgeclust.fleet.family import Family, Floats, Places
from edgeclust.fleet.matching import is_common, matched_modes
from edgeclust.fleet.peers import MIN_GROUP
from edgeclust.fleet.reach import beyond, usual
from edgeclust.records.events import Blame
from edgeclust.text import number

SWING_SHARE = 0.4  # to matter, an average must be off by this share of a typical swing, and by the noise
NOISES = 1.5  # and a mode by this many times its own spread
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
    digits = _digits(blame.value, low, high)
    ends = dict.fromkeys([number(low, digits), number(high, digits)])
    sentence = comparison.sentence.format(
        name=blame.name,
        value=number(blame.value, digits),
        peers=f"most of its {len(group.members) - 1} peers",
        usual=" to ".join(ends),
        partner=group.features[comparison.partners[feature]] if comparison.partners else "",
    )
    return sentence, blame


def _digits(value: float, low: float, high: float) -> int:
    """Enough to tell the value from both ends: mains at 50.02 Hz beside 49.99 must not read 50 beside 50."""
    return next((n for n in range(3, 7) if number(value, n) not in (number(low, n), number(high, n))), 7)


def _comparisons(group: Family) -> Iterator[Comparison]:
    """The plainest to explain come first."""
    resolution, noise = group.resolution(), NOISES * group.noise()
    means = group.means
    scores = np.abs(beyond(means, means, np.maximum(SWING_SHARE * resolution, group.noise())))
    yield Comparison("{name} averages {value}; {peers} average {usual}", means, usual(means), scores)

    yield from _modes(group, noise)
    yield from _levels(group, noise)

    swings = np.log(group.swings + resolution / 20)
    scores = np.abs(beyond(swings, swings, np.log(SWING_RATIO)))
    sentence = "{name} varies by {value}; {peers} vary by {usual}"
    yield Comparison(sentence, group.swings, usual(group.swings), scores)

    if len(means) >= MIN_RELATED and len(group.features) > 1:
        yield _proportions(means)


def _modes(group: Family, noise: Floats) -> Iterator[Comparison]:
    """Each mode against the same mode of the peers. It is odd only if it would pass for no other either."""
    matches = [rows for rows in matched_modes(group) if len(rows) >= MIN_GROUP]
    fits = [_fit(group, rows, noise) for rows in matches]
    for rows, (by_row, ends) in zip(matches, fits, strict=True):
        if len(rows) < len(group.members) / 2:
            continue
        best_fit = np.min([other[rows].max(axis=1) for other, _ in fits], axis=0)
        for suspect in np.flatnonzero(best_fit > 1):
            best_fit[suspect] *= not is_common(group, rows[suspect])
        own = np.minimum(by_row[rows], best_fit[:, None])
        values, scores = np.zeros_like(group.means), np.zeros_like(group.means)
        order, features = own.argsort(axis=0), np.arange(len(group.features))
        cells = group.owners[rows][order], features  # of a member's several modes, the worst is written last
        values[cells], scores[cells] = group.centers[rows][order, features], own[order, features]
        sentence = "{name} is {value} in one of its modes; in that mode {peers} are at {usual}"
        yield Comparison(sentence, values, ends, scores)


def _fit(group: Family, rows: Places, noise: Floats) -> tuple[Floats, Floats]:
    """The score of every mode in the group if held against these, and what is usual among these."""
    middle, spread = np.median(group.centers[rows], axis=0), np.median(group.spreads[rows], axis=0)
    # Where a node took two modes for one, either may lie a few times the extra spread away.
    doubt = 3 * np.sqrt(np.maximum(group.spreads**2 - (1.5 * spread) ** 2, 0))
    sure = group.centers - np.clip(group.centers - middle, -doubt, doubt)
    return np.abs(beyond(sure, sure[rows], np.maximum(noise, NOISES * spread))), usual(sure[rows])


def _levels(group: Family, resolution: Floats) -> Iterator[Comparison]:
    """Where a device goes and its peers do not, and the reverse.

    Doubt goes to the device, in margin and in share: one node may have taken two modes for one, and a
    mode that all have for about that share of the time must not be odd in those just above it.
    """
    for side, goes, past in ((1, "rises", "above"), (-1, "falls", "below")):
        for share, when in ((OFTEN, "often"), (AT_TIMES, "at times")):
            own, theirs = group.level(share, side, 0), group.level(share / 2, side, 1)
            sentence = f"{{name}} {when} {goes} to {{value}}; {{peers}} stop at {{usual}}"
            yield Comparison(sentence, own, usual(own), side * beyond(own, theirs, resolution))
        own, theirs = group.level(AT_TIMES, side, 2), group.level(2 * OFTEN, side, 1)
        sentence = f"{{name}} hardly ever {goes} {past} {{value}}; {{peers}} often reach {{usual}}"
        ends = usual(group.level(2 * OFTEN, side, 0))
        yield Comparison(sentence, own, ends, -side * beyond(own, theirs, resolution))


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
    scores = np.abs(beyond(surplus, surplus, np.log(1.2))) * (related.max(axis=1) > RELATED)
    scores *= (means > 0) & (means[:, partners] > 0)
    scores *= np.abs(ranks) >= np.abs(ranks[:, partners])  # of the two, the less usual is to blame
    sentence = "{name} averages {value}; at its {partner}, {peers} would average {usual}"
    ends = np.exp(np.minimum(expected + usual(surplus), 200))
    return Comparison(sentence, means, ends, scores, tuple(partners.tolist()))
