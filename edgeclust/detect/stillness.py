"""Whether a value has stayed the same for longer than is its habit."""

from msgspec import Struct

FADE = 0.01  # of the longest run, in each block
LIVELY = 0.1  # the share of readings that must change for standing still to mean anything
LONG_REST = 18 * 3600.0  # longer than a night


class SavedStillness(Struct, frozen=True, array_like=True):
    run: float
    longest: float
    last_stuck: float
    moved_at: float
    moves: float
    stuck: bool


class Stillness:
    """Counts repeats, not time, so a device that only reports changes is never stuck."""

    def __init__(self, times: float, plus: float) -> None:
        self.times = times
        self.plus = plus
        self.run = self.longest = self.last_stuck = self.moved_at = self.moves = 0.0
        self.stuck = False

    def move(self, time: float) -> None:
        if self.stuck:  # once teaches nothing; twice is a habit
            self.longest = max(self.longest, min(self.run, self.last_stuck))
            self.last_stuck = self.run
            self.stuck = False
        else:
            self.longest = max(self.longest, self.run)
        self.run = 0.0
        self.moves += 1
        self.moved_at = time

    def stay(self, readings: float) -> bool:
        """One more repeat. True if that is too many for something that has had so many readings."""
        self.run += 1
        return (
            self.run > self.times * self.longest + self.plus and self.is_lively(readings) and not self.stuck
        )

    def is_lively(self, readings: float) -> bool:
        return self.moves > LIVELY * (readings - self.run)

    def outlasts_rest(self, time: float) -> bool:
        return time - self.moved_at > LONG_REST

    def accept(self) -> None:
        """Standing still is normal, until there has been as much movement again."""
        self.longest = max(self.longest, self.run, self.last_stuck)
        if self.stuck:
            self.moves = 0.0
        self.stuck = False

    def fade(self) -> None:
        self.longest *= 1.0 - FADE
        self.last_stuck *= 1.0 - FADE
