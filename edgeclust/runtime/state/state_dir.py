"""The state directory: where it is, and that only one daemon uses it."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.runtime.waiter import pause
from edgeclust.settings.schema import Settings

LOCK_PATIENCE = 1.0  # a daemon that was just killed, or a command that reads the store, lets go sooner
HINTS: dict[type[OSError], str] = {
    PermissionError: "; try sudo",
    FileNotFoundError: "; give the --config, --node or --state-dir that the daemon runs with",
}


class InUseError(EdgeclustError):
    """Another process holds the directory."""


def state_dir(settings: Settings) -> Path:
    """The setting, or systemd's `StateDirectory`, or a folder for this node in the user's own state."""
    if chosen := settings.state.dir or os.environ.get("STATE_DIRECTORY"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "edgeclust", settings.node)


@contextmanager
def opened(folder: Path) -> Iterator[int]:
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        hint = HINTS.get(type(error), "")
        raise EdgeclustError(f"cannot open the state directory {folder}: {error.strerror}{hint}") from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def lock(folder: Path, descriptor: int, *, shared: bool = False) -> None:
    """Holds until the descriptor is closed. It is on the directory itself, so it needs no writable disk."""
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            return fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise InUseError(f"another edgeclust is using the state directory {folder}") from None
            pause(0.05)


def make(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"state.dir: cannot make {folder}: {error.strerror}") from None
