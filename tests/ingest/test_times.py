"""Counters, payload times and repeats."""

from datetime import UTC, datetime

import pytest

from tests.ingest.feed import START, Feed


def rates(counts, key="energy", every=360):
    feed = Feed()
    for step, count in enumerate(counts):
        feed.send(step * every, "meter", {key: count, "volts": 230})
    return [row.get(f"{key}_per_hour") for row in feed.values()]


def test_a_counter_becomes_a_rate_and_survives_a_reset():
    assert rates([100, 101, 102, 0, 1, 2, 4]) == [None, 10, 10, 10, 10, 10, 20]


def test_the_return_from_a_false_zero_is_no_spike():
    assert rates([100, 101, 0, 103, 104]) == [None, 10, 10, 10, 10]


def test_a_coarse_counter_does_not_flicker_but_can_stop():
    found = rates([5, 5, 6, 6, 7, 7, 8, 8, 8, 8, 8])
    assert found[2:9] == [5] * 7
    assert found[-1] == 0


def test_rising_does_not_make_a_counter():
    feed = Feed()
    for step in range(500):
        feed.send(step * 60, "kiln", {"temperature": step})
    assert feed.values()[-1] == {"temperature": 499}


def test_a_queue_that_drains_at_once_gives_no_wild_rate():
    feed = Feed()
    for second, count in [(0, 0), (60, 1), (120, 2), (600, 3), (600, 4), (600, 5), (600, 10), (660, 11)]:
        feed.send(second, "meter", {"kwh": count})
    assert max(row["kwh_per_hour"] for row in feed.values()) == 60


@pytest.mark.parametrize(
    "stamp",
    [START - 30, (START - 30) * 1000, (START - 30) * 10**9, str(START - 30), "2030-03-17T12:59:30-05:00"],
)
def test_a_believable_time_is_used(stamp):
    feed = Feed()
    feed.send(0, "probe", {"time": stamp, "c": 1})
    assert feed.rows() == [[-30, "probe", {"c": 1}]]


@pytest.mark.parametrize(
    "stamp", [0, 12345, START + 3600, START - 86400, 10**30, "1970-01-01T00:00:09", "9999-12-31", "noon", [1]]
)
def test_any_other_gives_way_to_the_arrival(stamp):
    feed = Feed()
    feed.send(0, "probe", {"time": stamp, "c": 1})
    feed.send(10, "probe", {"time": START + 8, "c": 2})
    assert feed.rows() == [[0, "probe", {"c": 1}], [8, "probe", {"c": 2}]]


def test_a_time_without_a_zone_is_local():
    feed = Feed(timezone="Europe/Helsinki")
    feed.send(0, "probe", {"time": "2030-03-17 19:59:50", "c": 1})
    assert feed.times() == [-10]


def test_a_backlog_keeps_its_times_if_the_clock_was_right_before():
    feed = Feed()
    feed.send(0, "probe", {"ts": START, "c": 1})
    for step in range(1, 4):
        feed.send(20_000 + step, "probe", {"ts": START + 600 * step, "c": 1})
    assert feed.times() == [0, 600, 1200, 1800]


def test_a_repeat_takes_an_equal_time_as_well_as_equal_values():
    feed = Feed()
    sent = [{"c": 1}, {"c": 1}, {"ts": START, "c": 1}, {"ts": START, "c": 2}, {"ts": START, "c": 1}]
    assert [feed.send(1, "probe", one) for one in sent] == [None, None, None, None, "duplicate"]


def test_a_long_series_that_is_sent_again_counts_once():
    feed = Feed()
    series = [{"ts": START - 200 + step, "c": step} for step in range(200)]
    assert [feed.send(second, "logger", series) for second in (0, 5)] == [None, "duplicate"]
    assert len(feed.rows()) == 200


def test_a_stopped_clock_does_not_silence_a_steady_device_for_good():
    feed = Feed()
    for minute in range(120):
        feed.send(60 * minute, "probe", {"ts": START, "c": 4})
    assert feed.times()[-30:] == [60 * minute for minute in range(90, 120)]


def test_a_clock_that_is_set_back_loses_nothing():
    feed = Feed()
    for minute in range(200):
        shown = datetime.fromtimestamp(START + 60 * minute + (3600 if minute < 100 else 0), UTC)
        feed.send(60 * minute, "probe", {"time": shown.isoformat(), "c": minute})
    assert feed.times() == [60 * minute for minute in range(200)]
