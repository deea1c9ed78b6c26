import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import topic_matches_sub

from edgeclust.detect.policy import policy_for
from edgeclust.records.control import MAX_VERSION
from edgeclust.runtime.mqtt.filters import covers
from edgeclust.settings.load import as_table
from edgeclust.settings.overlay import REMOTE_KEYS
from tests.control.bench import Bench, Shelf, local, sensitivity


def test_nothing_is_heard_or_said_while_remote_is_off():
    bench = Bench(remote={"enabled": False})
    assert bench.push(1, sensitivity(2)) is bench.ask("list") is None
    assert (bench.control.filters, bench.control.announce(), bench.sensitivity) == ((), [], 1)


def test_an_overlay_is_applied_answered_and_kept():
    bench = Bench()
    answer = bench.push(7, sensitivity(1.2), transaction="t")
    assert (answer["version"], answer["status"], answer["transaction"]) == (7, "applied", "t")
    assert answer["settings"]["detect"]["sensitivity"] == 1.2
    restarted = Bench(bench.shelf)
    assert (restarted.sensitivity, restarted.control.version) == (1.2, 7)
    assert json.loads(restarted.control.announce()[0].payload) == answer


def test_each_overlay_is_whole_and_an_empty_one_returns_to_the_file():
    bench = Bench(detect={"sensitivity": 0.8})
    bench.push(1, sensitivity(2))
    bench.push(2, {"log": {"level": "debug"}})
    assert bench.sensitivity == 0.8
    bench.push(3, {})
    assert bench.control.settings == local(detect={"sensitivity": 0.8})


def test_clearing_the_retained_message_changes_nothing():
    bench = Bench()
    bench.push(1, sensitivity(2))
    assert bench.deliver(bench.message("config/desired", b"")) is None
    assert bench.sensitivity == 2


@pytest.mark.parametrize(
    ("overlay", "complaint"),
    [
        ({"detect": {"sensitivty": 2}}, "did you mean 'detect.sensitivity'"),
        ({"publish": {"status_interval": 0}}, "publish.status_interval"),
        ({"upstream": {"url": "mqtt://127.0.0.1:1"}}, "upstream.url can only be set locally"),
        ({"broker": {"username": "me", "password_file": "x"}}, "broker.password_file"),
        ({"state": {"dir": "elsewhere"}}, "state.dir can only"),
        ({"limits": {"memory_mb": 4096}}, "limits.memory_mb can only"),
        ({"remote": {"key_file": ""}}, "remote.key_file can only"),
        ({"timezone": "a/" * 127 + "a"}, "timezone"),
        ({"node": "other"}, "node can only"),
        ({"timezone": "../x"}, "timezone"),
        ({"broker": {"topics": ["#"]}}, "can only narrow"),
        ({"broker": {"topics": ["site/a\x01"]}}, "printable"),
        ({"broker": {"topics": ["site/#/a"]}}, "broker"),
        ({"broker": {"topics": ["site/a+"]}}, "broker"),
        ({"broker": {"topics": ["site" + "/" * 220]}}, "broker"),
        ({"device": [{"match": "*" * 200}] * 3}, "512 * and #"),
        ({"ingest": {"rule": [{"ignore": ["a"] * 250}] * 20}}, "4096 keys and texts"),
        ({"device": [{"match": "*", "limits": {f"t{n}": {"max": 1}}} for n in range(65)]}, "64 different"),
    ],
)
def test_a_bad_part_rejects_the_whole(overlay, complaint):
    bench = Bench(broker={"topics": ["site/#"]})
    bench.push(1, sensitivity(1.2))
    before = bench.control.settings
    answer = bench.push(2, sensitivity(3) | overlay)
    assert (answer["version"], answer["status"]) == (2, "rejected")
    assert complaint in answer["error"]
    assert bench.control.settings is before
    assert answer["settings"] == as_table(before)
    assert Bench(bench.shelf).sensitivity == 1.2


def test_topics_can_be_narrowed_and_widened_again_up_to_the_file():
    bench = Bench(broker={"topics": ["site/#"]})
    for version, wanted in enumerate(["site/a/power", "site/+/power", "site/#"]):
        bench.push(version, {"broker": {"topics": [wanted]}})
        assert bench.control.settings.broker.topics == (wanted,)


def test_blocks_add_to_those_of_the_file_and_win_over_them():
    bench = Bench(
        device=[{"match": "*", "sensitivity": 2, "limits": {"temperature": {"max": -10}}}],
        ingest={"rule": [{"topics": ["hall/#"], "device": "local"}, {"topics": ["yard/#"], "skip": True}]},
    )
    overlay = {
        "device": [{"match": "remote", "sensitivity": 3}],
        "ingest": {"rule": [{"topics": ["hall/#"], "device": "remote"}]},
    }
    assert bench.push(1, overlay)["status"] == "applied"
    bench.engine.configure(bench.control.settings)
    events = bench.feed("hall/freezer", 5, 0.0) + bench.feed("yard/freezer", 5, 0.0)
    assert [(event.device, event.kind) for event in events] == [("remote", "limit")]
    assert policy_for("remote", bench.control.settings).sensitivity == 3


