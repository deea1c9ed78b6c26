"""How detections are scored against labels."""

import numpy as np
from numpy.typing import NDArray

from tools.detection.series import Flags, Floats

FALSE_ALARM_COST = 0.11

Rows = NDArray[np.intp]


def starts(flags: Flags) -> Rows:
    return np.flatnonzero(flags & ~np.r_[False, flags[:-1]])


def nab_score(files: list[tuple[Flags, Rows]]) -> float:
    """The standard profile of Lavin and Ahmad (2015), from each file's windows and detections."""
    earned = windows = 0.0
    for labels, detections in files:
        detections = detections[detections >= min(int(0.15 * len(labels)), 750)]
        firsts, lasts = starts(labels), len(labels) - 1 - starts(labels[::-1])[::-1]
        windows += len(firsts)
        seen = set()
        for row in detections:
            window = np.searchsorted(firsts, row, "right") - 1
            if window < 0:
                earned -= FALSE_ALARM_COST
                continue
            past, width = row - lasts[window], lasts[window] - firsts[window]
            if past > 0:
                earned += FALSE_ALARM_COST * _sigmoid(past / width)
            elif window not in seen:  # which also saves the cost of missing it
                seen.add(window)
                earned += 1 + _sigmoid((past - 1) / (width + 1)) / _sigmoid(-1)
    return 50 * earned / windows


def _sigmoid(position: float) -> float:
    return -1.0 if position > 3 else float(-np.tanh(2.5 * position))


def average_precision(labels: Flags, scores: Floats) -> float:
    """Equal scores share one threshold."""
    _, ranks = np.unique(-scores, return_inverse=True)
    hits = np.bincount(ranks, labels)
    return float((hits * hits.cumsum() / np.bincount(ranks).cumsum()).sum() / hits.sum())


def running_z_score(values: Floats) -> Floats:
    """Each row's largest distance from the mean of the rows before it, in their deviations."""
    values = values - np.nanmedian(values, axis=0)
    known, filled = ~np.isnan(values), np.nan_to_num(values)
    count, total, squares = (np.cumsum(part, axis=0) - part for part in (1.0 * known, filled, filled**2))
    with np.errstate(all="ignore"):
        deviation = np.sqrt(np.maximum(squares - total**2 / count, 0) / (count - 1))
        distances: Floats = np.nan_to_num(np.abs(values - total / count) / (deviation + 1e-9))
    return distances.max(axis=1)
