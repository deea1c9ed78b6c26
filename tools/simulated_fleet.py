"""A made-up fleet with planted odd devices, for tools/score_fleet.py and the tests.

Healthy peers differ: by site and by unit (with heavier tails than a normal curve), in size, in duty, and
in how their behaviour was cut into modes. Faults are sized in real units, not to suit the detector.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Reading
from edgeclust.records.summaries import Mode, Summary
from edgeclust.settings.schema import Settings


@dataclass(frozen=True)
class Job:
    """`modes` are (share, centres, spreads). `offsets` are the deviations between peers, and `sizes` those
    of a log-normal factor, mostly common to a device's features. Without a `share` there are `count`."""

    name: str
    features: tuple[str, ...]
    modes: tuple
    offsets: tuple[float, ...]
    sizes: tuple[float, ...]
    share: float = 0.0
    count: int = 0


COLD, ROOM = ("power", "temperature"), ("humidity", "temperature")
PUMP, METER = ("current", "flow", "pressure", "vibration"), ("current", "power", "voltage")


def cooler(name, watts, degrees, defrost=(), **how_many):
    modes = ((0.6, (3, degrees), (0.3, 0.6)), (0.4, (watts, degrees - 0.4), (4, 0.7)), *defrost)
    return Job(name, COLD, modes, (0.2, 0.8), (0.08, 0), **how_many)


def room(name, humidity, degrees, offsets, **how_many):
    modes = ((0.6, (humidity, degrees - 1), (3, 0.5)), (0.4, (humidity - 3, degrees + 1.5), (3, 0.6)))
    return Job(name, ROOM, modes, offsets, (0, 0), **how_many)


def pump(name, size, **how_many):
    modes = (
        (0.3, (0, 0, 0.2, 0.05), (0.01, 0.01, 0.05, 0.02)),
        (0.5, (6 * size, 20 * size, 3.0, 1.8), (0.2 * size, 0.8 * size, 0.1, 0.2)),
        (0.2, (9 * size, 32 * size, 4.2, 2.6), (0.3 * size, 1.1 * size, 0.15, 0.3)),
    )
    return Job(name, PUMP, modes, (0, 0, 0.1, 0.02), (0.15, 0.15, 0.03, 0.12), **how_many)


JOBS = (
    cooler("freezer", 120, -19, ((0.04, (380, -13), (15, 2)),), share=0.22),
    cooler("fridge", 85, 4, share=0.22),
    cooler("ultra-low", 700, -78, count=12),
    cooler("wine-cooler", 60, 12, count=3),
    room("office", 45, 21, (4, 1.0), share=0.2),
    room("cellar", 75, 12, (5, 1.2), share=0.02),
    room("server-room", 35, 24, (3, 1.0), count=40),
    pump("pump", 1, share=0.12),
    pump("main-pump", 8, count=25),
    Job(
        "meter",
        METER,
        ((0.7, (1.5, 300, 231), (0.4, 90, 1.5)), (0.3, (7, 1500, 229), (2, 450, 1.8))),
        (0, 0, 2.5),
        (0.7, 0.7, 0),
        share=0.17,
    ),
    Job("tank", ("level",), ((1.0, (60,), (9,)),), (7,), (0,), share=0.05),
    Job("boiler", ("pressure", "supply"), ((1.0, (1.6, 62), (0.05, 4)),), (0.1, 2), (0, 0), count=9),
    Job("weather", ("rain", "wind"), ((1.0, (0.1, 4), (0.3, 2)),), (0, 0), (0.4, 0.4), count=2),
)


@dataclass
class Device:
    node: str
    name: str
    job: Job
    weights: np.ndarray
    centers: np.ndarray
    spreads: np.ndarray
    fault: str = ""
    summary: Summary = field(init=False)

    def change(self, feature, times=1.0, plus=0.0):
        column = self.job.features.index(feature)
        self.centers[:, column] = self.centers[:, column] * times + plus
        self.spreads[:, column] *= times

    def add_mode(self, share, center, spread):
        self.weights = np.append(self.weights * (1 - share), share)
        self.centers = np.vstack([self.centers, center])
        self.spreads = np.vstack([self.spreads, spread])


def _never_rests(device, _):
    device.weights[0] = 0.001


def _door_left_open(device, rng):
    warmer = device.centers[1] + (0, rng.uniform(8, 14))
    device.add_mode(rng.uniform(0.05, 0.15), warmer, device.spreads[1] * (1, 2))


def _dead_sensor(device, _):
    device.centers[:, -1] = device.centers[0, -1]
    device.spreads[:, -1] = 0


