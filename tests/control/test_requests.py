import pytest

from tests.control.bench import Bench

WARM = 400


@pytest.fixture
def bench():
    made = Bench(device=[{"match": "*", "silent_after": 0}])
    assert made.feed("site/freezer", WARM) == []
    made.feed("site/fridge", 3, 4.0)
    return made


def states(events):
    return [(event.state, event.reason) for event in events]


def test_list_comes_in_pages_that_miss_nothing():
    bench = Bench(device=[{"match": "*", "silent_after": 0}])
    names = [f"plant/{'long-' * 20}{n:03}" for n in range(400)]
    for name in names:
        bench.feed(name, 1)
    pages = [bench.ask("list")["data"]]
    while pages[-1]["more"]:
        pages.append(bench.ask("list", after=pages[-1]["devices"][-1]["device"])["data"])
    assert len(pages) > 1
    assert [state["device"] for page in pages for state in page["devices"]] == names


def test_describe_gives_modes_in_real_units_and_recent_incidents(bench):
    (opened,) = bench.feed("site/freezer", 10, 5.0)
    answer = bench.ask("describe", device="site/freezer", transaction=12)
    assert answer["transaction"] == 12
    data = answer["data"]
    assert data["modes"][0]["center"][data["features"].index("temperature")] == pytest.approx(-18, abs=1)
    assert [event["id"] for event in data["incidents"]] == [opened.id]


def test_summaries_are_sent_again_though_nothing_changed(bench):
    bench.engine.summaries(bench.now)
    assert bench.engine.summaries(bench.now) == []
    assert "1 still warming up" in bench.ask("summaries")["data"]["message"]
    assert [summary.device for summary in bench.engine.summaries(bench.now)] == ["site/freezer"]


def test_a_mute_holds_back_a_fault_until_it_ends(bench):
    assert bench.ask("mute", device="site/*", seconds=3600)["data"]["devices"] == 2
    assert bench.feed("site/freezer", 10, 5.0) == []
    bench.ask("mute", device="site/*", seconds=0)
    assert states(bench.feed("site/freezer", 1, 5.0)) == [("open", None)]


def test_accept_closes_an_open_incident(bench):
    bench.feed("site/freezer", 10, 5.0)
    assert bench.ask("accept", device="site/freezer")["status"] == "ok"
    assert states(bench.feed("site/freezer", 0)) == [("closed", "accepted")]


@pytest.mark.parametrize("recovery", [0, 200])
def test_what_was_accepted_does_not_alarm_again(bench, recovery):
    (opened,) = bench.feed("site/freezer", 10, 5.0)
    bench.feed("site/freezer", recovery)
    assert bench.ask("accept", incident=opened.id)["status"] == "ok"
    bench.feed("site/freezer", 200)
    assert bench.feed("site/freezer", 10, 5.0) == []
    assert states(bench.feed("site/freezer", 10, 60.0)) == [("open", None)]


def test_a_broken_limit_cannot_be_accepted():
    bench = Bench(device=[{"match": "*", "limits": {"temperature": {"max": -10}}}])
    bench.feed("freezer", 10, 5.0)
    assert "change the limit" in bench.ask("accept", device="freezer")["error"]


def test_relearn_starts_afresh_and_forget_removes(bench):
    bench.feed("site/freezer", 10, 5.0)
    bench.ask("relearn", device="site/freezer")
    bench.ask("forget", device="site/fridge")
    assert states(bench.feed("site/freezer", 0)) == [("closed", "forgotten")]
    listed = bench.ask("list")["data"]["devices"]
    assert [(state["device"], state["readings"]) for state in listed] == [("site/freezer", 0)]


def test_a_retained_request_is_ignored(bench):
    assert bench.deliver(bench.message("request/forget", {"device": "*"}, retain=True)) is None
    assert len(bench.engine.devices) == 2


@pytest.mark.parametrize(
    ("operation", "body", "complaint"),
    [
        ("forgt", {}, "did you mean 'forget'"),
        ("forget", {}, "name a `device`"),
        ("forget", {"device": ""}, "name a `device`"),
        ("forget", {"device": "freezer"}, "did you mean 'site/freezer'"),
        ("forget", {"devise": "x"}, "unknown field `devise`"),
        ("forget", {"device": "*" * 100}, "at most 8"),
        ("describe", {"device": "site/*"}, "matches 2 devices"),
        ("mute", {"device": "*"}, "seconds"),
        ("mute", {"device": "*", "seconds": -1}, "seconds"),
        ("accept", {}, "name an `incident`"),
        ("accept", {"incident": "x"}, "no incident 'x'"),
        ("accept", {"device": "site/fridge"}, "has had no incident"),
    ],
)
def test_a_bad_request_is_answered_and_does_nothing(bench, operation, body, complaint):
    answer = bench.ask(operation, transaction="t", **body)
    assert (answer["status"], answer["transaction"]) == ("error", "t")
    assert complaint in answer["error"]
    assert len(bench.engine.devices) == 2


def test_a_flood_of_requests_is_cut_off_and_service_returns(bench):
    answers = [bench.ask("list") for _ in range(500)]
    assert sum(answer is not None and answer["status"] == "ok" for answer in answers) == 100
    bench.now += 1
    assert bench.ask("list")["status"] == "ok"
