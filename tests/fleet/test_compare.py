import json
import re
from collections import Counter
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgeclust.fleet.compare import compare
from edgeclust.fleet.family import Member
from edgeclust.fleet.portrait import read_portrait
from tests.fleet.freezers import census_of, coolers, published
from tools import random_fleet, simulated_fleet


def compared(summaries):
    return compare(census_of(published(summaries)).members())


def names(summaries):
    return {summary["device"] for summary in summaries}


def named(summaries):
    return {odd.device for odd in compared(summaries)[1]}


def test_the_one_warm_freezer_of_200_is_named_in_its_own_units():
    warm = coolers("freezer", 1, degrees=-13)
    [group], [odd] = compared(coolers("freezer", 199) + warm)
    assert (odd.device, odd.group) == (warm[0]["device"], group.id)
    assert odd.message.startswith("temperature averages -1")
    [blame] = odd.features
    assert -20 < blame.expected[0] < blame.expected[1] < -17 < blame.value


def test_the_modes_of_a_group_are_merged():
    [group], _ = compared(coolers("freezer", 200))
    idle, running = group.modes
    assert (group.name, group.devices) == ("site freezer", 200)
    assert idle.center == pytest.approx((3, -18), abs=0.3)
    assert running.center == pytest.approx((110, -19), rel=0.02)
    assert idle.weight == pytest.approx(0.625, abs=0.05)


@pytest.mark.parametrize("words", [("freezer", "fridge"), ("sensor", "sensor")])
def test_jobs_with_the_same_features_are_compared_apart(words):
    warm = coolers(words[0], 1, degrees=-12)
    groups, odd = compared(coolers(words[0], 80) + coolers(words[1], 30, degrees=4, watts=70) + warm)
    assert [group.devices for group in groups] == [81, 30]
    assert {device.device for device in odd} == names(warm)


def test_a_name_tells_a_very_warm_freezer_from_a_fridge():
    warm = coolers("freezer", 1, degrees=4)
    assert named(coolers("freezer", 50) + coolers("fridge", 200, degrees=4) + warm) == names(warm)


def test_like_devices_under_different_names_are_one_group():
    [group], _ = compared(coolers("freezer", 40) + coolers("tiefkühler", 20))
    assert group.devices == 60


def test_devices_that_share_a_fault_do_not_become_a_group():
    batch = coolers("freezer", 10, degrees=-10, watts=200)
    assert named(coolers("freezer", 90) + batch) == names(batch)


def test_a_small_kind_of_its_own_is_not_odd():
    assert named(coolers("freezer", 300) + coolers("chiller", 3, degrees=12)) == set()


def test_a_fault_in_one_mode_is_found_though_the_average_hides_it():
    _, [odd] = compared(coolers("freezer", 200) + coolers("freezer", 1, watts=140))
    assert odd.message.startswith("power is 1") and "in that mode" in odd.message


def test_a_compressor_that_runs_twice_as_much_is_found():
    [busy] = coolers("freezer", 1)
    busy["clusters"][0]["weight"], busy["clusters"][1]["weight"] = 0.2, 0.8
    assert named([*coolers("freezer", 200), busy]) == names([busy])


def test_a_little_more_of_a_mode_that_all_have_is_not_odd():
    freezers = coolers("freezer", 200)
    for number, freezer in enumerate(freezers):
        share = 0.06 if number == 0 else 0.03
        freezer["clusters"].append({"id": 2, "weight": share, "center": [380, -12], "spread": [15, 2]})
    assert named(freezers) == set()


@pytest.mark.parametrize(("count", "found"), [(3, 0), (6, 1), (12, 1)])
def test_a_small_group_needs_a_few_peers(count, found):
    assert len(named(coolers("freezer", count) + coolers("freezer", 1, degrees=-4))) == found


def test_a_newcomer_is_not_judged_by_its_first_readings():
    old = [summary | {"readings": 100_000} for summary in coolers("freezer", 50)]
    assert named([*old, coolers("freezer", 1, degrees=10)[0] | {"readings": 300}]) == set()


def test_the_order_of_messages_and_features_changes_nothing():
    summaries = coolers("freezer", 60) + coolers("freezer", 1, degrees=-9)
    before = compared(summaries)
    for summary in summaries[::2]:
        summary["features"].reverse()
        for mode in summary["clusters"]:
            mode["center"].reverse()
            mode["spread"].reverse()
    messages = published(summaries)
    Random(1).shuffle(messages)
    assert compare(census_of(messages).members()) == before


@pytest.mark.parametrize("simulate", [simulated_fleet.simulate, random_fleet.simulate])
def test_simulated_fleets_give_up_their_odd_devices_and_few_others(simulate):
    counts = Counter()
    for seed in range(2):
        devices = simulate(seed, 400, 20, 33)
        members = [Member(d.node, read_portrait(msgspec.msgpack.encode(d.summary))) for d in devices]
        odd = {(device.node, device.device) for device in compare(members)[1]}
        counts.update((bool(d.fault), (d.node, d.name) in odd) for d in devices)
    assert counts[True, True] > 5 * counts[True, False]
    assert counts[False, True] < 0.001 * counts[False, False]


SIZES = st.sampled_from([0, 1e-320, 1e-29, 1e-9, 0.5, 1, 7, 1e9, 1e30])
PAIRS = st.tuples(SIZES, SIZES.map(lambda size: -size) | SIZES)
MODES = st.fixed_dictionaries(
    {"id": st.just(1), "weight": SIZES, "center": PAIRS, "spread": st.tuples(SIZES, SIZES)}
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.lists(st.tuples(st.lists(MODES, min_size=1, max_size=3), st.sampled_from([1, 6, 35])), max_size=6))
def test_extreme_numbers_give_finite_results(kinds):
    modes = [clusters for clusters, copies in kinds for _ in range(copies)]
    summaries = [{"device": f"d{n}", "features": ["a", "b"], "clusters": own} for n, own in enumerate(modes)]
    assert not re.search("NaN|Infinity", json.dumps(msgspec.to_builtins(compared(summaries))))
