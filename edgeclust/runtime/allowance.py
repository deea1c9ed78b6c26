"""A bound on how often something may happen."""


class Allowance:
    """A token bucket: `burst` at once, and then `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = float(burst)
        self._counted_at = float("-inf")

    def take(self, now: float, cost: float = 1.0) -> bool:
        earned = max(0.0, now - self._counted_at) * self._per_second
        self._left = min(self._burst, self._left + earned)
        self._counted_at = now
        cost = min(cost, self._burst)
        if self._left < cost:
            return False
        self._left -= cost
        return True
