"""The compiled modules against their own source."""

import shutil
import subprocess
import sys
from pathlib import Path

import edgeclust

SCRIPT = """
import hashlib, math, random
from edgeclust.clustering import DGStream, SNCStream, nodes

print(nodes.__file__.endswith(".py"))
for model in (
    SNCStream(max_nodes=140, half_life=300), SNCStream(max_nodes=40, distance="fractional", omega=4),
    SNCStream(max_nodes=20, radius=0.3, min_weight=2, distance="cosine", cut=1), SNCStream(max_nodes=4),
    DGStream(max_nodes=60, half_life=200), DGStream(max_nodes=30, cell=1, eps=1), DGStream(max_nodes=4),
):
    rng = random.Random(1)
    answers = []
    for turn in range(700):
        point = [rng.gauss(turn % 3 * 9 + turn / 200, 1), round(rng.gauss(0, 2)), 5.0]
        if turn % 23 == 0:
            point[turn % 3] = rng.choice([math.nan, math.inf, -1e300, 0.0])
        model.learn_one(point)
        if turn < 5 or turn % 120 == 0:
            answers += model.clusters(), model.predict_one(point), model.score_one(point), model.picture(())
    print(hashlib.sha256(repr(answers).encode() + model.save()).hexdigest())
"""


def run_in(folder):
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_both_give_the_same_bytes(tmp_path):
    package = Path(edgeclust.__file__).parent
    shutil.copytree(package, tmp_path / "edgeclust", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    plain, built = run_in(tmp_path), run_in(package.parent)
    assert plain[0] == "True"
    assert plain[1:] == built[1:]
