"""A group's summaries, merged into the modes that its devices have in common."""

import numpy as np

from edgeclust.clustering import SNCStream
from edgeclust.fleet.family import Family, Floats, plain
from edgeclust.records.summaries import Mode

POINTS = 2000
POINTS_PER_DEVICE = 50
MAX_NODES = 128
CONTRAST = 1.5  # deeper valleys than by default, since peers that differ a little make a mode lumpy
TIGHTNESS = 0.6  # of a mode's spread when clustering, so that what the nodes told apart stays apart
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
    gathered = group.centers[rows] + TIGHTNESS * (readings - group.centers[rows])
    places = (gathered - group.means[owners]) / (group.swings[owners] + group.resolution() / 10)

    model = SNCStream(max_nodes=MAX_NODES, scale=1.0, contrast=CONTRAST)
    model.learn_many(places)
    labels = model.predict_many(places)

    found = [readings[labels == label] for label in np.unique(labels[labels >= 0])]
    found = sorted((part for part in found if len(part) >= LEAST_SHARE * count), key=len, reverse=True)
    return tuple(_mode(number, len(part) / count, part) for number, part in enumerate(found or [readings], 1))


def _mode(number: int, share: float, readings: Floats) -> Mode:
    """By ranks, since a member that took two modes for one strews readings between them."""
    low, middle, high = np.quantile(readings, [0.16, 0.5, 0.84], axis=0)
    return Mode(number, share, plain(middle), plain((high - low) / 2))
