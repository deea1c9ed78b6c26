"""The records of a message that holds several."""

from operator import attrgetter
from typing import Any

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.clock import StampReader
from edgeclust.ingest.routes import Layout

INF = float("inf")
_MAX_RECORDS = limits.MAX_RECORDS
IN_TIME = attrgetter("place")


class Record:
    """`key` is the one that it stands under, if any. `place` is its stamp, or infinity for none."""

    key: Any
    tree: Any
    stamp: float
    place: float


class Batch:
    """After `records`, `latest` is the last time among them."""

    def __init__(self, stamps: StampReader) -> None:
        self.latest = -INF
        self._stamps = stamps
        self._last_place = -INF
        self._in_order = True

    def records(self, layout: Layout, tree: Any, arrival: float) -> list[Record]:
        """Oldest first, whatever their order in the message."""
        records: list[Record] = []
        self.latest = self._last_place = -INF
        self._in_order = True
        found = tree if layout.each is None else layout.each.find(tree)
        if layout.keyed and type(found) is dict:
            groups = found
            for key, group in groups.items():
                self._add_group(records, layout, key, group, arrival)
        else:
            self._add_group(records, layout, None, found, arrival)
        if not self._in_order:
            records.sort(key=IN_TIME)
        return records

    def _add_group(self, records: list[Record], layout: Layout, key: Any, group: Any, arrival: float) -> None:
        trees = group if type(group) is list else [group]
        if len(records) + len(trees) > _MAX_RECORDS:
            raise reasons.Skip(reasons.TOO_LARGE)
        for tree in trees:
            if type(tree) is dict:
                record = Record.__new__(Record)  # compiled, this spares a Python call
                record.key, record.tree = key, tree
                record.stamp = self._stamps.read(layout.times.find(tree), arrival)
                record.place = record.stamp if record.stamp == record.stamp else INF
                if record.stamp > self.latest:
                    self.latest = record.stamp
                self._in_order = self._in_order and record.place >= self._last_place
                self._last_place = record.place
                records.append(record)
