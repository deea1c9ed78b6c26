"""The messages of freezers that run, thaw and recover."""

import json
import math

LEARNED = 400  # readings of each freezer


def freezer(number, step, warmer=0.0):
    """One message of a freezer whose compressor runs 15 steps in 40."""
    running = (step + 11 * number) % 40 < 15
    noise = [math.sin(1e4 * (step + 1) * (number + seed)) for seed in (1.1, 2.3, 3.7, 4.9)]
    values = {
        "temperature": -18 - 2 * running + 0.3 * noise[0] + warmer,
        "power": 4 + 110 * running + noise[1],
        "coil": -12 - 14 * running + 0.5 * noise[2],
        "fan": 300 + 900 * running + 8 * noise[3],
    }
    return f"site/freezer-{number}", json.dumps({k: round(v, 2) for k, v in values.items()}).encode()


def freezers(count, steps):
    return [freezer(number, step) for step in steps for number in range(count)]


def thaw(number, step=LEARNED):
    return [freezer(number, step + n, warmer=25) for n in range(10)]


def recovery(number):
    """What follows a thaw, for long enough to close its incident."""
    return [freezer(number, step) for step in range(LEARNED + 10, LEARNED + 400)]
