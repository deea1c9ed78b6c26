"""What is particular to each algorithm."""

import doctest
from pathlib import Path

import numpy as np
import pytest

from edgeclust.clustering import DGStream, SNCStream
from tests.clustering.samples import CENTRES, blobs, centres_of, trained

SCALES = np.array([1.0, 4.0, 0.5])
DISTANCES = {
    "l1": lambda a, b, points: np.abs((a - b) / SCALES).sum(axis=-1),
    "l2": lambda a, b, points: (((a - b) / SCALES) ** 2).sum(axis=-1),
    "fractional": lambda a, b, points: (np.abs((a - b) / SCALES) ** 0.3).sum(axis=-1),
    "mahalanobis": lambda a, b, points: (((a - b) / points.std(axis=0)) ** 2).sum(axis=-1),
    "cosine": lambda a, b, points: -(_unit(a / SCALES) * _unit(b / SCALES)).sum(axis=-1),
}


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("distance", DISTANCES)
def test_each_node_has_edges_to_its_omega_nearest(distance):
    points = np.random.default_rng(0).normal(size=(60, 3)) * (5, 1, 2)
    picture = trained(SNCStream, points, omega=3, distance=distance, scale=SCALES, cut=1e9).picture(())
    centres = np.array([node.center for node in picture.nodes])
    nearest = np.argsort(DISTANCES[distance](centres[:, None], centres[None], points))[:, 1:4]
    assert set(picture.edges) == {tuple(sorted((a, b))) for a in range(60) for b in nearest[a]}


def test_dissipation_keeps_nearly_the_network_of_full_rewiring():
    models = [SNCStream(half_life=500, omega=6, cut=1e9, rewiring=how) for how in ("dissipation", "full")]
    for step in range(30):
        for model in models:
            model.learn_many(blobs(100, step) + step / 20)
            model.recluster()
    kept, exact = (set(model.picture(()).edges) for model in models)
    assert models[0].nodes.count > 200
    assert len(kept & exact) > 0.95 * len(kept | exact)


def test_a_given_cut_makes_clusters_the_components():
    options = {"radius": 0.5, "scale": 1, "min_weight": 3}
    assert centres_of(trained(SNCStream, blobs(), cut=3, **options)) == [(0, 0), (0, 20), (20, 0)]
    assert len(trained(SNCStream, blobs(), cut=30, omega=64, **options).clusters()) == 1


def test_an_outlier_micro_cluster_joins_the_network_when_heavy_enough():
    model = trained(SNCStream, blobs(), radius=0.5, scale=1, min_weight=3, cut=2)
    labels = []
    for _ in range(3):
        model.learn_one([40, 40])
        labels.extend(model.predict_many([[40, 40]]))
    assert labels == [-1, -1, 3]


def test_a_cell_keeps_so_many_representatives():
    points = np.random.default_rng(0).uniform(0, 2, (2000, 2))
    model = trained(DGStream, points, cell=1, scale=1, representatives=3, warm_up=0)
    assert model.nodes.count == 12
    cells = model.picture(("x", "y")).nodes
    assert sorted(cell.center for cell in cells) == [(0.5, 0.5), (0.5, 1.5), (1.5, 0.5), (1.5, 1.5)]
    assert sum(cell.weight for cell in cells) == 2000


def test_a_given_eps_runs_plain_dbscan():
    points = np.vstack([blobs(), [[10, 10]]])
    model = trained(DGStream, points, cell=1, scale=1, eps=1.5, core_weight=10)
    assert sorted(model.predict_many(CENTRES)) == [0, 1, 2]
    assert model.predict_one([10, 10]) == -1
    with pytest.raises(ValueError, match="core_weight needs eps"):
        DGStream(core_weight=10)


def test_the_state_of_one_is_refused_by_the_other():
    with pytest.raises(ValueError, match="not a saved DGStream"):
        DGStream.restore(trained(SNCStream, blobs(30)).save())


def test_the_manuals_example():
    results = doctest.testfile(str(Path(__file__).parents[2] / "docs/clustering.md"), module_relative=False)
    assert results.attempted > 0
    assert results.failed == 0
