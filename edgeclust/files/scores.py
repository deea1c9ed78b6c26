"""The scores file: a row for each reading."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TextIO

import numpy as np

from edgeclust.files.ordering import DiskSort
from edgeclust.files.replay import Scored
from edgeclust.text import printable


class ScoreFile:
    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._held: DiskSort | None = None
        out.write("time,device,score,alarm\n")

    def write(self, scored: Sequence[Scored], places: Sequence[int] | None) -> None:
        """Rows that were replayed out of the file's order come with their `places` in it."""
        stamps = _stamps([reading.time for reading, _, _ in scored])
        lines = [
            f"{stamp}Z,{spreadsheet_text(reading.device)},{score:.6g},{'1' if alarm else '0'}\n"
            for stamp, (reading, score, alarm) in zip(stamps, scored, strict=True)
        ]
        if places is None:
            self._out.write("".join(lines))
        else:
            self._held = self._held or DiskSort(2)
            self._held.extend(zip(places, lines, strict=True))

    def finish(self) -> None:
        for batch in self._held.batches() if self._held else ():
            self._out.writelines(line for _, line in batch)


@lru_cache(maxsize=1 << 14)
def spreadsheet_text(name: str) -> str:
    """A cell that no spreadsheet takes for a formula, whichever separator it splits at.

    >>> print(spreadsheet_text("=1+1"), spreadsheet_text('a;"b"'), spreadsheet_text("pump"))
    '=1+1 "a;""b""\" pump
    """
    text = printable(name)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',;"') else text


def _stamps(times: list[float]) -> list[str]:
    """Always to the millisecond: readers such as pandas want one spelling throughout."""
    milliseconds = np.round(np.array(times) * 1000).astype("datetime64[ms]")
    stamps: list[str] = np.datetime_as_string(milliseconds).tolist()
    return stamps