def test_covers_agrees_with_matching_every_short_topic():
    topics = ["/".join(levels) for n in (1, 2, 3, 4) for levels in product(["a", "b", "$c"], repeat=n)]
    stems = [levels for n in (0, 1, 2) for levels in product(["a", "$c", "+"], repeat=n)]
    filters = ["/".join(levels) for stem in stems for levels in (stem, (*stem, "#")) if levels]
    matched = {each: {topic for topic in topics if topic_matches_sub(each, topic)} for each in filters}
    for wide, narrow in product(filters, repeat=2):
        if (wide, narrow) != ("+/#", "#"):  # the same topics, but nobody writes the first
            assert covers(wide, narrow) == (matched[narrow] <= matched[wide]), (wide, narrow)


def test_every_remote_key_is_a_setting():
    everything = local(device=[{"match": "x"}])
    for key in REMOTE_KEYS:
        found = everything
        for name in key.split("."):
            found = found[0] if isinstance(found, tuple) and found else found
            if found == ():
                break
            assert hasattr(found, name), key
            found = getattr(found, name)


def test_an_older_version_never_replaces_a_newer_even_after_a_restart():
    bench = Bench()
    bench.push(5, sensitivity(2))
    bench = Bench(bench.shelf)
    assert "older than version 5" in bench.push(4, sensitivity(3))["error"]
    assert "already used" in bench.push(5, sensitivity(3))["error"]
    assert bench.sensitivity == 2


def test_a_redelivered_overlay_is_confirmed_without_a_write_or_a_change():
    bench = Bench()
    bench.push(5, sensitivity(2))
    before = bench.control.settings
    assert bench.push(5, sensitivity(2))["status"] == "applied"
    assert bench.control.settings is before
    assert bench.shelf.writes == 1


def test_a_huge_version_is_undone_by_a_new_epoch_and_cannot_come_back():
    bench = Bench()
    bench.push(MAX_VERSION, sensitivity(2))
    assert bench.push(1, sensitivity(3), epoch=1)["status"] == "applied"
    assert bench.push(MAX_VERSION, sensitivity(2))["status"] == "rejected"
    assert bench.push(1, sensitivity(4), epoch=MAX_VERSION)["status"] == "rejected"
    assert bench.sensitivity == 3


def test_an_overlay_that_the_file_no_longer_allows_waits_out_of_force():
    bench = Bench()
    bench.push(3, sensitivity(2) | {"broker": {"topics": ["farm/#"]}})
    bench = Bench(bench.shelf, broker={"topics": ["site/#"]})
    report = json.loads(bench.control.announce()[0].payload)
    assert (report["status"], bench.sensitivity, bench.control.version) == ("rejected", 1, 0)
    assert bench.push(2, {})["status"] == "rejected"
    bench.control.reload(local())
    assert (bench.sensitivity, bench.control.version) == (2, 3)
    bench.control.reload(local(remote={"enabled": False}))
    assert bench.sensitivity == 1


@pytest.mark.parametrize("saved", [b"\xff", b"[]", b'{"version": 1, "settings": {"gone": 1}}'])
def test_no_stored_overlay_stops_a_start(saved):
    shelf = Shelf()
    shelf["overlay"] = saved
    assert Bench(shelf).control.settings == local()


@pytest.mark.parametrize(
    "payload",
    [
        b"not json",
        b"[" * 60_000,
        b'{"version": 1, "settings": ' + b'{"a":' * 9000 + b"1" + b"}" * 9001,
        b'{"version": 1, "settings": {"device": ' + b"[" * 800 + b"]" * 800 + b"}}",
        b'{"version": 1, "settings": {}' + b" " * 70_000 + b"}",
        b'{"version": 1, "settings": {"\xff": 1}}',
        b'{"version": 1, "settings": {"timezone": "\\u0000"}}',
        b'{"version": 1, "settings": {"timezone": "' + b"a/" * 9000 + b'a"}}',
        b'{"version": 1, "settings": {"detect": {"sensitivity": ' + b"9" * 4000 + b"}}}",
        b'{"version": 1, "settings": {"detect": {"sensitivity": ' + b"9" * 5000 + b"}}}",
        b'{"version": 1, "setings": {}}',
        b'{"version": -1, "settings": {}}',
        b'{"settings": {}}',
    ],
    ids=lambda payload: str(len(payload)),
)
def test_junk_is_rejected_briefly(payload):
    bench = Bench()
    answer = bench.deliver(bench.message("config/desired", payload))
    assert answer["status"] == "rejected"
    assert 0 < len(answer["error"]) <= 500
    assert not bench.shelf


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
words = st.sampled_from(sorted({word for key in REMOTE_KEYS for word in key.split(".")}))
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2)
)


@given(st.sampled_from(sorted(REMOTE_KEYS)), values)
def test_whatever_is_applied_can_be_run_and_restarted_with(key, value):
    for name in reversed(key.split(".")):
        value = {name: [value | {"match": "*"}] if name == "device" else value}
    bench = Bench()
    bench.feed("freezer", 2)
    bench.push(1, value)
    bench.engine.configure(bench.control.settings)
    assert not bench.engine.faults
    assert Bench(bench.shelf).control.settings == bench.control.settings


def test_a_flood_costs_few_writes_and_its_newest_wins():
    bench = Bench()
    for version in range(1, 1001):
        bench.push(version, sensitivity(version / 100))
    bench.push(500, {})
    assert bench.shelf.writes <= 30
    assert json.loads(bench.control.advance(bench.now + 5)[0].payload)["version"] == 1000
    assert bench.sensitivity == 10
