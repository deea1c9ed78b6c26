"""The time of each row, through one pass over a table."""

from collections.abc import Sequence
from datetime import timedelta, tzinfo

import numpy as np

from edgeclust.constants import DAY
from edgeclust.files.dates import EPOCH, parse_dates
from edgeclust.files.numbers import Floats, parse_numbers
from edgeclust.files.time_column import TimeColumn
from edgeclust.timeline import LAST_DATE

QUARTER_HOUR = 900.0  # every zone changes its offset on one
LEAP = 30 * DAY


def lone_leaps(times: Floats) -> list[int]:
    """The rows that a clock without its time stamped 1970 or 2099. They would pass for a long silence.

    >>> lone_leaps(np.array([1.7e9, 0, 1.7e9 + 120, 1.8e9, 1.8e9 + 60]))
    [1]
    """
    steps, across = np.abs(np.diff(times)), np.abs(times[2:] - times[:-2])
    rows: list[int] = (np.flatnonzero((steps[:-1] > LEAP) & (steps[1:] > LEAP) & (across < DAY)) + 1).tolist()
    return rows


class RowClock:
    """Times without a zone are on the clock of `zone`, or of the machine if that is None."""

    def __init__(self, column: TimeColumn, zone: tzinfo | None) -> None:
        self._column = column
        self._zone = zone
        self._last_clock = -np.inf
        self._midnights = 0
        self._latest_fold = -np.inf
        self._second_round = False

    def read(self, cells: Sequence[str], spelling: str) -> Floats:
        """Seconds since 1970, or NaN. `spelling` is the order of dates, or the decimal mark of numbers."""
        kind, _, scale, origin = self._column
        if kind in ("date", "clock"):
            times, offsets = parse_dates(cells, spelling)
        else:
            times = parse_numbers(cells, spelling) * scale + origin
            times = times.round() if kind == "serial" else times  # a day's fraction is seldom exact
            offsets = np.full(len(times), np.nan if kind == "serial" else 0.0)
        if kind == "clock":
            return self._past_midnights(times)
        times[(times < (-LAST_DATE if kind == "elapsed" else -1e10)) | (times > LAST_DATE)] = np.nan
        local = np.isnan(offsets) & ~np.isnan(times)
        offsets[local] = self._offsets(times[local])
        return times - offsets

    def _past_midnights(self, times: Floats) -> Floats:
        known = times[~np.isnan(times)]
        if len(known):
            midnights = self._midnights + np.cumsum(np.diff(known, prepend=self._last_clock) < -DAY / 2)
            self._last_clock, self._midnights = known[-1], midnights[-1]
            times[~np.isnan(times)] = known + midnights * DAY
        return times

    def _offsets(self, local: Floats) -> Floats:
        """The hour that comes twice in autumn is its second round once the times have stepped back."""
        quarters, which = np.unique(local // QUARTER_HOUR, return_inverse=True)
        first, second = (
            np.array([self._offset(quarter * QUARTER_HOUR, fold) for quarter in quarters.tolist()])[which]
            for fold in (0, 1)
        )
        for row in np.flatnonzero(first > second):
            if abs(local[row] - self._latest_fold) > DAY:
                self._second_round = False
            elif local[row] < self._latest_fold - QUARTER_HOUR:
                self._second_round = True
            self._latest_fold = local[row]
            if self._second_round:
                first[row] = second[row]
        return first

    def _offset(self, local: float, fold: int) -> float:
        return local - (EPOCH + timedelta(seconds=local)).replace(tzinfo=self._zone, fold=fold).timestamp()
