"""Which modes of different devices are the same mode: every freezer's "compressor on"."""

import numpy as np

from edgeclust.fleet.family import Family, Floats, Places

LEAST_WEIGHT = 0.05  # a rarer mode may be a start-up, or not yet seen by the peers
CANDIDATES, SAMPLE = 15, 200  # members
ROUNDS = 3
COMMON = 0.15  # of the members


def matched_modes(group: Family) -> list[Places]:
    """The rows of each mode that is typical of the group. Every mode of some weight goes with its nearest."""
    rows = np.flatnonzero(group.weights >= LEAST_WEIGHT)
    if not len(rows):
        return []
    centers, owners = group.centers[rows], group.owners[rows]
    middle = np.median(group.means, axis=0)
    points = centers / (group.noise() + 1.5 * np.median(np.abs(group.means - middle), axis=0))

    # They start as the modes of one member with the usual number of them: the one that fits all others best.
    counts = np.bincount(owners)
    usual = np.flatnonzero(counts == np.bincount(counts[counts > 0]).argmax())
    candidates = [points[owners == member] for member in usual[:: len(usual) // CANDIDATES + 1]]
    sample = points[np.isin(owners, np.unique(owners)[:: len(counts) // SAMPLE + 1])]
    typical = min(candidates, key=lambda own: float(_distances(sample, own).min(axis=0).mean()))
    for _ in range(ROUNDS):
        nearest = _distances(points, typical).argmin(axis=0)
        typical = np.array([np.median(points[nearest == mode], axis=0) for mode in np.unique(nearest)])
    return [rows[nearest == mode] for mode in np.unique(nearest)]


def is_common(group: Family, row: int) -> bool:
    """Whether many members have a mode like this one, however seldom they are in it, as with a defrost."""
    near = np.abs(group.centers - group.centers[row]) <= 3 * np.minimum(group.spreads, group.spreads[row])
    return len(np.unique(group.owners[near.all(axis=1)])) > max(COMMON * len(group.members), 2)


def _distances(points: Floats, centers: Floats) -> Floats:
    """Each feature counts less the further off it is, so that one faulty feature does not decide."""
    return np.array([np.log1p((points - center) ** 2 / 4).sum(axis=1) for center in centers])
