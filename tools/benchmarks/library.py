"""The clusterers, as a Python program calls them."""

import time
from importlib.util import find_spec

from edgeclust.clustering import ALGORITHMS
from tools.benchmarks.machines import Machines
from tools.benchmarks.peer import new_model

POINTS = 100_000


def api():
    """Microseconds of CPU a point, and for one save and restore."""
    yield (
        "model",
        "dimensions",
        "`learn_one`",
        "`predict_one`",
        "`learn_many`",
        "`predict_many`",
        "save, restore",
    )
    for dimensions in (2, 20):
        points = Machines(1, dimensions).values(POINTS)[:, 0]
        rows = points.tolist()
        for name, algorithm in ALGORITHMS.items():
            model = algorithm(dimensions)
            ones = _each(model.learn_one, rows), _each(model.predict_one, rows)
            many = [_each(method, [points]) / POINTS for method in (model.learn_many, model.predict_many)]
            yield name, dimensions, *ones, *many, _each(lambda one: one.restore(one.save()), [model] * 100)
        if find_spec("river"):
            model, named = new_model(), [dict(enumerate(row)) for row in rows[:10_000]]
            ones = _each(model.learn_one, named), _each(model.predict_one, named[:200])
            yield "River DenStream", dimensions, *ones, "", "", ""


def _each(function, arguments):
    start = time.process_time()
    for argument in arguments:
        function(argument)
    return 1e6 * (time.process_time() - start) / len(arguments)
