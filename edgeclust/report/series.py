"""A device's thinned readings as the lines of its charts."""

from collections.abc import Sequence
from math import ceil, log10

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from edgeclust.files.numbers import Floats
from edgeclust.records.views import DeviceDetail
from edgeclust.report.thinning import SCORE, TIME, VALUES, Track

NEAR = 4.0  # spreads from a mode's centre, as a root mean square over the features
NO_MODE = -1


class Series(Struct, frozen=True):
    """`steps` are milliseconds from each point to the next. A pause of over `gap` seconds breaks the line."""

    name: str
    steps: list[int]
    values: list[float]
    modes: list[int]
    gap: float


def all_series(track: Track, times: Floats, detail: DeviceDetail) -> list[Series]:
    """The score's, then each feature's that has any value. `times` are the rows' on the report's clock."""
    modes = _nearest_modes(track, detail)
    found = []
    for column, name in enumerate(["score", *track.features], SCORE):
        rows = track.extremes(track.rows, slice(column, column + 1))
        if len(rows):
            rows = rows[np.argsort(track.rows[rows, TIME], kind="stable")]
            steps = np.diff(np.round(times[rows] * 1000).astype(np.int64), prepend=0)
            gap = 5 * float(np.quantile(steps[1:].astype(float), 0.98)) / 1000 if len(rows) > 1 else 0.0
            values = rounded(track.rows[rows, column].tolist())
            found.append(Series(name, steps.tolist(), values, modes[rows].tolist(), gap))
    return found


def rounded(values: Sequence[float]) -> list[float]:
    """To the digits that show at their range; further ones would only fill the page.

    >>> rounded([20.123456789, 25.0]), rounded([1000000.12345, 1000001.0])
    ([20.1235, 25.0], [1000000.12345, 1000001.0])
    """
    low, high = min(values) / 2, max(values) / 2  # halved, so that their difference cannot overflow
    digits = 5 + (ceil(log10(max(-low, high) / (high - low))) if high > low else 5)
    return [float(f"{value:.{digits}g}") for value in values]


def _nearest_modes(track: Track, detail: DeviceDetail) -> NDArray[np.int64]:
    shared = [name for name in detail.features if name in track.features]
    if not detail.modes or not shared:
        return np.full(len(track.rows), NO_MODE)
    axes = [detail.features.index(name) for name in shared]
    values = track.rows[:, [VALUES + track.features.index(name) for name in shared]]
    centers = np.array([mode.center for mode in detail.modes])[:, axes]
    spreads = np.array([mode.spread for mode in detail.modes])[:, axes]
    weights = np.array([mode.weight for mode in detail.modes])
    with np.errstate(all="ignore"):
        # A mode in which a feature never moved must still be near its own readings.
        least = 0.25 * (weights @ np.nan_to_num(spreads)) + 0.02 * np.ptp(np.nan_to_num(centers), axis=0)
        scales = np.fmax(spreads, least + 1e-6 * np.abs(centers) + 1e-300)
        known = np.maximum(1, (~np.isnan(values)).sum(axis=1))
        distances = np.array(
            [
                np.nansum(((values - center) / scale) ** 2, axis=1) / known
                for center, scale in zip(centers, scales, strict=True)
            ]
        )
    ids = np.array([mode.id for mode in detail.modes])
    return np.where(distances.min(axis=0) <= NEAR**2, ids[distances.argmin(axis=0)], NO_MODE)
