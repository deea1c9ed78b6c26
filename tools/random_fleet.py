"""Fleets of arbitrary machines, so that the comparison is not scored only on kinds that we thought of.

Kinds, features, modes, group sizes, scatter and the style of names are all drawn anew for each seed.
A fault is 7 to 14 times the scatter between its peers, and at least 4 times a mode's own spread.
"""

import numpy as np

from tools.simulated_fleet import Device, Job, summarise

KINDS = "freezer chiller pump fan boiler press oven dryer mixer lift valve motor tank kiln saw mill".split()  # noqa: SIM905
QUANTITIES = ["current", "flow", "humidity", "level", "power", "pressure", "speed", "temperature"]
NAMINGS = ("site/{kind}-{place}", "{kind}_{number}", "{town}/{kind}/{place}", "sensor-{number}")


def _shifted(device, feature, size, rng):
    device.centers[:, feature] += size


def _one_mode_shifted(device, feature, size, rng):
    device.centers[rng.choice(len(device.weights), p=device.weights / device.weights.sum()), feature] += size


def _extra_mode(device, feature, size, rng):
    outermost = (np.sign(size) * device.centers[:, feature]).argmax()
    center = device.centers[outermost].copy()
    center[feature] += 1.5 * size
    device.add_mode(rng.uniform(0.1, 0.35), center, device.spreads[outermost])


FAULTS = {
    "one feature off in every mode": _shifted,
    "one feature off in one mode": _one_mode_shifted,
    "a mode of its own": _extra_mode,
}


def simulate(seed, nodes=1000, per_node=20, planted=30):
    rng = np.random.default_rng(seed)
    jobs = _jobs(rng, nodes * per_node)
    naming = rng.choice(NAMINGS)
    towns = ["".join(rng.choice(list("ghijklmnoprstu"), 6)) for _ in range(nodes)]
    devices = []
    for number, job in enumerate(rng.permutation([one for one in jobs for _ in range(one.count)])):
        node, place = divmod(number, per_node)
        name = naming.format(kind=job.name, place=place, number=number, town=towns[node])
        devices.append(_healthy(f"node-{node}", name, job, rng))
    for number in range(planted):
        job = jobs[rng.integers(len(jobs))]  # so small groups get as many as large ones
        peers = [device for device in devices if device.job is job]
        if sum(bool(device.fault) for device in peers) < len(peers) // 8:
            device = rng.choice([device for device in peers if not device.fault])
            device.fault, apply = list(FAULTS.items())[number % len(FAULTS)]
            feature = rng.integers(len(job.features))
            spread = max(spreads[feature] for _, _, spreads in job.modes)
            size = max(rng.uniform(7, 14) * job.offsets[feature], 4 * spread)
            apply(device, feature, rng.choice([-size, size]), rng)
    for device in devices:
        device.summary = summarise(device, rng)
    return devices


def _jobs(rng, total):
    names = rng.choice(KINDS, rng.integers(3, len(KINDS)), replace=False).tolist()
    counts = np.exp(rng.uniform(np.log(5), np.log(total / 8), len(names))).astype(int)
    counts[0] += max(0, total - counts.sum())
    feature_sets = [
        tuple(rng.choice(QUANTITIES, rng.integers(1, 6), replace=False).tolist()) for _ in names[::2]
    ]
    jobs = []
    for name, count in zip(names, counts.tolist(), strict=True):
        features = feature_sets[rng.integers(len(feature_sets))]
        units = np.array([3.0 ** QUANTITIES.index(feature) / 30 for feature in features])
        spreads = units * rng.uniform(0.5, 2, len(units))
        base = units * rng.uniform(-50, 150, len(units))
        moves = spreads * rng.choice([0, 3, 10, 30], len(units))
        modes = tuple(
            (share, base + moves * rng.normal(size=len(units)), spreads * rng.uniform(0.5, 1.5, len(units)))
            for share in rng.dirichlet([4] * rng.integers(1, 5))
        )
        offsets = spreads * np.exp(rng.uniform(np.log(0.1), np.log(3), len(units)))
        jobs.append(Job(name, features, modes, tuple(offsets), (), count=count))
    return jobs


def _healthy(node, name, job, rng):
    weights, centers, spreads = (np.array(column, float) for column in zip(*job.modes, strict=True))
    scatter = 0.8 * rng.normal(size=len(job.features)) + 0.6 * rng.normal(size=centers.shape)
    weights *= rng.lognormal(0, 0.15, len(weights))
    spreads *= rng.lognormal(0, 0.15, spreads.shape)
    return Device(node, name, job, weights, centers + job.offsets * scatter, spreads)
