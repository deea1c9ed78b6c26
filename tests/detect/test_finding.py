"""What opens an incident, and how it is explained."""

from datetime import UTC, datetime

import pytest

from tests.detect.watch import (
    ALGORITHMS,
    DAY,
    OPENED,
    RECOVERED,
    Watch,
    learned,
    office,
    outdoors,
    pump,
    steady,
    told,
)


def test_one_far_reading_is_one_incident_with_its_peak_and_duration():
    watch = learned(steady())
    opened, closed = watch.send(temperature=-6.2) + watch.play(steady(), 200)
    assert told([opened, closed]) == RECOVERED
    assert opened.id == closed.id
    (blamed,) = opened.features
    assert (blamed.name, blamed.value) == ("temperature", -6.2)
    assert blamed.expected == pytest.approx((-18.4, -17.6), abs=0.2)
    assert opened.message.startswith("temperature is -6.2, usually -18.")
    assert closed.peak == opened.score > 50
    assert closed.duration == (closed.time - opened.time).total_seconds() > 0


def test_a_small_step_is_found_inside_the_noise():
    watch = learned(steady())
    (opened,) = watch.play(steady(-17.8), 120)
    assert "averaging" in opened.message


@pytest.mark.parametrize("period", [10, 600])
def test_a_slow_drift_is_not_learned_while_it_develops(period):
    watch = learned(steady(), period=period)
    start = watch.now
    events = watch.play(lambda w: {"temperature": w.noisy(-18 + 0.3 * (w.now - start) / DAY)}, days=1)
    assert told(events) == OPENED


def test_more_noise_is_found_even_inside_the_usual_range():
    watch = learned(outdoors, days=14, period=300)
    (opened,) = watch.play(lambda w: {"temperature": w.noisy(outdoors(w)["temperature"], 1.5)}, 40)
    assert opened.kind == "anomaly"


def test_less_noise_is_found():
    watch = learned(steady(0.0, 1.0))
    (opened,) = watch.play(steady(0.0, 0.01), 60)
    assert "unusually steady" in opened.message


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_broken_relation_is_found_and_lasts_as_long_as_the_fault(algorithm):
    watch = learned(pump, algorithm=algorithm)
    (opened,) = watch.play(lambda w: pump(w, dry=True), days=0.9)
    assert opened.features[0].name == "pressure"
    assert opened.features[0].expected == pytest.approx((3.4, 3.6), abs=0.1)
    assert " when current is 6." in opened.message
    assert told(watch.play(pump, 100)) == [("anomaly", "recovered")]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("period", [0, 0.02, 1])
def test_a_young_device_is_judged_within_300_readings_however_they_arrive(algorithm, period):
    watch = Watch(period, algorithm=algorithm)
    assert watch.play(pump, 299) == []
    assert watch.detector.warm
    (opened,) = watch.play(lambda w: pump(w, heat=40), 5)
    assert [blamed.name for blamed in opened.features] == ["temperature"]
    assert opened.provisional


def test_what_is_expected_is_that_of_the_nearest_mode():
    watch = learned(pump)
    watch.play(pump, 46 - watch.step % 46 + 5)
    (opened,) = watch.send(**pump(watch, heat=40))
    assert opened.features[0].expected == pytest.approx((39.25, 40.75), abs=0.3)
    assert not opened.provisional


@pytest.mark.parametrize(("algorithm", "found"), [("both", True), ("dgstream", True), ("sncstream", False)])
def test_a_normal_value_at_the_wrong_time_of_day(algorithm, found):
    watch = learned(office, days=23, period=600, algorithm=algorithm)
    watch.play(office, days=2 / 24)
    events = watch.play(lambda w: {"power": w.noisy(900, 15)}, days=2 / 24)
    assert ["at this time of day" in event.message for event in events] == [True] * found


def test_a_working_day_on_a_sunday_is_found():
    watch = learned(office, days=27, period=600)
    watch.play(office, days=10 / 24)
    assert told(watch.play(lambda w: {"power": w.noisy(900, 15)}, days=3 / 24)) == OPENED


@pytest.mark.parametrize("month", [2, 9])
def test_weekends_and_daylight_saving_are_no_incidents(month):
    start = datetime(2026, month, 22, tzinfo=UTC).timestamp()
    watch = learned(office, days=22, period=600, zone="Europe/Berlin", start=start)
    assert watch.play(office, days=28) == []


def test_the_weather_is_no_incident():
    assert Watch(600).play(outdoors, days=60) == []


@pytest.mark.parametrize(("level", "digit"), [(21.5, 0.1), (0.0, 0.0625), (1013.0, 1.0), (230.0, 2.0)])
@pytest.mark.parametrize("sensitivity", [1.0, 5.0])
def test_a_flat_signal_may_move_by_its_last_digit(level, digit, sensitivity):
    watch = Watch(sensitivity=sensitivity)
    events = watch.play(lambda w: {"flat": level}, 1000) + watch.send(flat=level + digit)
    events += watch.play(lambda w: {"flat": level}, 1000) + watch.play(
        lambda w: {"flat": level - digit}, 1000
    )
    assert events == []
    assert told(watch.send(flat=level + 30 * digit)) == OPENED


def test_a_flat_signal_that_leaps_is_found():
    watch = Watch()
    watch.play(lambda w: {"flat": 20.0}, 1000)
    assert told(watch.send(flat=35.0)) == OPENED


@pytest.mark.parametrize("asked", [False, True])
def test_a_mild_stray_is_counted_and_told_to_those_who_ask(asked):
    watch = learned(steady(), outliers=False)
    watch.configure(outliers=asked)
    before, events, value = watch.detector.outliers, [], -17.7
    while watch.detector.outliers == before:
        value += 0.01
        events += watch.play(lambda w: {"temperature": w.noisy(-18, 0.05)}, 30) + watch.send(
            temperature=value
        )
    assert told(events) == [("outlier", "notice")] * asked


def test_higher_sensitivity_finds_smaller_spikes():
    def least_found(sensitivity):
        for size in range(1, 100):
            watch.detector = known
            watch.restart()
            watch.configure(sensitivity=sensitivity, silent_after=0)
            if watch.send(temperature=-18 + size / 50):
                return size

    watch = learned(steady(), silent_after=0)
    known = watch.detector
    sizes = [least_found(sensitivity) for sensitivity in (0.25, 0.5, 1, 2, 4)]
    assert sizes == sorted(set(sizes), reverse=True)


def test_one_sick_feature_among_a_hundred_is_named():
    def rack(watch):
        return {f"sensor{n}": watch.noisy(n) for n in range(100)}

    watch = Watch()
    assert watch.play(rack, 600) == []
    (opened,) = watch.send(**rack(watch) | {"sensor57": 60.0})
    assert [blamed.name for blamed in opened.features] == ["sensor57"]


def test_a_name_cannot_forge_a_line():
    watch = Watch()
    watch.play(lambda w: {"a\nb": w.noisy(1)}, 300)
    (opened,) = watch.send(**{"a\nb": 50})
    assert opened.message.startswith("a\\nb is 50")
