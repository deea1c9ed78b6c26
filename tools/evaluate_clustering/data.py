"""The public sets. Each is NAME.csv.gz in the data folder, with a header and the class last; noise is -1."""

import sys
from functools import cache

import numpy as np

from tools.evaluate_clustering.streams import rbf

CHAMELEON = ("chameleon_t4_8k", "chameleon_t5_8k", "chameleon_t7_10k", "chameleon_t8_8k")
SHAPE_SETS = (*CHAMELEON, "aggregation", "compound", "spiral", "d31", "jain", "s1")
REAL_STREAMS = ("electricity", "covertype_50k", "kddcup99_100k", "adult")
DIMENSIONS = (2, 5, 20, 50)


@cache
def load(folder, names):
    """Those that are there, with each column scaled to run from 0 to 1, as the papers and peers need."""
    sets = {}
    for name in names:
        if folder and (path := folder / f"{name}.csv.gz").exists():
            table = np.loadtxt(path, delimiter=",", skiprows=1)
            points = table[:, :-1] - table[:, :-1].min(axis=0)
            sets[name] = (
                points / np.where(points.any(axis=0), points.max(axis=0), 1),
                table[:, -1].astype(int),
            )
        else:
            print(f"not in the data folder: {name}", file=sys.stderr)
    return sets


def streams(folder, rows=None):
    """One RBF stream in each dimension, and the real ones."""
    sets = {f"RBF {dimensions}-d": rbf(dimensions) for dimensions in DIMENSIONS} | load(folder, REAL_STREAMS)
    return {name: (points[:rows], classes[:rows]) for name, (points, classes) in sets.items()}
