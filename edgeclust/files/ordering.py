"""Tables that are not in the order of time: newest first, or one device after another."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import numpy as np

from edgeclust.errors import EdgeclustError
from edgeclust.files.table import Rows

BATCH = 2048
MAX_DEVICES = 100_000
FEWEST_STEPS = 8  # to tell a file that runs backwards from a clock that stepped back


class DiskSort:
    """Sorts any number of tuples by their first two items, in a temporary file."""

    def __init__(self, width: int) -> None:
        self._database = sqlite3.connect("")
        self._database.execute(f"CREATE TABLE item ({', '.join(f'c{i}' for i in range(width))})")
        self._insert = f"INSERT INTO item VALUES ({', '.join('?' * width)})"

    def extend(self, items: Iterable[tuple[Any, ...]]) -> None:
        with _plain_errors():
            self._database.executemany(self._insert, items)

    def batches(self) -> Iterator[list[Any]]:
        with _plain_errors():
            cursor = self._database.execute("SELECT * FROM item ORDER BY c0, c1")
            while batch := cursor.fetchmany(BATCH):
                yield batch
        self._database.close()


def needs_sorting(chunks: Iterable[Rows], has_devices: bool) -> bool:
    """Reads only as far as it takes: to the first device that comes again."""
    done: set[str] = set()
    device, first, last = None, 0.0, 0.0
    for rows in chunks:
        steps = np.diff(rows.times)
        if device is None and (steps < 0).sum() >= max(FEWEST_STEPS, 9 * (steps > 0).sum()):
            return True
        if not has_devices:
            return False
        for name, time in zip(rows.devices, rows.times.tolist(), strict=True):
            if name != device:
                if name in done or len(done) > MAX_DEVICES:
                    return False
                if first < last and time < (first + last) / 2:
                    return True
                done.add(name)
                device, first = name, time
            last = time
    return False


def in_time_order(chunks: Iterable[Rows]) -> Iterator[tuple[list[int], Rows]]:
    """The rows, each with its place in the file."""
    store, place = DiskSort(4), 0
    for rows in chunks:
        store.extend(zip(rows.times.tolist(), count(place), rows.devices, map(bytes, rows.values)))
        place += len(rows.times)
    for batch in store.batches():
        times, places, devices, values = zip(*batch, strict=True)
        yield (
            list(places),
            Rows(np.array(times), devices, np.frombuffer(b"".join(values)).reshape(len(batch), -1)),
        )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise EdgeclustError(f"cannot sort the rows by time: {error}; set TMPDIR to a larger disk") from None
