"""A hard limit on one feature."""

from msgspec import Struct

from edgeclust.settings.detection import Limit

INF = float("inf")
CALM_READINGS = 5.0
CALM_SECONDS = 300.0
MOST_PATIENCE = 256.0


class SavedBound(Struct, frozen=True, array_like=True):
    name: str
    broken: bool
    calm: float
    crossed_at: float
    patience: float
    peak: float


class Bound:
    """Broken by one reading, and mended by a calm spell inside.

    A value that hovers at the limit must stay inside for longer each time, so it makes few incidents.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.place = -1  # of its feature in the device's readings
        self.broken = False
        self.calm = INF
        self.crossed_at = self.peak = 0.0
        self.patience = 1.0

    def set(self, limit: Limit) -> None:
        self.limit = limit
        self.low = -INF if limit.min is None else limit.min
        self.high = INF if limit.max is None else limit.max

    def changes(self, value: float, score: float, time: float) -> bool:
        """Whether this value breaks the limit, or mends it."""
        if value < self.low or value > self.high:
            was_broken = self.broken
            if not was_broken:
                hovering = self._settled(time) < 8 * self.patience
                self.patience = min(4 * self.patience, MOST_PATIENCE) if hovering else 1.0
            self.peak = max(self.peak, score) if was_broken else score
            self.broken = True
            self.calm = 0.0
            self.crossed_at = time
            return not was_broken
        self.calm += 1
        if self.broken and self._settled(time) >= self.patience:
            self.broken = False
            return True
        return False

    def _settled(self, time: float) -> float:
        return max(self.calm / CALM_READINGS, (time - self.crossed_at) / CALM_SECONDS)
