"""The times that payloads carry, and when to believe them."""

from datetime import UTC, datetime

from cython.cimports.libc.math import fabs

from edgeclust.timeline import Timeline

NAN = float("nan")
INF = float("inf")
EPOCH = datetime(1970, 1, 1)
UTC_EPOCH = EPOCH.replace(tzinfo=UTC)
from_iso = datetime.fromisoformat

# All in seconds.
AHEAD = 5.0
BEHIND = 900.0  # half the smallest common error of a time zone
HISTORY = 7 * 86400.0  # the oldest time believed in a series or a backlog
CATCH_UP = 900.0  # a backlog has this long to reach the present; after that, the clock is just wrong
FROZEN = 3600.0  # a clock that stands this long has stopped, and equal readings are no longer repeats

REMEMBERED = 32  # readings; the length of the arrays in the .pxd


def unix_seconds(count: float) -> float:
    """From seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by size."""
    return count / (1e9 if count > 1e17 else 1e6 if count > 1e14 else 1e3 if count > 1e11 else 1.0)


class StampReader:
    """Turns a payload's time into engine time."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._last_text = ""  # on a busy broker, many messages in a row show the same second
        self._seconds = NAN  # of that date, since 1970 in UTC, or in local time if it is not `_zoned`
        self._zoned = False

    def read(self, value: object, arrival: float) -> float:
        """Takes ISO 8601, or a Unix time in any unit. Otherwise NaN."""
        if isinstance(value, str):
            text = value
            try:
                if len(text) > 4 and text[4] == "-":
                    if text != self._last_text:
                        self._note(from_iso(text))
                        self._last_text = text
                    return self._in_engine_time(arrival)
                return self._of_number(float(text))
            except ValueError:
                return NAN
        if isinstance(value, (int, float)):
            try:
                return self._of_number(value)
            except OverflowError:
                return NAN
        if not isinstance(value, datetime):
            return NAN
        self._note(value)
        self._last_text = ""
        return self._in_engine_time(arrival)

    def _of_number(self, count: float) -> float:
        seconds = unix_seconds(count)
        return seconds - self._timeline.skew if 1e9 < seconds < 1e11 else NAN

    def _note(self, moment: datetime) -> None:
        self._zoned = moment.tzinfo is not None
        since = moment - (UTC_EPOCH if self._zoned else EPOCH)
        days, seconds, micros = since.days, since.seconds, since.microseconds  # quicker than `timestamp`
        self._seconds = 86400 * days + seconds + micros / 1e6

    def _in_engine_time(self, arrival: float) -> float:
        return self._seconds - (
            self._timeline.skew if self._zoned else self._timeline.local(arrival) - arrival
        )


class Clock:
    """One device's clock, as its messages show it."""

    def __init__(self) -> None:
        self._newest = -INF
        self._advanced = -INF
        self._behind_since = INF
        self._was_right = False
        self._stamps = [0.0] * 32
        self._fingerprints = [0.0] * 32
        self._cursor = 0
        self._forgotten = -INF  # the last time to have dropped out of `_stamps`

    def repeats(self, stamp: float, fingerprint: float, arrival: float, latest: float) -> bool:
        """Whether these values came with this time before, or belong to a series that is sent again."""
        if stamp <= self._newest and fabs(arrival - self._advanced) < FROZEN:
            if stamp < latest and stamp <= self._forgotten <= arrival:
                return True
            for index in range(REMEMBERED):
                if self._stamps[index] == stamp and self._fingerprints[index] == fingerprint:
                    return True
        self._forgotten = self._stamps[self._cursor]
        self._stamps[self._cursor] = stamp
        self._fingerprints[self._cursor] = fingerprint
        self._cursor = (self._cursor + 1) % REMEMBERED
        return False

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
