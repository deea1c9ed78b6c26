"""Which devices of a family do the same job: freezers and fridges both send power and temperature.

Names come first, since only they can tell a fridge from a very warm freezer. Behaviour then splits
what is named alike but is not, and joins what is alike under different names.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgeclust.fleet.family import Family, Floats, Places
from edgeclust.fleet.names import Words

MIN_GROUP = 5
MAX_GROUPS = 256  # in a family
FINEST = 0.15  # in the units of `_positions`: closer devices are never told apart
VALLEY_DEPTH = 4.0  # how many times denser than between two groups it must be on both sides
VALLEY_CERTAINTY = 2.2  # between the square roots of those counts, whose noise is 0.5 each
SPLINTER_SIZE = 15  # the most devices that are taken to share a fault, or 1% of a crowd if that is more
NAMED_SHARE, NAMELESS_SHARE = 0.125, 0.06  # and never more than this share of it
SAME, DIFFERENT = 0.7, 3.0  # in a group's deviations


class Crowd(NamedTuple):
    """Some devices, with their middle and standard deviation in the units of `_positions`."""

    places: Places
    resolution: Floats
    middle: Floats
    deviation: Floats


def peer_groups(family: Family, names: Sequence[Words], vague: set[str]) -> list[Places]:
    """Devices with too few peers are in none. `vague` words, such as `sensor`, tell nothing of a job."""
    cohorts = _by_name([frozenset(name) - vague for name in names])
    parts = [part for words, places in cohorts for part in _by_behaviour(family, places, named=bool(words))]
    return [group for group in _join_alike(family, parts) if len(group) >= MIN_GROUP]


def _by_name(names: list[frozenset[str]]) -> list[tuple[frozenset[str], Places]]:
    """A rare name goes with the longest common one that it contains, or else with the nameless."""
    counts = Counter(names)
    common = [name for name, count in counts.most_common(MAX_GROUPS) if count >= MIN_GROUP]
    choices = sorted({*common, frozenset()}, key=lambda name: (-len(name), -counts[name], sorted(name)))
    chosen = {name: next(n for n, choice in enumerate(choices) if choice <= name) for name in counts}
    cohorts = np.array([chosen[name] for name in names])
    return [(choices[cohort], np.flatnonzero(cohorts == cohort)) for cohort in np.unique(cohorts)]


def _by_behaviour(family: Family, places: Places, *, named: bool) -> list[Places]:
    """The cuts find the jobs; each device then goes to the nearest."""
    crowds = [_crowd(family, part) for part in _split(family, places)]
    jobs = [few for few in crowds if not any(_is_splinter(family, few, many, named) for many in crowds)]
    nearest = np.argmin([(_deviations(family, places, job) ** 2).sum(axis=1) for job in jobs], axis=0)
    return [places[nearest == job] for job in np.unique(nearest)]


def _join_alike(family: Family, parts: list[Places]) -> list[Places]:
    joined: list[tuple[Crowd, list[Places]]] = []
    for part in sorted(parts, key=len, reverse=True):
        for crowd, together in joined:
            deviations = _deviations(family, part, crowd)
            chance = 2.5 / len(part) ** 0.5  # how far the median of so few strays
            if np.abs(np.median(deviations, axis=0)).max() < max(SAME, chance):
                together.append(part)
                break
        else:
            if len(joined) < MAX_GROUPS:
                joined.append((_crowd(family, part), [part]))
    return [np.sort(np.concatenate(together)) for _, together in joined]


def _is_splinter(family: Family, few: Crowd, many: Crowd, named: bool) -> bool:
    """A few beside very many share a fault if they have the same name, swings, or all but one feature."""
    count, others = len(few.places), len(many.places)
    share = NAMED_SHARE if named else NAMELESS_SHARE
    if count > min(share * others, max(SPLINTER_SIZE, others / 100)):
        return False
    unlike = np.abs(np.median(_deviations(family, few.places, many), axis=0)) > DIFFERENT
    means, swings = np.split(unlike, 2)
    return named or bool((means | swings).sum() <= 1) or not swings.any()


def _split(family: Family, everyone: Places) -> list[Places]:
    """Cuts in two, again and again, wherever few devices lie between two crowds."""
    done: list[Places] = []
    pending = [everyone]
    while pending:
        part = pending.pop()
        below = _best_cut(family, part) if len(done) + len(pending) < MAX_GROUPS else None
        if below is None:
            done.append(part)
        else:
            pending += [part[below], part[~below]]
    return done


def _best_cut(family: Family, part: Places) -> NDArray[np.bool_] | None:
    if len(part) < 2 * MIN_GROUP:
        return None
    best, below = 0.0, None
    for values in _positions(family, part, family.resolution(part)).T:
        certainty, cut = _valley(np.sort(values))
        if certainty > best:
            best, below = certainty, values < cut
    return below


def _valley(ordered: Floats) -> tuple[float, float]:
    """The certainty and place of the clearest dip in density, at the widest window that shows one."""
    quarter = len(ordered) // 4
    finest = max(FINEST, (ordered[quarter:] - ordered[:-quarter]).min() / 2)  # narrower finds only noise
    between = (ordered[1:] + ordered[:-1]) / 2
    widest = (ordered[-4] - ordered[3]) / 4
    for window in np.geomspace(widest, finest, 8) if widest > finest else ():
        crowd, gap = (
            np.searchsorted(ordered, at + window) - np.searchsorted(ordered, at - window)
            for at in (ordered, between)
        )
        sides = np.minimum(np.maximum.accumulate(crowd)[:-1], np.maximum.accumulate(crowd[::-1])[::-1][1:])
        certainty = np.where(sides >= VALLEY_DEPTH * gap, np.sqrt(sides) - np.sqrt(gap), 0)
        if certainty.max() > VALLEY_CERTAINTY:
            return float(certainty.max()), float(between[certainty.argmax()])
    return 0.0, 0.0


def _positions(family: Family, places: Places, resolution: Floats) -> Floats:
    """Each device's means and then its swings, in units in which 1 is a difference that matters."""
    return np.hstack([family.means[places] / resolution, np.log(family.swings[places] / resolution + FINEST)])


def _crowd(family: Family, places: Places) -> Crowd:
    resolution = family.resolution(places)
    low, middle, high = np.quantile(_positions(family, places, resolution), [0.16, 0.5, 0.84], axis=0)
    return Crowd(places, resolution, middle, (high - low) / 2 + FINEST)


def _deviations(family: Family, places: Places, crowd: Crowd) -> Floats:
    return (_positions(family, places, crowd.resolution) - crowd.middle) / crowd.deviation
