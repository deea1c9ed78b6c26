"""Waiting for a condition, with patience enough for a loaded machine."""

import time

PATIENCE = 40.0


def wait_for(what, condition, seconds=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds:g} s for {what}"
        time.sleep(0.01)
    return value
