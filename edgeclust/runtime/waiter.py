"""Sleeps until a socket is ready, a signal comes, or another thread calls."""

import select
import signal
import socket
from contextlib import suppress


def pause(seconds: float) -> None:
    """`time.sleep` fails under libfaketime, by which a wrong clock is tried out."""
    select.select([], [], [], seconds)


class Waiter:
    """Make it in the main thread. `signals` gathers those of `handled` that came."""

    def __init__(self, *handled: signal.Signals) -> None:
        self.signals: set[int] = set()
        self._bell, self._rope = socket.socketpair()
        self._bell.setblocking(False)
        self._rope.setblocking(False)
        signal.set_wakeup_fd(self._rope.fileno(), warn_on_full_buffer=False)
        for number in handled:
            signal.signal(number, lambda number, _frame: self.signals.add(number))

    def wake(self) -> None:
        with suppress(OSError):
            self._rope.send(b"\0")

    def wait(self, readers: list[int], writers: list[int], seconds: float) -> list[int]:
        """The descriptors that are ready. `poll` could not wait for less than a millisecond."""
        bell = self._bell.fileno()
        readable, writable, _ = select.select([bell, *readers], writers, (), seconds if seconds > 0 else 0)
        if bell in readable:
            self._bell.recv(4096)
        return readable + writable
