"""The commands that end by themselves."""

import json
import subprocess
import time
from datetime import UTC, datetime

import numpy as np

from tests.rig import COMMAND, NODE
from tools.benchmarks.machines import Machines
from tools.benchmarks.subject import subject
from tools.sample_payloads import START
from tools.score_fleet import retain
from tools.simulated_fleet import simulate

RUNS = 3
SIZES = (100_000, 1_000_000)


def commands():
    """Seconds on the clock for the whole command, start and reading included: the least of three runs."""
    yield "command", "input", "s", "a second"
    yield "`--help`", "", _seconds("--help"), ""
    with subject() as it:
        folder = it.site.folder
        for rows in SIZES:
            yield _rate("`replay`", rows, "rows", "replay", _table(folder, rows))
            points, labels = _points(folder, rows), ["--labels", folder / "labels.csv"]
            for algorithm in ("sncstream", "dgstream"):
                name = f"`cluster --labels`, {algorithm}"
                yield _rate(name, rows, "rows", "cluster", points, "--algorithm", algorithm, *labels)
        for count in (size // 2 for size in SIZES):
            capture = _capture(folder, count)
            yield _rate("`replay`", count, "messages", "replay", capture)
            yield _rate("`inspect`", count, "messages", "inspect", capture)
    for devices in (100, 1000):
        with subject() as it:
            it.start_daemon()
            it.warm_up(Machines(devices))
            node = ["--node", NODE, "--state-dir", it.site.state_dir()]
            yield _rate("`status`", devices, "devices", "status", *node)
            yield _rate("`report`", devices, "devices", "report", it.site.folder / "page.html", *node)
        with subject() as it:
            retain(it.broker.link(), simulate(seed=7, nodes=devices))
            yield _rate("`fleet`", 20 * devices, "devices", "fleet", "--broker", it.broker.url)


def _rate(name, count, unit, *arguments):
    seconds = _seconds(*arguments)
    return name, f"{count:,} {unit}", seconds, count / seconds


def _seconds(*arguments):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def _table(folder, rows):
    machine = Machines(1)
    with (path := folder / "table.csv").open("w") as file:
        print("time", *machine.names, sep=",", file=file)
        for second, row in enumerate(machine.values(rows)[:, 0].tolist()):
            print(f"{datetime.fromtimestamp(START + second, UTC):%F %T}", *row, sep=",", file=file)
    return path


def _points(folder, rows):
    rng = np.random.default_rng(7)
    points = rng.uniform(0, 100, (12, 2))[rng.integers(12, size=rows)] + rng.normal(0, 2, (rows, 2))
    np.savetxt(path := folder / "points.csv", points, "%.3f", ",", header="x,y", comments="")
    return path


def _capture(folder, count):
    with (path := folder / "capture.jsonl").open("w") as file:
        for number, (topic, payload) in enumerate(Machines().messages(count // 100)):
            print(
                json.dumps({"time": START + number / 100, "topic": topic, "payload": payload.decode()}),
                file=file,
            )
    return path
