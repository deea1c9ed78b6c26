"""A rising count as a rate."""

from edgeclust.constants import HOUR

NAN = float("nan")
SHORTEST_SPAN = 0.9  # seconds; over less, the jitter of arrival would swamp the rate
BUNCHED = 0.02  # messages closer than this were queued somewhere, so their arrival tells nothing


class Counter:
    """The rate is taken from one change to the next, so a coarse counter does not flicker.

    >>> meter = Counter()
    >>> [meter.rate(kwh, 1800.0 * n, True) for n, kwh in enumerate([7, 8, 9, 0, 1, 3, 3])]
    [nan, 2.0, 2.0, 2.0, 2.0, 4.0, 0.0]
    """

    def __init__(self) -> None:
        self._rate = NAN
        self._seen = NAN
        self._usual_waits = 0
        self._dropped = False
        self._start_over(NAN, NAN)

    def rate(self, count: float, time: float, timed: bool) -> float:
        """Per hour; NaN until it is known. `timed` says that the time is the device's own."""
        bunched = not timed and time - self._seen < BUNCHED
        self._seen = time
        if bunched or self._count != self._count:
            self._start_over(count, time)
        elif time - self._counted < SHORTEST_SPAN:
            pass  # too soon, or late
        elif count == self._count:
            self._waits += 1
            if self._waits > 2 * self._usual_waits:
                self._rate = 0.0
        elif count < self._count or self._dropped:
            # A reset. The step after it is passed over too, as it may be the return from a false zero.
            self._dropped = count < self._count
            self._start_over(count, time)
        else:
            self._rate = (count - self._count) / (time - self._counted) * HOUR
            self._usual_waits = self._waits
            self._start_over(count, time)
        return self._rate

    def _start_over(self, count: float, time: float) -> None:
        self._count = count
        self._counted = time
        self._waits = 0
