"""Stuck, silent, and beyond a limit."""

import pytest

from edgeclust.settings.detection import Limit
from tests.detect.watch import DAY, HOUR, Watch, learned, pump, steady, told

STUCK = [("stuck", "open"), ("stuck", "recovered")]
SILENT = [("silent", "open"), ("silent", "recovered")]
BELOW_MINUS_12 = (("temperature", Limit(max=-12)),)


def test_a_stuck_sensor_is_one_incident():
    watch = learned(steady())
    events = watch.play(lambda w: {"temperature": -17.85}, 100) + watch.play(steady(), 100)
    assert told(events) == STUCK
    assert events[0].message.startswith("temperature has stayed at -17.85 for ")


def test_one_stuck_feature_is_named_among_lively_ones():
    watch = learned(lambda w: {"a": w.noisy(1), "b": w.noisy(2)})
    (opened,) = watch.play(lambda w: {"a": w.noisy(1), "b": 2.01}, 100)
    assert (opened.kind, [blamed.name for blamed in opened.features]) == ("stuck", ["b"])


def test_stuck_for_good_is_accepted_once():
    watch = learned(steady())
    events = watch.play(lambda w: {"temperature": -18.0}, days=20)
    assert told(events) == [("stuck", "open"), ("stuck", "accepted")]


def test_an_accepted_stillness_may_come_again():
    watch = learned(steady())
    opened, closed = watch.play(lambda w: {"temperature": -18.0}, 100) + watch.play(steady(), 10)
    watch.accept(opened, closed)
    assert watch.play(lambda w: {"temperature": -18.0}, 100) == []


@pytest.mark.parametrize(
    "signal",
    [
        lambda w: {"setpoint": 21.0 + (w.step > 150)},
        lambda w: {"solar": max(0.0, w.noisy(500 - 100 * abs(w.hour - 12), 20))},
        lambda w: {"coarse": round(w.noisy(20.05 if w.step < 2000 or w.step % 900 > 600 else 20, 0.01), 1)},
    ],
)
def test_resting_by_habit_is_not_stuck(signal):
    assert "stuck" not in [event.kind for event in Watch().play(signal, days=6)]


def test_silence_is_judged_by_the_usual_interval_and_takes_minutes():
    for period, least, most in [(1, 300, 600), (600, 1200, 3600), (HOUR, 2 * HOUR, 5 * HOUR)]:
        watch = Watch(period)
        watch.play(steady(), 400)
        assert least <= watch.detector.silent_at - (watch.now - period) <= most
        watch.now += DAY
        assert told(watch.send(temperature=-18)) == SILENT


def test_a_device_that_reports_on_change_is_neither_silent_nor_stuck():
    watch, events = Watch(), []
    for step in range(3000):
        watch.period = watch.random.expovariate(1 / 300) + (9 * HOUR if watch.hour > 22 else 0)
        events += watch.send(door=step % 2)
    assert events == []


def test_our_own_outage_is_no_silence_and_teaches_nothing():
    watch = learned(steady())
    allowance = watch.detector.silent_at - watch.now
    watch.now += 3 * DAY
    watch.detector.resume(watch.now)
    assert watch.play(steady(), 5) == []
    assert watch.detector.silent_at - watch.now == pytest.approx(allowance, rel=0.01)


def test_a_nightly_pause_becomes_a_habit():
    watch, nights = Watch(), []
    for _ in range(5):
        nights.append(told(watch.play(steady(), days=0.5)))
        watch.now += DAY / 2
    assert nights == [[], SILENT, SILENT, [], []]


def test_silence_may_be_set_or_turned_off():
    watch = Watch(silent_after=90)
    watch.send(temperature=1)
    assert watch.detector.silent_at == watch.start + 90
    watch.configure(silent_after=0)
    assert watch.detector.silent_at == float("inf")


def test_a_limit_holds_from_the_first_reading_and_is_never_learned_away():
    watch = Watch(limits=BELOW_MINUS_12)
    (opened,) = watch.send(temperature=-5)
    assert (opened.kind, opened.message) == ("limit", "temperature is -5, above its limit of -12")
    assert opened.features[0].expected == (None, -12)
    assert watch.play(steady(-5), days=10) == []
    assert watch.detector.alarm
    assert ("limit", "recovered") in told(watch.play(steady(-12.5), 10))


def test_hovering_at_a_limit_makes_few_incidents():
    events = Watch(limits=BELOW_MINUS_12).play(steady(-12.15), days=3)
    assert 1 <= told(events).count(("limit", "open")) <= 5


def test_a_limit_holds_for_a_feature_that_is_not_learned():
    watch = Watch(limits=BELOW_MINUS_12, ignore=("temp*",))
    assert told(watch.send(temperature=0, other=1)) == [("limit", "open")]
    assert watch.detector.features() == ("other",)


def test_new_settings_keep_an_open_limit_or_end_it_as_forgotten():
    watch = Watch(limits=BELOW_MINUS_12)
    watch.send(temperature=0)
    watch.configure(limits=BELOW_MINUS_12, sensitivity=2)
    assert watch.send(temperature=0) == []
    watch.configure()
    assert told(watch.send(temperature=0)) == [("limit", "forgotten")]


def test_ignoring_a_feature_ends_its_incident_and_keeps_the_others_learned():
    watch = learned(pump)
    watch.send(**pump(watch) | {"current": 50})
    watch.configure(ignore=("current",))
    assert told(watch.play(lambda w: pump(w) | {"current": 50}, 3)) == [("anomaly", "forgotten")]
    assert watch.detector.features() == ("pressure", "temperature")
    assert watch.send(**pump(watch, heat=40))[0].features[0].name == "temperature"
