"""One clusterer on one set."""

import time
from dataclasses import dataclass

import numpy as np

from tools.evaluate_clustering import measures

WINDOW = 1000


@dataclass
class Result:
    """Times are microseconds of CPU for each point. `clusters` and `classes` are means over windows."""

    ari: float
    purity: float
    f1: float
    clusters: float
    classes: float
    cmm: float
    learning: float
    labelling: float
    kibibytes: float


def run(model, points, classes, *, window=None, labelled=None, seconds=np.inf):
    """Each window is learned and then labelled, or only its last `labelled` rows; None if too slow.

    Without a window the set is static. A stream's first window is not scored.
    """
    size = window or len(points)
    scores, learning, labelling, rows = [], 0.0, 0.0, 0
    for start in range(0, len(points) - size + 1, size):
        some, truth = points[start : start + size], classes[start : start + size]
        for part in np.array_split(some, 1 + size // 250):
            began = time.process_time()
            model.learn_many(part)
            learning += time.process_time() - began
            if learning + labelling > seconds:
                return None
        some, truth = some[-(labelled or size) :], truth[-(labelled or size) :]
        found = []
        for part in np.array_split(some, 1 if seconds == np.inf else 20):
            began = time.process_time()
            found.extend(model.predict_many(part))
            labelling += time.process_time() - began
            if learning + labelling > seconds:
                return None
        rows += len(some)
        if start or not window:
            scores.append(_scores(some, truth, np.array(found), bool(window)))
    times = learning / len(points) * 1e6, labelling / rows * 1e6
    return Result(*np.mean(scores, axis=0), *times, len(model.save()) / 1024)


def _scores(points, truth, found, is_stream):
    cmm = measures.cmm(points, truth, found) if is_stream else np.nan
    agreement = [measure(truth, found) for measure in (measures.ari, measures.purity, measures.f1)]
    return *agreement, measures.count(found), measures.count(truth), cmm


def mean(results):
    return Result(*np.mean([list(vars(result).values()) for result in results], axis=0))
