"""Faults planted in real readings, and simulated machines that fail."""

import numpy as np
from numpy.random import Generator

from tools.detection.series import Flags, Floats, Series

KINDS = {"spike": 1, "step": 36, "drift": 72, "noise": 36, "stuck": 144}  # and their lengths in rows
WEEK = 1008  # ten-minute rows
DAY = 86400
MONDAY = 1_772_409_600.0


def plant(room: Series, random: Generator) -> tuple[Series, list[tuple[str, int]]]:
    """One fault in about ten days, sized in deviations of the week before."""
    values, faults = room.values.copy(), []
    for earliest in range(2 * WEEK, len(values) - WEEK, 1500):
        kind, row = str(random.choice(list(KINDS))), earliest + int(random.integers(300))
        column, rows = random.integers(2), slice(row, row + KINDS[kind])
        size = room.values[row - WEEK : row, column].std() * random.choice([-1, 1])
        if kind == "stuck":
            values[rows] = values[row]
        elif kind == "noise":
            values[rows, column] += size * random.normal(size=KINDS[kind])
        elif kind == "drift":
            values[rows, column] += size * np.linspace(0, 6, KINDS[kind])
        else:
            values[rows, column] += size * (5 if kind == "spike" else 3)
        faults.append((kind, row))
    return room._replace(values=values).rounded(2), faults


def failing_freezer(random: Generator) -> Series:
    """Read each second. It defrosts three times a day, and its compressor dies on the eighth day."""
    failure = 7 * DAY + int(random.integers(3600, 6 * 3600))
    seconds = np.arange(failure + 7200)
    defrosts = seconds % 28800 >= 27900
    warmings = 0.003 + 0.0006 * np.sin(2 * np.pi * seconds / DAY) + 0.005 * defrosts
    temperature, cooling, rows = -18.0, False, []
    for second, (defrosting, warming) in enumerate(zip(defrosts.tolist(), warmings.tolist(), strict=True)):
        cooling = temperature > (-20 if cooling else -17) and not defrosting and second < failure
        temperature += warming - 0.008 * cooling
        rows.append((temperature, 2 + 110 * cooling + 300 * defrosting))
    return _series(1, random.normal(rows, [0.05, 1]).round(1), seconds >= failure)


def pumps_running_dry(random: Generator) -> list[Series]:
    """Each runs in spells of uneven length. In the last, it draws current but gives no pressure."""
    pumps = []
    for spell in np.linspace(10, 100, 20):
        lengths = np.ceil(spell * random.lognormal(0, 0.3, 200)).astype(int)
        running = np.repeat(np.arange(200) % 2, lengths)
        dry = np.arange(len(running)) >= len(running) - lengths[-1]
        values = np.c_[0.3 + 6 * running, 1 + 2.5 * (running & ~dry)]
        pumps.append(_series(60, random.normal(values, 0.05).round(2), dry))
    return pumps


def wrong_time_of_day(random: Generator) -> list[Series]:
    """Each office draws its daytime power for two hours of one night, in its fourth week."""
    offices = []
    hours = np.arange(4 * WEEK) / 6
    for _ in range(20):
        opens, closes = (np.repeat(random.normal(hour, 0.3, 28), 144) for hour in (8, 18))
        busy = (hours % 24 >= opens) & (hours % 24 < closes) & (hours // 24 % 7 < 5)
        start = 24 * random.integers(22, 27) + random.uniform(-1, 3)
        wrong = (hours >= start) & (hours < start + 2)
        offices.append(_series(600, random.normal(120 + 780 * (busy | wrong), 20)[:, None].round(), wrong))
    return offices


def _series(period: int, values: Floats, labels: Flags) -> Series:
    names = tuple(f"feature{column}" for column in range(values.shape[1]))
    return Series("simulated", names, MONDAY + period * np.arange(len(values)), values, labels)
