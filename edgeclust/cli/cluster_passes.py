"""The two ways in which `edgeclust cluster` labels a table, both in flat memory."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgeclust.clustering import Clusterer
from edgeclust.errors import EdgeclustError
from edgeclust.files.numbers import Floats

IN_MEMORY = 16 << 20  # bytes of rows that wait for their labels; more go to a temporary file
BATCH_CELLS = 1 << 16
SAMPLE_CELLS = 1 << 20
SAMPLE_ROWS = 20_000
COUNTED = 100_000  # clusters; past that, the half with the oldest ids that are absent is forgotten


class Batch(NamedTuple):
    points: Floats
    labels: NDArray[np.int64]


def label_static(model: Clusterer, chunks: Iterable[Floats]) -> Iterator[Batch]:
    """Learns every row, then labels every row."""
    width = model.nodes.dimensions
    try:
        with tempfile.SpooledTemporaryFile(IN_MEMORY, prefix="edgeclust-") as waiting:
            for points in chunks:
                model.learn_many(points)
                waiting.write(points.tobytes())
            waiting.seek(0)
            while data := waiting.read(8 * width * (1 + BATCH_CELLS // width)):
                points = np.frombuffer(data).reshape(-1, width)
                yield Batch(points, model.predict_many(points))
    except OSError as error:
        raise EdgeclustError(f"cannot keep rows in {tempfile.gettempdir()}: {error.strerror}") from None


def label_stream(model: Clusterer, chunks: Iterable[Floats], every: int) -> Iterator[Batch]:
    """Does the same for each window of rows in turn."""
    for _, pieces in groupby(_windows(chunks, every), itemgetter(0)):
        yield from label_static(model, map(itemgetter(1), pieces))


def _windows(chunks: Iterable[Floats], every: int) -> Iterator[tuple[int, Floats]]:
    """Chunks cut at the windows' ends, each with its window's number."""
    rows = 0
    for points in chunks:
        while len(points):
            window, filled = divmod(rows, every)
            piece, points = points[: every - filled], points[every - filled :]
            rows += len(piece)
            yield window, piece


class Tally:
    """Counts the labels. Its `sample` is spread evenly over a static table, or over a stream's end."""

    def __init__(self, every: int | None, *, keeps_sample: bool) -> None:
        self.every = every
        self.rows = self.empty = 0
        self.counts: Counter[int] = Counter()
        self._keeps_sample = keeps_sample
        self._kept: list[tuple[NDArray[np.int64], Floats, NDArray[np.int64]]] = []
        self._stride = 1
        self._size = 0

    def add(self, batch: Batch) -> None:
        self.counts.update(batch.labels.tolist())
        if len(self.counts) > COUNTED:
            for name in sorted(self.counts.keys() - {-1, *batch.labels.tolist()})[: COUNTED // 2]:
                del self.counts[name]
        self.empty += int(np.count_nonzero(~np.isfinite(batch.points).any(axis=1)))
        numbers = np.arange(self.rows, self.rows + len(batch.labels))
        self.rows += len(numbers)
        if self._keeps_sample:
            self._keep(numbers, batch)

    @property
    def sampled_rows(self) -> int:
        """How many of the last rows the sample is drawn from."""
        return min(self.rows, max(self.every, 1000)) if self.every else self.rows

    def sample(self) -> tuple[NDArray[np.int64], Floats, NDArray[np.int64]]:
        """Row numbers, points and labels."""
        numbers, points, labels = map(np.concatenate, zip(*self._kept, strict=True))
        wanted = (numbers >= self.rows - self.sampled_rows) & self._chosen(numbers)
        return numbers[wanted], points[wanted], labels[wanted]

    def _chosen(self, numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
        """One row in `_stride`. The golden ratio keeps the choice out of step with rows that take turns."""
        return np.asarray(numbers * 0.6180339887498949 % 1 * self._stride < 1)

    def _keep(self, numbers: NDArray[np.int64], batch: Batch) -> None:
        most = min(SAMPLE_ROWS, 1 + SAMPLE_CELLS // batch.points.shape[1])
        self._stride = 1 + self.sampled_rows // most
        chosen = self._chosen(numbers)
        self._kept.append((numbers[chosen], batch.points[chosen], batch.labels[chosen]))
        self._size += 1 + len(self._kept[-1][0])
        if self._size > 2 * most:
            self._kept = [self.sample()]
            self._size = len(self._kept[0][0])
