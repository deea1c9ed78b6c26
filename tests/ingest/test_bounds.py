"""The stated limits, the memory budget, and what is kept across restarts and new settings."""

import gc
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from edgeclust import is_compiled
from edgeclust.errors import UsageError
from edgeclust.ingest import limits, reasons
from edgeclust.settings.load import build
from tests.ingest.case_files import load
from tests.ingest.feed import Feed


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


def wide(count):
    return {f"k{n}": n for n in range(count)}


@pytest.mark.parametrize(
    ("within", "past", "reason"),
    [
        ('{"a":1}'.ljust(limits.MAX_PAYLOAD), '{"a":1}'.ljust(limits.MAX_PAYLOAD + 1), reasons.TOO_LARGE),
        (nested(limits.MAX_DEPTH), nested(limits.MAX_DEPTH + 1), reasons.TOO_DEEP),
        (nested(2), nested(40_000), reasons.TOO_DEEP),
        (wide(limits.MAX_FEATURES), wide(limits.MAX_FEATURES + 1), reasons.TOO_MANY_FEATURES),
        ("1," * (limits.MAX_FEATURES - 1) + "1", "1," * 100_000, reasons.TOO_MANY_FEATURES),
        ({"k" * limits.MAX_NAME: 1}, {"k" * (limits.MAX_NAME + 1): 1}, reasons.BAD_NAME),
        ([{"a": 1}] * limits.MAX_RECORDS, [{"a": 1}] * (limits.MAX_RECORDS + 1), reasons.TOO_LARGE),
        ([{"id": "é", "a": 1}], [{"id": "\ud800", "a": 1}], reasons.BAD_NAME),
    ],
    ids=["size", "depth", "recursion", "features", "row", "key", "records", "surrogate"],
)
def test_a_limit_admits_its_value_and_no_more(within, past, reason):
    feed = Feed()
    assert feed.send(0, "one", past) == reason
    assert feed.send(1, "one", within) is None


def test_a_device_name_has_a_limit():
    feed = Feed()
    assert feed.send(0, "n" * limits.MAX_NAME, {"a": 1}) is None
    assert feed.send(0, "n" * (limits.MAX_NAME + 1), {"a": 1}) == reasons.BAD_NAME


def test_a_full_device_keeps_its_features_until_one_falls_out_of_use():
    feed = Feed()
    feed.send(0, "rack", wide(limits.MAX_FEATURES))
    assert feed.send(1, "rack", {"new": 1}) == reasons.TOO_MANY_FEATURES
    feed.send(2, "rack", {"k0": 5, "new": 1})
    feed.send(100_000, "rack", {"k0": 6, "new": 1})
    assert feed.values()[1:] == [{"k0": 5}, {"k0": 6, "new": 1}]


FLOODS = {
    "topics": lambda n: (f"beacon/{n}", {"ts": 1900000800, "a": 1, "kwh": 2}),
    "fields": lambda n: (f"room{n // 50}/f{n}", "1"),
    "keys": lambda n: ("logger", {f"k{n}": {"x": "text"}}),
    "names": lambda n: ("v1/gateway/telemetry", {f"d{n}": [{"a": 1}]}),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_stays_within_the_budget_and_spares_the_regulars(flood):
    budget = 512 << 10
    feed = Feed(budget)
    feed.survey.devices = _Forgetful()
    feed.survey.skipped_topics = _Forgetful()
    for second in (0, 36, 72):
        feed.send(second, "meter", {"kwh": second})
    tracemalloc.start()
    for n in range(3000):
        feed.send(72 + n / 100, *FLOODS[flood](n))
        feed.readings.clear()
        feed.skipped.clear()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < budget * (1 if is_compiled() else 3)  # plain objects are larger
    feed.send(108, "meter", {"kwh": 108})
    assert [108, "meter", {"kwh_per_hour": 3600}] in feed.rows()


class _Forgetful(dict):
    def __setitem__(self, key, value):
        pass

    def setdefault(self, key, default):
        return default


def test_sparkplug_aliases_outlive_a_restart():
    _, _, birth, data, *_ = load("sparkplug-b/aliases")["messages"]
    before, after = Feed(), Feed()
    before.send(*birth, retain=True)
    after.ingest.restore(before.ingest.save())
    after.send(*data)
    assert after.values() == [{"Blade.Offset": -3}]


def test_new_rules_apply_at_once():
    feed = Feed()
    feed.send(0, "kiln", {"a": 1, "b": 2})
    feed.send(0, "room/b", "2")
    feed.ingest.configure(build({"ingest": {"ignore": ["b"]}}))
    feed.send(1, "kiln", {"a": 1, "b": 2})
    assert feed.values() == [{"a": 1, "b": 2}, {"a": 1}]


def test_a_forgotten_device_starts_afresh():
    feed = Feed()
    feed.send(0, "meter", {"kwh": 1})
    feed.ingest.forget("meter")
    assert feed.send(60, "meter", {"kwh": 2}) == reasons.FIRST_COUNT


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [({"topics": ["a/b#"]}, "whole levels"), ({"topics": ["#/#/#"]}, "only 2"), ({"device": "{a"}, "brace")],
)
def test_a_bad_rule_is_refused(rule, complaint):
    with pytest.raises(UsageError, match=complaint):
        build({"ingest": {"rule": [rule]}})


def test_binary_libraries_load_only_on_first_use():
    script = (
        "import sys; from tests.ingest.feed import Feed; feed = Feed();"
        "feed.send(0, 'a', {'b': 1}); feed.send(0, 'a/c', '2'); feed.send(0, 'a/log2', 'text');"
        "print({'cbor2', 'google.protobuf', 'line_protocol_parser', 'numpy'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True) == "set()\n"
