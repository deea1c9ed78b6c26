"""Saving, settings, memory and odd input."""

import tracemalloc
import zlib
from math import inf, isfinite, nan

import msgspec
import pytest

from edgeclust import is_compiled
from edgeclust.detect.detector import restore
from edgeclust.detect.policy import policy_for
from edgeclust.settings.detection import Limit
from edgeclust.settings.load import build
from tests.detect.watch import ALGORITHMS, OPENED, Watch, learned, pump, told


def troubled(watch):
    values = pump(
        watch, dry=1500 < watch.step < 1530, heat=90 if watch.step > 2500 else 30 * (watch.step % 700 > 680)
    )
    return values | (
        {"late": 1.0 if 1000 < watch.step < 1200 else watch.noisy(1)} if watch.step > 400 else {}
    )


def cloud(watch):
    return {name: watch.noisy(0, 1) for name in "abcd"}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_restarting_and_looking_change_nothing(algorithm):
    policy = {"algorithm": algorithm, "limits": (("temperature", Limit(max=60)),), "outliers": True}
    plain, restarted = Watch(600, **policy), Watch(600, **policy)
    expected, events = plain.play(troubled, 3000), []
    for _ in range(3000 // 8):
        events += restarted.play(troubled, 8)
        restarted.detector.mode()
        restarted.restart()
    assert {"anomaly", "stuck", "limit", "new_mode"} <= {event.kind for event in expected}
    assert events == expected
    assert restarted.scores == plain.scores


def test_damaged_state_is_refused():
    watch = Watch(600)
    watch.play(troubled, 1520)
    data = watch.detector.save()
    with pytest.raises(ValueError, match="not a saved detector"):
        restore("device", watch.policy, watch.timeline, data[:-9])
    saved = msgspec.msgpack.decode(zlib.decompress(data))
    saved["judge"]["features"].pop()
    with pytest.raises(ValueError, match="do not fit"):
        restore("device", watch.policy, watch.timeline, zlib.compress(msgspec.msgpack.encode(saved)))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(8))
def test_any_numbers_at_any_times_give_finite_scores_and_paired_events(seed, algorithm):
    watch, events = Watch(seed=seed, algorithm=algorithm, accept_after=3600), []
    random, odd = watch.random, [nan, inf, -inf, 1e308, -1e308, 5e-324, 0.0, 1e-200, 1e30]
    for _ in range(1500):
        watch.period = random.choice([60, 60, 60, 0, -500, 1e6] if seed % 2 else [60])
        share = 0.2 if seed < 4 or watch.step > 600 else 0
        names = random.sample("abcd", random.randint(0, 4))
        events += watch.send(
            **{n: random.choice(odd) if random.random() < share else watch.noisy(1) for n in names}
        )
    watch.detector.close_all(watch.now, "forgotten", events)
    assert all(isfinite(score) and score >= 0 for score in watch.scores)
    assert all(isfinite(blamed.value) for event in events for blamed in event.features)
    opened = [event.id for event in events if event.state == "open"]
    assert sorted(set(opened)) == sorted(opened) == sorted(e.id for e in events if e.state == "closed")
    assert watch.detector.pictures()


@pytest.mark.parametrize("algorithm", ["sncstream", "dgstream"])
def test_changing_the_algorithm_raises_nothing_and_keeps_the_bands(algorithm):
    watch = learned(pump)
    watch.configure(algorithm=algorithm)
    assert watch.detector.warm
    assert watch.play(pump, days=4) == []
    assert told(watch.play(lambda w: pump(w, dry=True), 20)) == OPENED


def test_the_footprint_is_what_a_full_detector_holds_and_slimming_lowers_it():
    watch = Watch(1800)
    watch.play(cloud, days=30)
    data = watch.detector.save()
    tracemalloc.start()
    copies = [restore("device", watch.policy, watch.timeline, data) for _ in range(50)]
    held = tracemalloc.get_traced_memory()[0] / len(copies)
    tracemalloc.stop()
    before = watch.detector.footprint
    if is_compiled():
        assert 0.8 * before < held < 1.1 * before
    watch.detector.slim()
    assert watch.detector.footprint < before
    assert told(watch.send(**cloud(watch) | {"a": 30})) == OPENED


def test_endless_feature_names_are_bounded():
    watch = Watch()
    watch.play(lambda w: {f"key{w.step}": 1.0}, 400)
    assert len(watch.detector.features()) == 250


def test_later_patterns_win_and_limits_add_up():
    rules = [
        {"match": "cold/*", "sensitivity": 2, "limits": {"a": {"max": 1}}, "features": ["a", "b*"]},
        {"match": "cold/2", "sensitivity": 3, "limits": {"b": {"min": 0}}, "algorithm": "dgstream"},
    ]
    settings = build({"device": rules, "detect": {"sensitivity": 0.5}})
    policy = policy_for("cold/2", settings)
    assert (policy.sensitivity, policy.algorithm, list(dict(policy.limits))) == (3, "dgstream", ["a", "b"])
    assert [policy.learns(name) for name in ("a", "b2", "c")] == [True, True, False]
    assert policy_for("warm/1", settings).sensitivity == 0.5
