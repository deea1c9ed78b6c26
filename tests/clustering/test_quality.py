"""Clustering with no setting given, on sets that are made here."""

import numpy as np
import pytest

from tests.clustering.samples import blobs, centres_of, trained
from tools.evaluate_clustering.measures import ari, cmm, count
from tools.evaluate_clustering.shapes import SHAPES, generate
from tools.evaluate_clustering.streams import rbf


def test_shapes(kind):
    scores = []
    for name in SHAPES:
        points, classes = generate(name, seed=50)
        scores.append(ari(classes, trained(kind, points).predict_many(points)))
    assert np.mean(scores) > 0.85


@pytest.mark.parametrize("length", [300, 1000, 20_000])
@pytest.mark.parametrize("centres", [[(0,)], [(0,), (10,)], [(0, 0), (600, 0)], [(0,) * 5]], ids=str)
def test_normal_clusters_stay_whole(kind, centres, length):
    """Chance does split one now and then."""
    found = [len(trained(kind, blobs(length, seed, centres)).clusters()) for seed in range(50, 55)]
    assert found.count(len(centres)) >= 4


@pytest.mark.parametrize("name", ["50 blobs", "32-d blobs"])
def test_a_file_sorted_by_cluster(kind, name):
    points, classes = generate(name, seed=50)
    model = trained(kind, points[np.argsort(classes)])
    assert ari(classes, model.predict_many(points)) > 0.95


def test_background_noise_is_outliers(kind):
    points, classes = generate("blobs in noise", seed=50)
    labels = trained(kind, points).predict_many(points)
    assert count(labels) == 6
    assert np.mean(labels[classes == -1] == -1) > 0.5


def test_noise_that_outlives_eviction_makes_no_clusters(kind):
    points = blobs(200_000)
    points[::20] = np.random.default_rng(0).uniform(-40, 60, (10_000, 2))
    assert centres_of(trained(kind, points, max_nodes=400)) == [(0, 0), (0, 20), (20, 0)]


@pytest.mark.parametrize("dimensions", [2, 5, 20, 50])
def test_drifting_streams(kind, dimensions):
    points, classes = rbf(dimensions, seed=50, length=8000)
    model, scores = kind(half_life=500), []
    for window, truth in zip(np.split(points, 8), np.split(classes, 8), strict=True):
        model.learn_many(window)
        scores.append(cmm(window, truth, model.predict_many(window)))
    assert np.mean(scores) > 0.96


def test_a_few_coarse_nodes_still_show_a_freezers_modes(kind):
    rng = np.random.default_rng(0)
    states = rng.choice(3, 3000, p=(0.6, 0.36, 0.04)).astype(np.intp)
    power = rng.normal(np.take((3, 120, 380), states), np.take((0.3, 4, 15), states))
    points = np.column_stack([power, rng.normal(size=(3000, 2))])
    size = {"radius": 0.45} if kind.title == "SNCStream+" else {"cell": 1.35}
    model = trained(kind, points, max_nodes=28, scale=(70, 1, 1), warm_up=0, **size)
    assert sorted(mode.center[0] for mode in model.clusters()) == pytest.approx([3, 120, 380], abs=4)
