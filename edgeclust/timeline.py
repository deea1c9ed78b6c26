"""Engine time, and how it maps to the calendar."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cython.cimports.libc.math import floor

QUARTER_HOUR = 900.0  # every zone changes its offset on one
LAST_DATE = 253402128000.0  # days before the year 10000, where `datetime` ends


class Timeline:
    """Engine time is seconds since 1970 that never jump. The wall clock is `time + skew`.

    When the machine's clock is stepped only `skew` changes, so no age or gap is upset.
    """

    def __init__(self, timezone: str = "") -> None:
        self.skew = 0.0
        self._utc_offset = 0.0
        self.set_zone(timezone)

    def set_zone(self, timezone: str) -> None:
        """An IANA name, or the empty string for the machine's own zone."""
        self.zone = ZoneInfo(timezone) if timezone else None
        self._quarter_start = float("inf")

    def local(self, time: float) -> float:
        """Seconds since 1970-01-01, a Thursday, as the local clock on the wall counts them."""
        wall = time + self.skew
        if not self._quarter_start <= wall < self._quarter_start + QUARTER_HOUR:
            self._quarter_start = floor(wall / QUARTER_HOUR) * QUARTER_HOUR
            offset = self.stamp(time).astimezone(self.zone).utcoffset()
            self._utc_offset = offset.total_seconds() if offset else 0.0
        return wall + self._utc_offset

    def stamp(self, time: float) -> datetime:
        """The wall-clock second to publish for an engine time."""
        return datetime.fromtimestamp(floor(min(max(time + self.skew, 0.0), LAST_DATE)), UTC)

    def time_of(self, moment: datetime) -> float:
        """The engine time of a date. One without a zone is taken as local."""
        zoned = moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        return zoned.timestamp() - self.skew
