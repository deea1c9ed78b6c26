"""How well labels match classes. Noise is -1 in both."""

import numpy as np

NEIGHBOURS = 2
MISSED = 1 - np.exp(-1)


def _contingency(truth, found):
    """Classes by clusters. True noise is left out, and found noise is one more cluster."""
    classes, rows = np.unique(truth[truth != -1], return_inverse=True)
    clusters, columns = np.unique(found[truth != -1], return_inverse=True)
    table = np.zeros((len(classes), len(clusters)))
    np.add.at(table, (rows, columns), 1)
    return table


def _pairs(counts):
    return np.sum(counts * (counts - 1) / 2)


def ari(truth, found):
    table = _contingency(truth, found)
    classes, clusters = _pairs(table.sum(axis=1)), _pairs(table.sum(axis=0))
    chance = classes * clusters / max(1, _pairs(table.sum()))
    best = (classes + clusters) / 2
    return (_pairs(table) - chance) / (best - chance) if best > chance else 1.0


def purity(truth, found):
    table = _contingency(truth, found)
    return table.max(axis=0).sum() / table.sum()


def f1(truth, found):
    """Each class's F1 with the cluster that suits it best, averaged over points."""
    table = _contingency(truth, found)
    sizes = table.sum(axis=1)
    return np.average((2 * table / np.add.outer(sizes, table.sum(axis=0))).max(axis=1), weights=sizes)


def count(labels):
    return len(np.setdiff1d(labels, [-1]))


def cmm(points, truth, found, weights=None):
    """The Cluster Mapping Measure (Kremer et al., 2011) of one window, from labels alone.

    By default the oldest point weighs a twenty-fourth of the newest.
    """
    if weights is None:
        weights = 2 ** (-np.log(100) * np.arange(len(points))[::-1] / len(points))
    points = points - points.mean(axis=0)
    lengths = (points**2).sum(axis=1)
    squares = points @ (-2 * points.T)
    squares += lengths
    squares += lengths[:, None]
    np.fill_diagonal(squares, np.inf)
    ties = {name: _connectivity(squares, truth == name) for name in np.setdiff1d(truth, [-1])}
    own = np.ones(len(points))
    for name, tie in ties.items():
        own[truth == name] = tie[truth == name]
    penalty = np.where((found == -1) & (truth != -1), own * MISSED, 0.0)
    for cluster in np.setdiff1d(found, [-1]):
        inside = found == cluster
        classes, sizes = np.unique(truth[inside & (truth != -1)], return_counts=True)
        if len(classes):
            mapped = classes[sizes.argmax()]
            strays = inside & (truth != mapped)
            penalty[strays] = (own * (1 - ties[mapped]))[strays]
        else:
            penalty[inside] = 1.0
    return 1 - weights @ penalty / (weights @ own) if weights @ own else 1.0


def _connectivity(squares, members):
    """How closely each point is tied to a class, from 0 to 1."""
    nearest = np.sqrt(np.sort(squares.compress(members, axis=1), axis=1)[:, :NEIGHBOURS].clip(0))
    known = np.isfinite(nearest)
    if members.sum() == 1:
        return np.where(known[:, 0] & (nearest[:, 0] == 0), 1.0, 0.0)
    apart = np.where(known, nearest, 0).sum(axis=1) / known.sum(axis=1)
    usual = apart[members].mean() + apart[members].std()
    return np.divide(usual, apart, out=np.ones(len(apart)), where=apart > usual)
