"""Which devices of a family do the same job: freezers and fridges both send power and temperature.

Behaviour makes the groups. Names then settle what behaviour cannot: whether a device that looks like
a fridge is one, or is a very warm freezer.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgeclust.fleet.family import Family, Floats, Places

MIN_GROUP = 8
NAME_SHARE = 0.8  # a word is a group's if this many of its devices bear it
SPLINTER = 0.05  # of a group's size
MAX_GROUPS = 256  # in a family
FINEST = 0.15  # in the units of `_positions`: closer devices are never told apart
VALLEY_DEPTH = 4.0  # how many times denser than between two groups it must be on both sides
VALLEY_CERTAINTY = 2.4  # between the square roots of those counts, whose noise is 0.5 each


class Group(NamedTuple):
    """Places in the family, and the words that their names share, in the order of a name."""

    places: Places
    words: tuple[str, ...]


def peer_groups(family: Family) -> list[Group]:
    """Devices with too few peers are in none."""
    names = [_words(member.summary.device) for member in family.members]
    groups: list[Group] = []
    left = np.arange(len(names))
    while len(left) >= MIN_GROUP and len(groups) < MAX_GROUPS:
        found = [Group(part, _shared([names[place] for place in part])) for part in _split(family, left)]
        settled = [group for group in _settle(family, found, names) if len(group.places) >= MIN_GROUP]
        if not settled:
            break
        groups += settled
        left = np.setdiff1d(left, np.concatenate([group.places for group in settled]))
    return groups


def _words(name: str) -> tuple[str, ...]:
    """
    >>> _words("Store 12/Freezer_3/0xa4c1f")
    ('store', 'freezer')
    """
    without_ids = re.sub(r"(?<![a-z])(0x)?(?=[a-f]{0,31}\d)[\da-f]{4,32}(?![a-z])", " ", name.casefold())
    return tuple(dict.fromkeys(re.findall(r"[^\W\d_]+", without_ids)))


def _shared(names: list[tuple[str, ...]]) -> tuple[str, ...]:
    counts = Counter(word for name in names for word in name)
    return tuple(word for word, count in counts.items() if count >= NAME_SHARE * len(names))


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


def _positions(family: Family, places: Places, resolution: Floats) -> Floats:
    """Each device's means and then its swings, in units in which 1 is a difference that matters."""
    return np.hstack([family.means[places] / resolution, np.log(family.swings[places] / resolution + FINEST)])


def _valley(ordered: Floats) -> tuple[float, float]:
    """The certainty and place of the clearest dip in density, at the widest window that shows one."""
    quarter = len(ordered) // 4
    finest = max(FINEST, (ordered[quarter:] - ordered[:-quarter]).min() / 2)  # narrower finds only noise
    between = (ordered[1:] + ordered[:-1]) / 2
    widest = (ordered[-MIN_GROUP // 2] - ordered[MIN_GROUP // 2 - 1]) / 4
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


def _settle(family: Family, found: list[Group], names: list[tuple[str, ...]]) -> list[Group]:
    """Each device goes to the group that its name fits best, and among equals to the nearest.

    A name never draws a device into a group smaller than the one that it behaves like.
    """
    jobs = [group for group in found if not any(_is_splinter(family, group, other) for other in found)]
    places = np.concatenate([group.places for group in found])
    crowd = np.concatenate([np.full(len(group.places), len(group.places)) for group in found])
    choice, best = np.full(len(places), -1), np.full(len(places), np.inf)
    for job, group in enumerate(jobs):
        words = set(group.words)
        fits = np.array([words.issubset(names[place]) for place in places.tolist()])
        distance = np.sqrt((_deviations(family, places, group) ** 2).sum(axis=1))
        cost = distance / (1 + distance) - np.where(len(group.places) >= crowd, len(words), 0)
        better = fits & (cost < best)
        choice[better], best[better] = job, cost[better]
    return [Group(np.sort(places[choice == job]), group.words) for job, group in enumerate(jobs)]


def _deviations(family: Family, places: Places, group: Group) -> Floats:
    """How far devices lie from the middle of a group, in its standard deviations."""
    resolution = family.resolution(group.places)
    low, middle, high = np.quantile(_positions(family, group.places, resolution), [0.16, 0.5, 0.84], axis=0)
    deviations: Floats = (_positions(family, places, resolution) - middle) / ((high - low) / 2 + FINEST)
    return deviations


def _is_splinter(family: Family, few: Group, many: Group) -> bool:
    """A few devices named like many others, and unlike them in one feature only, share a fault."""
    if len(few.places) > SPLINTER * len(many.places) or set(few.words) != set(many.words):
        return False
    means = np.median(_deviations(family, few.places, many), axis=0)[: len(family.features)]
    return bool((np.abs(means) > 3).sum() <= 1)
