"""The demo's simulated devices. Each yields its readings, and asks `broken` before each one."""

from collections.abc import Callable, Iterator
from itertools import cycle
from random import Random

Values = dict[str, float]
Simulation = Callable[[Random, Callable[[], bool]], Iterator[Values]]


def freezer(rng: Random, broken: Callable[[], bool]) -> Iterator[Values]:
    """A thermostat runs the compressor. Broken, the compressor does not start."""
    temperature, cooling = -18.0, False
    while True:
        cooling = not broken() and temperature > (-19.5 if cooling else -17.5)
        temperature += -0.12 * max(1, temperature + 18) if cooling else 0.1
        yield {
            "temperature": round(rng.gauss(temperature, 0.05), 1),
            "power": round(rng.gauss(92, 1.5) if cooling else rng.gauss(3, 0.2), 1),
        }


def pump(rng: Random, broken: Callable[[], bool]) -> Iterator[Values]:
    """It fills a tank now and then. Broken, it runs dry: each value is a usual one, but not together."""
    for scheduled in _spells(rng, [False, True]):
        dry = broken()
        yield {
            "current": round(rng.gauss(6.2, 0.08) if scheduled or dry else rng.gauss(0.3, 0.02), 2),
            "pressure": round(rng.gauss(3.4, 0.05) if scheduled and not dry else rng.gauss(1.0, 0.03), 2),
        }


def fan(rng: Random, broken: Callable[[], bool]) -> Iterator[Values]:
    """It has three speeds. Broken, a worn bearing shakes it."""
    for speed in _spells(rng, [600, 1100, 1800]):
        vibration = speed / 1000 + 2.5 * broken()
        yield {"rpm": round(rng.gauss(speed, 9)), "vibration": round(rng.gauss(vibration, 0.04), 2)}


def room(rng: Random, _broken: Callable[[], bool]) -> Iterator[Values]:
    while True:
        yield {"temperature": round(rng.gauss(21.4, 0.1), 1), "humidity": round(rng.gauss(46, 0.5), 1)}


def _spells(rng: Random, states: list[int]) -> Iterator[int]:
    for state in cycle(states):
        yield from [state] * rng.randint(14, 22)


DEVICES: dict[str, Simulation] = {
    "cellar/pump": pump,
    "kitchen/freezer": freezer,
    "loft/fan": fan,
    "office/air": room,
}
