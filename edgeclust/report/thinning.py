"""Any number of readings in bounded memory: the lowest and highest of each stretch are kept."""

from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from edgeclust.files.numbers import Floats
from edgeclust.files.replay import Scored
from edgeclust.ingest.limits import MAX_FEATURES

ALL_STRETCHES = 120_000  # shared by the features of all devices
ALL_CELLS = 4_000_000  # in the rows that are kept, since a stretch may keep two rows for each feature
MAX_TRACKS = 2000
STRETCHES = (64, 1600)  # the fewest and the most for one feature
LEAST_PENDING = 512
PLACE, TIME, SCORE, VALUES = range(4)  # the columns of a track's rows


class Track:
    """One device's readings. Whole rows are kept, so that each can be matched to a mode in the end."""

    def __init__(self) -> None:
        self.features: list[str] = []
        self.rows: Floats = np.empty((0, VALUES))
        self.stride = 1  # readings in a stretch
        self.count = 0
        self.due = LEAST_PENDING
        self.pending: dict[tuple[str, ...], array[float]] = {}

    def thin(self, stretches: int) -> None:
        named = (name for names in self.pending for name in names)
        self.features = list(dict.fromkeys([*self.features, *named]))[:MAX_FEATURES]
        columns = {name: column for column, name in enumerate(self.features, VALUES)}
        width = VALUES + len(self.features)
        parts = [np.pad(self.rows, ((0, 0), (0, width - self.rows.shape[1])), constant_values=np.nan)]
        for names, cells in self.pending.items():
            given = np.frombuffer(cells).reshape(-1, VALUES + len(names))
            parts.append(np.full((len(given), width), np.nan))
            parts[-1][:, :VALUES] = given[:, :VALUES]
            for place, name in enumerate(names, VALUES):
                if name in columns:
                    parts[-1][:, columns[name]] = given[:, place]
        self.pending = {}
        rows = np.concatenate(parts)
        rows = rows[np.argsort(rows[:, PLACE], kind="stable")]
        while self.count > stretches * self.stride:
            self.stride *= 2
        self.rows = rows[self.extremes(rows, slice(SCORE, None))]
        self.due = self.count + max(LEAST_PENDING, len(self.rows))

    def extremes(self, rows: Floats, columns: slice) -> NDArray[np.intp]:
        """The rows in which any of these columns is first at its lowest or highest of a stretch."""
        values = rows[:, columns]
        stretch = rows[:, PLACE] // self.stride
        starts = np.flatnonzero(np.diff(stretch, prepend=-1))
        lengths = np.diff(starts, append=len(rows))
        kept = np.zeros(len(rows) + 1, bool)  # the last is for stretches without a value
        for extreme in (np.fmin, np.fmax):
            is_extreme = values == np.repeat(extreme.reduceat(values, starts), lengths, axis=0)
            places = np.where(is_extreme, np.arange(len(rows))[:, None], len(rows))
            kept[np.minimum.reduceat(places, starts)] = True
        return np.flatnonzero(kept[:-1])


class Tracks:
    def __init__(self) -> None:
        self._tracks: dict[str, Track] = {}
        self._series = self._cells = 0  # for each stretch

    def add(self, scored: Iterable[Scored]) -> None:
        for reading, score, _ in scored:
            track = self._tracks.get(reading.device)
            if track is None:
                if len(self._tracks) >= MAX_TRACKS:
                    continue
                track = self._tracks[reading.device] = Track()
                series = 1 + min(len(reading.names), MAX_FEATURES)
                self._series += series
                self._cells += 2 * series**2
            cells = track.pending.get(reading.names)
            if cells is None:
                cells = track.pending[reading.names] = array("d")
            cells.fromlist([track.count, reading.time, score, *reading.values])
            track.count += 1
            if track.count >= track.due:
                track.thin(self._stretches())

    def finished(self, device: str) -> Track | None:
        track = self._tracks.get(device)
        if track:
            track.thin(self._stretches())
        return track

    def _stretches(self) -> int:
        return max(STRETCHES[0], min(STRETCHES[1], ALL_STRETCHES // self._series, ALL_CELLS // self._cells))
