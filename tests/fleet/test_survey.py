import json
from datetime import UTC, datetime, timedelta

import msgpack
import pytest

from edgeclust.fleet import census as limits
from edgeclust.fleet.survey import survey
from edgeclust.records.messages import Message
from tests.fleet.freezers import census_of, coolers

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
[FREEZER] = coolers("freezer", 1)
WARM = {"id": "1", "device": "freezer", "kind": "anomaly", "time": NOW.isoformat(), "message": "warm"}
EVENT = WARM | {"state": "open", "score": 3, "features": []}


def status(minutes_ago=0, **more):
    time = NOW - timedelta(minutes=minutes_ago)
    return {"state": "online", "time": time.isoformat(), "interval": 300, "version": "1.2", **more}


def mode(**changes):
    return FREEZER | {"clusters": [FREEZER["clusters"][0] | changes]}


def test_nodes_that_need_attention_come_first():
    rejected = {"version": 8, "status": "rejected", "error": "no such setting"}
    messages = [
        ("edgeclust/a/status", status(settings_version=7)),
        ("edgeclust/b/status", status(settings_version=7)),
        ("edgeclust/b/config/reported", rejected),
        ("edgeclust/c/status", {"state": "offline"}),
        ("edgeclust/c/config/reported", {"version": 6, "status": "applied"}),
        ("edgeclust/d/status", status(minutes_ago=30)),
        ("edgeclust/e/summary/freezer", FREEZER),
    ]
    nodes = survey(census_of(messages), NOW).nodes
    assert [(node.node, node.state, node.settings_version, node.settings_error) for node in nodes] == [
        ("c", "offline", 6, None),
        ("d", "late", 0, None),
        ("e", "unknown", None, None),
        ("b", "online", 7, "no such setting"),
        ("a", "online", 7, None),
    ]


def test_events_bring_the_status_up_to_date():
    census = census_of([("edgeclust/a/status", status(open=[WARM], open_incidents=1))])
    assert [incident.message for incident in survey(census, NOW).open] == ["warm"]
    for event in (EVENT | {"state": "closed"}, EVENT | {"id": "2", "message": "loud"}):
        census.take(Message("edgeclust/a/event", json.dumps(event).encode(), 0))
    assert [incident.message for incident in survey(census, NOW).open] == ["loud"]


@pytest.mark.parametrize(("told", "count"), [({"state": "offline"}, 2), (status(), 0)])
def test_old_news_of_incidents_counts_only_if_the_status_has_none(told, count):
    old = [("edgeclust/a/summary/f", FREEZER | {"open": ["stuck"]}), ("edgeclust/a/event", EVENT)]
    assert len(survey(census_of([("edgeclust/a/status", told), *old]), NOW).open) == count


def test_incidents_that_the_status_does_not_list_are_counted():
    fleet = survey(census_of([("edgeclust/a/status", status(open=[WARM], open_incidents=30))]), NOW)
    assert (len(fleet.open), fleet.nodes[0].open) == (1, 30)


def test_a_feature_that_a_mode_never_saw_is_left_out():
    for unknown, encode in ((None, lambda summary: summary), (float("nan"), msgpack.packb)):
        [member] = census_of([("edgeclust/a/summary/f", encode(mode(center=[unknown, -18])))]).members()
        assert (member.summary.features, member.summary.clusters[0].center) == (("temperature",), (-18,))


@pytest.mark.parametrize(
    ("name", "payload", "reason"),
    [
        ("summary/f", b"\xc1", "unreadable summary"),
        ("summary/f", b'{"x":' + b"[" * 50_000, "unreadable summary"),
        ("summary/f", b'{"device":"\xff"}', "unreadable summary"),
        ("summary/f", mode(center=[1]), "unreadable summary"),
        ("summary/f", mode(weight=-1), "unreadable summary"),
        ("summary/f", FREEZER | {"features": ["a", "a"]}, "unreadable summary"),
        ("summary/f", b" " * 200_000, "too large"),
        ("status", b"online", "unreadable status"),
        ("status", status(time="0001-01-01T00:00:00+14:00"), "impossible time"),
        ("status", status(time="2027-01-01T00:00:00"), "impossible time"),
        ("config/reported", [], "unreadable config"),
        ("event", {}, "unreadable event"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_junk_is_counted_once_and_costs_nothing_else(name, payload, reason):
    junk = (f"edgeclust/a/{name}", payload)
    fleet = survey(census_of([junk, junk, ("edgeclust/a/summary/good", FREEZER)]), NOW)
    assert (fleet.skipped, fleet.devices) == ({reason: 1}, 1)


@pytest.mark.parametrize(("limit", "most"), [("MAX_NODES", 3), ("MAX_HELD", 4000)])
def test_what_is_held_is_bounded(monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    census = census_of([(f"edgeclust/{n}/status", {"state": "online"}) for n in range(10)])
    assert (len(census.nodes), census.skipped.total()) == (3, 7)
