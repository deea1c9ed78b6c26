"""CPU time and memory."""

import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil

from edgeclust.clustering import ALGORITHMS
from tools.command_cost import cost_of
from tools.evaluate_clustering.peers import PATIENT_DENSTREAM
from tools.evaluate_clustering.streams import rbf
from tools.markdown import print_table

HALF_LIFE = 500
LAP = 100_000
COMMAND_ROWS = 1_000_000


def _microseconds(model, points):
    began = time.process_time()
    for point in points:
        model.learn_one(point)
    return f"{(time.process_time() - began) / len(points) * 1e6:.2f}"


def speed(_):
    def row(dimensions):
        points = rbf(dimensions)[0].tolist()
        models = [kind(half_life=life) for life in (HALF_LIFE, None) for kind in ALGORITHMS.values()]
        times = [_microseconds(model, points) for model in models]
        if find_spec("river"):
            from river.cluster import DenStream

            named = [dict(enumerate(point)) for point in points]
            coarse = DenStream(epsilon=0.15, **PATIENT_DENSTREAM)
            times += [_microseconds(model, named) for model in (DenStream(), coarse)]
        return dimensions, *times

    ours = [f"{kind.title}{note}" for note in ("", ", no fading") for kind in ALGORITHMS.values()]
    header = ["dimensions", *ours, "DenStream", "DenStream, ε 0.15"]
    print_table("µs for `learn_one`", header, map(row, (2, 5, 20)))


def endurance(_):
    def row(kind):
        model, cells = kind(half_life=HALF_LIFE), []
        points = rbf(5, length=LAP)[0]  # the same each lap, since time depends on where the clusters lie
        model.learn_many(points[:1000])
        model.clusters()  # from now on each new node also looks for an id to inherit
        for lap in range(1, 101):
            began = time.process_time()
            model.learn_many(points)
            spent = (time.process_time() - began) / LAP * 1e6
            model.clusters()
            if lap in (1, 10, 100):
                resident = psutil.Process().memory_info().rss / 2**20
                cells.append(f"{spent:.2f} µs, {len(model.save()) / 1024:.0f} KiB, {resident:.0f} MiB")
        return kind.title, *cells

    title = "A 5-d stream: time for a point, saved size and the process's memory"
    print_table(title, ["after", "100,000", "1 million", "10 million"], map(row, ALGORITHMS.values()))


def command(_):
    def rate(path, *flags):
        cost = cost_of("cluster", path, "--labels", path.with_name("labels.csv"), *flags)
        return f"{round(COMMAND_ROWS / cost.cpu_seconds, -4):,.0f}"

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        np.savetxt(path, rbf(2, length=COMMAND_ROWS)[0], "%.6g", ",", header="x,y", comments="")
        rows = (
            (kind.title, *(rate(path, "--algorithm", name, *more) for more in ([], ["--every", "1000"])))
            for name, kind in ALGORITHMS.items()
        )
        title = "Rows a second through `edgeclust cluster --labels`, on a million 2-d rows"
        print_table(title, ["", "static", "`--every 1000`"], rows)
