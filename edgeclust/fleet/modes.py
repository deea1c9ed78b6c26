"""A group's summaries, merged into the modes that its devices have in common."""

import numpy as np

from edgeclust.clustering import SNCStream
from edgeclust.fleet.family import Family, plain
from edgeclust.records.summaries import Mode

POINTS = 2000
POINTS_PER_DEVICE = 50
MAX_NODES = 128
CONTRAST = 1.5  # deeper valleys than by default, since peers that differ a little make a mode lumpy
LEAST_SHARE = 0.01


def merged_modes(group: Family) -> tuple[Mode, ...]:
    """Draws readings from every member's modes, and clusters them as if they came from one device.

    Each is clustered by its place within its own device's range, so that a large and a small pump
    share their idle and their busy mode, and is then counted in real units.
    """
    rng = np.random.default_rng(0)
    count = min(POINTS, POINTS_PER_DEVICE * len(group.members))
    rows = rng.choice(len(group.weights), count, p=group.weights / group.weights.sum())
    readings = rng.normal(group.centers[rows], group.spreads[rows])
    owners = group.owners[rows]
    places = (readings - group.means[owners]) / (group.swings[owners] + group.resolution() / 10)

    model = SNCStream(max_nodes=MAX_NODES, scale=1.0, contrast=CONTRAST)
    model.learn_many(places)
    labels = model.predict_many(places)

    found = [readings[labels == label] for label in np.unique(labels[labels >= 0])]
    found = sorted((part for part in found if len(part) >= LEAST_SHARE * count), key=len, reverse=True)
    return tuple(
        Mode(number, len(part) / count, plain(part.mean(axis=0)), plain(part.std(axis=0)))
        for number, part in enumerate(found or [readings], 1)
    )
