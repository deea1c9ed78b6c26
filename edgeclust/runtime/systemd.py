"""What the daemon tells systemd."""

import os
import time
from collections.abc import Callable
from typing import cast

from edgeclust.errors import UsageError
from edgeclust.text import printable

BEATS_PER_TIMEOUT = 4


class Service:
    """Does nothing outside systemd. `beat_interval` is infinite when there is no watchdog."""

    def __init__(self) -> None:
        self._notify = _notifier()
        timeout = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        watched = timeout > 0 and int(os.environ.get("WATCHDOG_PID", os.getpid())) == os.getpid()
        self.beat_interval = timeout / BEATS_PER_TIMEOUT if watched else float("inf")
        self._last_beat = float("-inf")
        self._status = ""

    def ready(self) -> None:
        """Once the state is loaded, whether or not a broker answers, and again after each reload."""
        self._notify("READY=1")

    def status(self, text: str) -> None:
        """The line that `systemctl status` shows."""
        if text != self._status:
            self._status = text
            self._notify(f"STATUS={printable(text)}")

    def beat(self) -> None:
        """Feeds the watchdog. It is cheap enough for every turn of the main loop."""
        now = time.monotonic()
        if now - self._last_beat > self.beat_interval / 2:
            self._last_beat = now
            self._notify("WATCHDOG=1")

    def reloading(self) -> None:
        self._notify(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")

    def stopping(self) -> None:
        self._notify("STOPPING=1")


def _notifier() -> Callable[[str], object]:
    if not os.environ.get("NOTIFY_SOCKET"):
        return lambda state: None
    try:
        from systemd.daemon import notify
    except ImportError:
        raise UsageError(
            "systemd waits to be notified, which needs systemd-python: "
            "install Debian's python3-systemd, or edgeclust's `systemd` extra"
        ) from None
    return cast(Callable[[str], object], notify)
