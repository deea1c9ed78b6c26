"""Points with known clusters."""

import numpy as np

CENTRES = np.array([(0, 0), (20, 0), (0, 20)], float)


def blobs(count=900, seed=0, centres=CENTRES):
    """The clusters take turns, so row i is in cluster i % 3."""
    rng = np.random.default_rng(seed)
    return rng.normal(np.resize(centres, (count, len(centres[0]))), 1)


def trained(kind, points, **options):
    model = kind(**options)
    model.learn_many(points)
    return model


def centres_of(model):
    return sorted(tuple(round(value) for value in mode.center) for mode in model.clusters())
