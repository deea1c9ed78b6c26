"""Keeps a glitch out of the warm-up, when there are no bands yet to do so."""

from cython.cimports.libc.math import fabs, isnan
from msgspec import Struct

NAN = float("nan")
GLITCH = 30.0  # times as far out as anything before
LONGEST_GLITCH = 5.0  # readings


class SavedSieve(Struct, frozen=True, array_like=True):
    anchor: float
    reach: float
    furthest: float
    refused: float
    is_anchored: bool


class Sieve:
    """A far value is refused until it has lasted, or come a second time."""

    def __init__(self) -> None:
        self.anchor = NAN
        self.reach = -1.0  # so the first few are all refused
        self.furthest = self.refused = 0.0
        self.is_anchored = False

    def admits(self, value: float) -> bool:
        if isnan(self.anchor):
            self.anchor = value
            return False
        distance = fabs(value - self.anchor)
        self.furthest = max(self.furthest, distance)
        is_near = distance <= GLITCH * self.reach
        self.refused += 1
        if is_near or self.refused >= LONGEST_GLITCH:
            self.reach, self.refused = self.furthest, 0.0
        if is_near and not self.is_anchored:  # the very first value may have been the glitch
            self.anchor, self.is_anchored = value, True
            self.reach = self.furthest = 0.0
        return is_near
