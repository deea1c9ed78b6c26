"""What holds for every clusterer."""

import copy
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.clustering.samples import CENTRES, blobs, centres_of, trained
from tools.evaluate_clustering.measures import ari

VALUES = st.one_of(st.floats(), st.floats(-3, 3), st.sampled_from([0.0, 1.0, math.nan]))
POINTS = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.lists(VALUES, min_size=width, max_size=width), min_size=1, max_size=60)
)
OPTIONS = st.fixed_dictionaries(
    {"max_nodes": st.integers(4, 20), "warm_up": st.integers(0, 30)},
    optional={
        "half_life": st.floats(1, 100),
        "min_weight": st.floats(0, 3),
        "maturity": st.floats(0, 10),
        "scale": st.floats(0.01, 100),
    },
)


def learned(model):
    """The nodes, without their labels."""
    nodes = model.nodes
    axes = range(nodes.dimensions)
    rows = [[nodes.weight(n), *(nodes.centre(n, axis) for axis in axes)] for n in range(nodes.count)]
    return repr((model.radius, rows))


def test_it_finds_separate_clusters_in_their_own_units(kind):
    model = trained(kind, blobs())
    assert centres_of(model) == [(0, 0), (0, 20), (20, 0)]
    for mode in model.clusters():
        assert mode.weight == pytest.approx(1 / 3, abs=0.02)
        assert mode.spread == pytest.approx((1, 1), abs=0.15)


@settings(max_examples=60)
@given(points=POINTS, options=OPTIONS)
def test_any_input_keeps_under_the_cap_and_gets_sound_answers(kind, points, options):
    model = kind(**options)
    for point in points:
        model.learn_one(point)
        assert model.nodes.count <= options["max_nodes"]
    labels, modes = model.predict_many(points), model.clusters()
    assert set(labels) <= {-1, *(mode.id for mode in modes)}
    assert sum(mode.weight for mode in modes) <= 1 + 1e-9
    assert not np.isinf([mode.center + mode.spread for mode in modes]).any()
    assert np.isfinite(model.score_many(points)).all()
    assert model.picture(()).kind in ("network", "grid")


@settings(max_examples=60)
@given(points=POINTS, options=OPTIONS, data=st.data())
def test_restoring_changes_nothing(kind, points, options, data):
    cut = data.draw(st.integers(0, len(points)))
    model = trained(kind, points[:cut], **options)
    model.clusters()
    twin = kind.restore(model.save())
    for one in (model, twin):
        one.learn_many(points[cut:])
    assert twin.predict_many(points).tolist() == model.predict_many(points).tolist()
    assert twin.save() == model.save()


def test_restoring_a_large_stream_changes_nothing(kind):
    model = trained(kind, blobs(3000), half_life=500)
    model.clusters()
    twins = [kind.restore(model.save()), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)]
    for one in (model, *twins):
        one.learn_many(blobs(2000, seed=1))
        one.clusters()
    assert {twin.save() for twin in twins} == {model.save()}


def test_damaged_state_is_refused(kind):
    saved = trained(kind, blobs(400), max_nodes=200).save()
    for data in (b"", b"junk", saved[:-9]):
        with pytest.raises(ValueError, match="not a saved"):
            kind.restore(data)


@settings(max_examples=60)
@given(points=POINTS, options=OPTIONS)
def test_asking_does_not_change_what_is_learned(kind, points, options):
    asked = kind(**options)
    for point in points:
        asked.learn_one(point)
        asked.predict_one(point), asked.score_one(point), asked.clusters()
    assert learned(asked) == learned(trained(kind, points, **options))


def test_asking_again_does_not_group_again(kind):
    model = trained(kind, blobs())
    model.clusters()
    before = model.save()
    model.stability = 0.5  # which grouping would overwrite
    model.predict_one([0, 0]), model.predict_many(CENTRES), model.clusters()
    assert model.stability == 0.5
    model.stability = kind.restore(before).stability
    assert model.save() == before


def test_single_and_array_forms_agree(kind):
    points = blobs(600)
    single = kind()
    for point in points:
        single.learn_one(point)
    many = trained(kind, points)
    assert [single.predict_one(point) for point in points] == many.predict_many(points).tolist()
    assert [single.score_one(point) for point in points] == many.score_many(points).tolist()


@pytest.mark.parametrize(("factors", "shift"), [((1e6, 1e-6), 0), ((1, 1), 1e9), ((-3, 0.01), -273.15)])
def test_units_do_not_matter(kind, factors, shift):
    points = blobs(3000)
    moved = points * factors + shift
    plain, other = trained(kind, points), trained(kind, moved)
    assert ari(plain.predict_many(points) + 1, other.predict_many(moved)) > 0.99
    assert other.radius == pytest.approx(plain.radius, rel=0.2)
    for mode in other.clusters():
        assert mode.spread == pytest.approx(np.abs(factors), rel=0.15)


def test_a_chain_is_one_cluster(kind):
    line = np.random.default_rng(0).permutation(np.linspace(0, 1, 900))
    assert len(trained(kind, np.column_stack([line, line**2])).clusters()) == 1


def test_an_empty_model_answers(kind):
    model = kind()
    assert (model.predict_one([1, 2]), model.score_one([1, 2]), model.clusters()) == (-1, 0, ())
    assert model.predict_many([[1, 2]]).tolist() == [-1]
    assert model.predict_many([]).tolist() == []


