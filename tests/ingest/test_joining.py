"""Fields that come apart make whole readings."""

import random

import pytest

from tests.ingest.feed import Feed

FIELDS = ("amps", "bar", "flow", "heat")


def cycles(feed, count, period, offsets, lost=()):
    """In each cycle every field has the cycle's number, so a mixed row shows."""
    for cycle in range(count):
        for field, offset in zip(FIELDS, offsets, strict=True):
            if (cycle, field) not in lost:
                feed.send(cycle * period + offset, f"pump/{field}", str(cycle + 10))


def mixed(rows):
    return [row for row in rows if len(set(row.values())) > 1]


@pytest.mark.parametrize(
    ("period", "offsets"),
    [
        (0, (0, 0, 0, 0)),
        (0.05, (0, 0.001, 0.002, 0.003)),
        (1, (0, 0.01, 0.02, 0.03)),
        (3600, (0, 0.1, 0.2, 0.3)),
    ],
)
def test_each_cycle_is_one_reading_at_any_pace(period, offsets):
    feed = Feed()
    cycles(feed, 30, period, offsets)
    assert feed.values() == [dict.fromkeys(FIELDS, cycle + 10) for cycle in range(30)]


@pytest.mark.parametrize(
    ("period", "offsets"), [(10, (0, 2, 4, 6)), (60, (0, 1, 9, 25)), (4, (0, 1, 2, 3)), (300, (0, 5, 10, 15))]
)
def test_staggered_fields_are_waited_for(period, offsets):
    feed = Feed()
    cycles(feed, 30, period, offsets)
    assert feed.values()[-29:] == [dict.fromkeys(FIELDS, cycle + 10) for cycle in range(1, 30)]


def test_listening_may_begin_in_the_middle_of_a_cycle():
    feed = Feed()
    cycles(feed, 30, 10, (0, 1, 2, 3), lost={(0, "amps"), (0, "bar")})
    rows = feed.values()[-25:]
    assert not mixed(rows)
    assert all(len(row) == 4 for row in rows)


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(("period", "step"), [(0, 0), (0.05, 0.0005), (10, 0.1), (30, 3)])
def test_a_lost_message_leaves_a_gap_and_no_old_value(field, period, step):
    feed = Feed()
    cycles(feed, 30, period, [step * n for n in range(4)], lost={(20, field)})
    rows = feed.values()[-29:]
    assert not mixed(rows)
    assert [len(row) for row in rows] == [4] * 19 + [3] + [4] * 9


def test_a_slow_field_does_not_hold_up_a_fast_one():
    feed = Feed()
    for second in range(0, 200, 2):
        feed.send(second, "pump/amps", str(second))
        if second % 60 == 0:
            feed.send(second + 1, "pump/heat", "40")
        feed.send(second + 1.9, "other", "")
        assert feed.readings[-1].values[0] == second
    assert all(row.keys() == {"amps", "heat"} for row in feed.values()[1:])


def test_after_a_switch_numbers_of_the_old_state_are_not_held():
    feed = Feed()
    feed.send(0, "pump/relay", "ON")
    feed.send(0, "pump/watts", "800")
    feed.send(10, "pump/relay", "OFF")
    feed.send(20, "pump/watts", "2")
    assert feed.values() == [{"relay": 1, "watts": 800}, {"relay": 0}, {"relay": 0, "watts": 2}]


@pytest.mark.parametrize(("second", "payload"), [(5, "unavailable"), (-90_000, "41")])
def test_a_failed_or_long_silent_field_is_not_held(second, payload):
    feed = Feed()
    feed.send(min(second, 0), "pump/heat", "40")
    feed.send(second, "pump/heat", payload)
    feed.send(10, "pump/amps", "3")
    assert feed.values()[-1] == {"amps": 3}


def test_a_late_message_stands_alone():
    feed = Feed()
    feed.send(0, "m", "pump amps=1,bar=1 1900000800000000000")
    feed.send(10, "m", "pump amps=2,bar=2 1900000810000000000")
    feed.send(20, "m", "pump amps=7 1900000805000000000")
    feed.send(30, "m", "pump bar=3 1900000830000000000")
    assert feed.values()[2:] == [{"pump.amps": 7}, {"pump.amps": 2, "pump.bar": 3}]


def test_when_the_caller_looks_does_not_change_the_readings():
    def run(looks):
        rng, feed, second = random.Random(3), Feed(), 0.0
        for _ in range(2000):
            second += rng.choice([0, 0.01, 0.4, 3])
            if looks:
                feed.send(second, "nothing", "")
            second += 0.3
            feed.send(second, f"pump{rng.randrange(3)}/{rng.choice(FIELDS)}", str(rng.randrange(5)))
        return feed.rows()

    assert run(looks=True) == run(looks=False)
