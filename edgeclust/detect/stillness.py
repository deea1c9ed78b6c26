"""Whether a value has stayed the same for longer than is its habit."""

from msgspec import Struct

FADE = 0.01  # of the longest run, in each block
ODD_RUN = 4.0
LIVELY = 0.1  # the share of readings that must change for standing still to mean anything
LONG_REST = 18 * 3600.0  # longer than a night


class SavedStillness(Struct, frozen=True, array_like=True):
    run: float
    longest: float
    once: float
    twice: float
    moved_at: float
    moves: float
    stuck: bool


class Stillness:
    """Counts repeats, not time, so a device that only reports changes is never stuck.

    A run is too long at `times` the longest usual one, `plus` so many readings.
    """

    def __init__(self, times: float, plus: float) -> None:
        self.times = times
        self.plus = plus
        self.run = self.longest = self.once = self.twice = self.moved_at = self.moves = 0.0
        self.stuck = False

    def move(self, time: float) -> None:
        if self.stuck:  # the third time makes it a habit
            self.longest = max(self.longest, min(self.run, self.twice))
            self.twice = max(self.twice, min(self.run, self.once))
            self.once = max(self.once, self.run)
            self.stuck = False
        else:
            self.longest = max(self.longest, self.run)
        self.run = 0.0
        self.moves += 1
        self.moved_at = time

    def stay(self) -> None:
        self.run += 1

    def is_odd(self) -> bool:
        return self.run > 2 * self.longest + ODD_RUN

    def is_too_long(self) -> bool:
        return self.run > self.times * self.longest + self.plus

    def is_lively(self, readings: float) -> bool:
        return self.moves > LIVELY * (readings - self.run)

    def outlasts_rest(self, time: float) -> bool:
        return time - self.moved_at > LONG_REST

    def accept(self) -> None:
        """Standing still is normal, until there has been as much movement again."""
        self.longest = max(self.longest, self.run, self.once)
        if self.stuck:
            self.moves = 0.0
        self.stuck = False

    def fade(self) -> None:
        self.longest *= 1.0 - FADE
        self.once *= 1.0 - 2 * FADE
        self.twice *= 1.0 - 2 * FADE