def test_a_point_of_the_wrong_shape_is_refused_and_costs_nothing(kind):
    model = trained(kind, blobs(90))
    before = model.save()
    for point in ([1], [1, 2, 3]):
        with pytest.raises(ValueError, match="the model has 2 dimensions"):
            model.learn_one(point)
    with pytest.raises(TypeError):
        model.learn_one([1, "two"])
    with pytest.raises(ValueError, match="a row for each"):
        model.learn_many([1, 2])
    assert model.save() == before


def test_points_may_be_dicts(kind):
    model = kind()
    for x, y in blobs():
        model.learn_one({"x": x, "y": y})
    model = kind.restore(model.save())
    assert model.features == ("x", "y")
    assert model.predict_one({"y": 0, "x": 20}) == model.predict_one([20, 0]) >= 0
    assert model.predict_one({"x": 20, "unheard of": 1}) == model.predict_one([20, 0])
    model.learn_one({"x": 20, "z": 5})
    assert model.features == ("x", "y", "z")


def test_missing_and_infinite_values_are_skipped(kind):
    points = blobs()
    points[::20, 0], points[5::50, 1], points[7::90] = np.nan, np.inf, np.nan
    model = trained(kind, points)
    assert centres_of(model) == [(0, 0), (0, 20), (20, 0)]
    assert model.predict_one([20, np.nan]) == model.predict_one([20, 0]) >= 0
    assert model.predict_one([np.nan, -np.inf]) == -1


def test_a_mode_that_sends_fewer_values_is_a_cluster(kind):
    points = blobs(centres=[(0, 0), (30, np.nan)])
    low, high = sorted(trained(kind, points).clusters(), key=lambda mode: mode.center[0])
    assert low.center == pytest.approx((0, 0), abs=0.2)
    assert high.center == pytest.approx((30, np.nan), abs=0.2, nan_ok=True)


def test_a_wild_value_is_an_outlier_and_spoils_nothing(kind):
    points = blobs()
    points[400] = 1e30, -1e12
    model = trained(kind, points)
    assert centres_of(model) == [(0, 0), (0, 20), (20, 0)]
    assert model.predict_one(points[400]) == -1


def test_a_constant_column_plays_no_part(kind):
    points = np.column_stack([np.full(5000, 7.1), blobs(5000)])
    assert centres_of(trained(kind, points)) == [(7, 0, 0), (7, 0, 20), (7, 20, 0)]


def test_duplicates_share_a_node(kind):
    model = trained(kind, np.resize(CENTRES, (9000, 2)))
    assert model.nodes.count == 3
    assert centres_of(model) == [(0, 0), (0, 20), (20, 0)]
    assert centres_of(trained(kind, np.ones((500, 2)))) == [(1, 1)]


def test_light_nodes_are_no_clusters(kind):
    model = trained(kind, np.resize(CENTRES, (30, 2)), warm_up=0, min_weight=11)
    assert model.clusters() == ()
    model.learn_one(CENTRES[1])
    assert centres_of(model) == [(20, 0)]


def test_an_idle_cluster_fades_and_its_id_is_never_reused(kind):
    model = trained(kind, blobs(), half_life=200)
    first = model.predict_many(CENTRES).tolist()
    model.learn_many(blobs(4000, centres=CENTRES[:2]))
    assert model.predict_many(CENTRES).tolist() == [*first[:2], -1]
    model.learn_many(blobs())
    assert model.predict_many(CENTRES).tolist() == [*first[:2], 3]


def test_an_id_follows_a_drifting_cluster(kind):
    model, labels, stabilities = kind(half_life=300), set(), []
    for step in range(60):
        centres = [(0, 0), (15 + step / 2, step / 3)]
        model.learn_many(blobs(300, step, centres))
        heaviest = sorted(model.clusters(), key=lambda mode: mode.weight)[-2:]
        labels.add(tuple(mode.id for mode in sorted(heaviest, key=lambda mode: mode.center)))
        stabilities.append(model.stability)
    assert len(labels) == 1
    assert stabilities[0] < 0.1 < 0.95 < np.mean(stabilities[1:])


def test_ids_come_back_after_a_merger(kind):
    model = kind(half_life=200)
    seen = []
    for gap in (12, 8, 4, 2, 4, 8, 12):
        centres = [(0, 0), (gap, 0)]
        for seed in range(3):
            model.learn_many(blobs(600, seed + gap, centres))
            seen.append(model.predict_many(centres).tolist())
    assert seen[11][0] == seen[11][1]
    assert seen[-1] == seen[0]


def test_a_long_pause_forgets_everything_and_overflows_nothing(kind):
    model = kind(half_life=10)
    for time in (0, 1e300):
        for point in blobs(300) + 100 * bool(time):
            model.learn_one(point, time)
    assert centres_of(model) == [(100, 100), (100, 120), (120, 100)]


def test_size_levels_off_on_an_endless_stream(kind):
    model = kind(max_nodes=100)
    for seed in range(20):
        model.learn_many(blobs(5000, seed) + 10 * seed)
        model.clusters()
        assert len(model.save()) < model.footprint() < 20_000


@pytest.mark.parametrize(
    "options", [{"half_life": 0}, {"max_nodes": 1}, {"contrast": math.nan}, {"scale": -1}, {"colour": 3}]
)
def test_bad_parameters_are_refused_by_name(kind, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        kind(**options)