FAULTS: dict[str, tuple[tuple[str, ...], Callable]] = {
    "runs warm by 5 to 10 K": (
        ("freezer", "fridge", "ultra-low"),
        lambda d, rng: d.change("temperature", plus=rng.uniform(5, 10)),
    ),
    "draws 1.7 to 2.5 times the power": (
        ("freezer", "fridge"),
        lambda d, rng: d.change("power", times=rng.uniform(1.7, 2.5)),
    ),
    "compressor never rests": (("freezer", "fridge"), _never_rests),
    "door open 5 to 15% of the time": (("fridge",), _door_left_open),
    "freezer as warm as a fridge": (("freezer",), lambda d, _: d.change("temperature", plus=23)),
    "sensor that never moves": (("office", "tank", "fridge"), _dead_sensor),
    "reports Fahrenheit": (
        ("office", "cellar", "server-room"),
        lambda d, _: d.change("temperature", 1.8, 32),
    ),
    "damp by 25 to 40 points": (("office",), lambda d, rng: d.change("humidity", plus=rng.uniform(25, 40))),
    "vibrates 2.5 to 4 times as much": (
        ("pump", "main-pump"),
        lambda d, rng: d.change("vibration", times=rng.uniform(2.5, 4)),
    ),
    "40 to 60% of the flow for its current": (
        ("pump",),
        lambda d, rng: d.change("flow", times=rng.uniform(0.4, 0.6)),
    ),
    "supply low by 18 to 30 V": (("meter",), lambda d, rng: d.change("voltage", plus=-rng.uniform(18, 30))),
}


def simulate(seed, nodes=1000, per_node=20, planted=55):
    """For about a third of the feature sets, devices are named by bare addresses."""
    rng = np.random.default_rng(seed)
    total = nodes * per_node
    jobs = [job for job in JOBS for _ in range(job.count)]
    jobs += rng.choice(JOBS, total - len(jobs), p=[job.share for job in JOBS]).tolist()
    nameless = {job.features: rng.random() < 1 / 3 for job in JOBS}
    sites = rng.normal(size=(nodes, 4))
    devices = []
    for number, job in enumerate(rng.permutation(jobs)):
        site = number // per_node
        name = (
            f"0x{rng.integers(2**63):016x}" if nameless[job.features] else f"{job.name}-{number % per_node}"
        )
        devices.append(_healthy(f"store-{site}", f"sensors/{name}", job, sites[site], rng))
    for number in range(planted):
        fault, (victims, apply) = list(FAULTS.items())[number % len(FAULTS)]
        job = rng.choice(victims)
        healthy = [device for device in devices if device.job.name == job and not device.fault]
        if healthy:
            device = healthy[rng.integers(len(healthy))]
            apply(device, rng)
            device.fault = fault
    for device in devices:
        device.summary = summarise(device, rng)
    return devices


def _healthy(node, name, job, site, rng):
    width = len(job.features)
    weights, centers, spreads = (np.array(column, float) for column in zip(*job.modes, strict=True))
    size = np.exp(job.sizes * (0.97 * rng.normal() + 0.25 * rng.normal(size=width)))
    offset = job.offsets * (0.5 * site[:width] + 0.8 * rng.standard_t(10, width))
    weights *= rng.lognormal(0, 0.2, len(weights))
    centers = centers * size + offset + 0.2 * spreads * rng.normal(size=centers.shape)
    return Device(node, name, job, weights, centers, spreads * size * rng.lognormal(0, 0.2, spreads.shape))


def summarise(device, rng):
    """As a node might cut it: two modes taken for one, one for two, or a start-up kept as a mode."""
    modes = list(zip(device.weights / device.weights.sum(), device.centers, device.spreads, strict=True))
    if len(modes) > 1 and rng.random() < 0.1:
        (a, center_a, spread_a), (b, center_b, spread_b) = modes[:2]
        center = (a * center_a + b * center_b) / (a + b)
        squares = a * (spread_a**2 + (center_a - center) ** 2) + b * (spread_b**2 + (center_b - center) ** 2)
        modes[:2] = [(a + b, center, np.sqrt(squares / (a + b)))]
    if rng.random() < 0.15:
        weight, center, spread = modes.pop()
        modes += [(weight / 2, center + side * 0.8 * spread, 0.6 * spread) for side in (-1, 1)]
    if rng.random() < 0.1:
        _, center, spread = modes[0]
        modes.append((rng.uniform(0.002, 0.015), center + spread * rng.normal(0, 5, len(center)), spread))
    order = rng.permutation(len(device.job.features))
    return Summary(
        device=device.name,
        time=datetime.now(UTC).replace(microsecond=0),
        features=tuple(device.job.features[column] for column in order),
        clusters=tuple(
            Mode(number, float(weight), tuple(center[order].tolist()), tuple(spread[order].tolist()))
            for number, (weight, center, spread) in enumerate(modes, 1)
        ),
        readings=int(rng.integers(5_000, 500_000)),
        outliers=0,
    )


def learn_with_engine(devices, seed, count=2000):
    """Replaces each summary by what the engine learns from `count` readings, a minute apart."""
    rng = np.random.default_rng(seed)
    times = (time.time() + 60.0 * np.arange(-count, 0)).tolist()
    for device in devices:
        cycles = device.weights / device.weights.sum() * rng.uniform(30, 50, (count // 20, 1))
        stays = rng.poisson(cycles)
        modes = np.repeat(np.tile(np.arange(len(device.weights)), len(stays)), stays.ravel())[:count]
        rows = rng.normal(device.centers[modes], device.spreads[modes]).round(2).tolist()
        engine = Engine(Settings(node=device.node), 2**26)
        engine.handle_readings(
            Reading(device.name, at, device.job.features, row) for at, row in zip(times, rows, strict=True)
        )
        [device.summary] = engine.summaries(times[-1])
