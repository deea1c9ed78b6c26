"""The times that payloads carry, and when to believe them."""

from datetime import datetime

from edgeclust.timeline import Timeline

NAN = float("nan")
INF = float("inf")
EPOCH = datetime(1970, 1, 1)
from_iso = datetime.fromisoformat

# All in seconds.
AHEAD = 5.0
BEHIND = 900.0  # half the smallest common error of a time zone
HISTORY = 7 * 86400.0  # the oldest time believed in a series or a backlog
CATCH_UP = 900.0  # a backlog has this long to reach the present; after that, the clock is just wrong
FROZEN = 3600.0


class StampReader:
    """Turns a payload's time into engine time."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline

    def read(self, value: object, arrival: float) -> float:
        """Takes ISO 8601, or seconds to nanoseconds since 1970, told apart by size. Otherwise NaN."""
        if isinstance(value, str):
            try:
                if len(value) > 4 and value[4] == "-":
                    return self._of_date(from_iso(value), arrival)
                return self._of_number(float(value))
            except ValueError:
                return NAN
        if isinstance(value, (int, float)):
            try:
                return self._of_number(value)
            except OverflowError:
                return NAN
        return self._of_date(value, arrival) if isinstance(value, datetime) else NAN

    def _of_number(self, count: float) -> float:
        if count > 1e17:
            count /= 1e9
        elif count > 1e14:
            count /= 1e6
        elif count > 1e11:
            count /= 1e3
        return count - self._timeline.skew if 1e9 < count < 1e11 else NAN

    def _of_date(self, moment: datetime, arrival: float) -> float:
        if moment.tzinfo is None:
            local = (moment - EPOCH).total_seconds()
            return local - (self._timeline.local(arrival) - arrival)
        utc = moment.timestamp()
        return utc - self._timeline.skew


class Clock:
    """One device's clock, as its messages show it."""

    def __init__(self) -> None:
        self._newest = -INF
        self._advanced = -INF
        self._behind_since = INF
        self._was_right = False

    def has_passed(self, stamp: float, arrival: float) -> bool:
        """Whether a running clock has shown this time, or a later one, before."""
        return stamp <= self._newest and arrival - self._advanced < FROZEN

    def believes(self, stamp: float, arrival: float, latest: float) -> bool:
        """Whether the reading was taken at `stamp`. `latest` is the last time in the same message."""
        in_order = stamp >= self._newest
        if stamp > self._newest or (stamp < self._newest and self._newest > arrival + AHEAD):
            self._newest = stamp  # going back only from the future, so one wild time is soon forgotten
            self._advanced = arrival
        if not -AHEAD <= arrival - stamp <= HISTORY:
            return False
        if arrival - stamp <= BEHIND or -AHEAD <= arrival - latest <= BEHIND:
            self._was_right = True
            self._behind_since = INF
            return True
        self._behind_since = min(self._behind_since, arrival)
        return self._was_right and in_order and arrival - self._behind_since <= CATCH_UP
