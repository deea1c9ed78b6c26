"""What becomes normal, and what does not."""

from math import nan

import pytest

from tests.detect.watch import DAY, HOUR, OPENED, RECOVERED, Watch, learned, outdoors, pump, steady, told

ACCEPTED = [("anomaly", "open"), ("new_mode", "notice"), ("anomaly", "accepted")]


@pytest.mark.parametrize("length", [1, 3])
@pytest.mark.parametrize("at", [0, 1, 2, 6, 7, 12, 100, 199, 500])
def test_a_glitch_spoils_neither_scale_nor_history(at, length):
    watch = Watch()
    watch.play(lambda w: {"temperature": 1e6 if at <= w.step < at + length else w.noisy(-18)}, 900)
    assert not watch.detector.alarm
    (mode,) = watch.detector.modes()
    assert (*mode.center, *mode.spread) == pytest.approx((-18, 0.1), abs=0.03)
    assert told(watch.send(temperature=-16)) == OPENED


def test_a_glitch_that_keeps_coming_never_blinds():
    watch = learned(steady())
    watch.play(
        lambda w: {"temperature": 65535 if w.step % 500 == 1 else w.noisy(-18)}, 5000 - watch.step % 500 - 1
    )
    assert told(watch.send(temperature=-16)) == OPENED


@pytest.mark.parametrize(("days", "accept_after", "hours"), [(8, DAY, 24), (8, 2 * DAY, 48), (3.5, DAY, 12)])
def test_a_lasting_change_is_accepted_in_time_and_never_recovered(days, accept_after, hours):
    watch = learned(steady(), days=days, accept_after=accept_after)
    events = watch.play(steady(4.0), days=10)
    assert told(events) == ACCEPTED
    assert events[-1].duration == pytest.approx(hours * HOUR, abs=120)
    assert sorted(round(mode.center[0]) for mode in watch.detector.modes()) == [-18, 4]


def test_time_in_which_nothing_was_heard_does_not_count_toward_acceptance():
    watch = learned(steady(), silent_after=0)
    events = watch.play(steady(4.0), 10)
    watch.now += 3 * DAY
    assert told(events + watch.play(steady(4.0), 10) + watch.play(steady(), 300)) == RECOVERED


def test_a_freezer_that_warms_for_days_is_never_called_well():
    watch = learned(steady())
    start = watch.now
    events = watch.play(lambda w: {"temperature": w.noisy(20 - 38 * 0.1 ** ((w.now - start) / DAY))}, days=9)
    assert told(events) == ACCEPTED


def test_an_accepted_relation_becomes_a_mode_and_other_faults_are_still_found():
    watch = learned(pump)
    assert told(watch.play(lambda w: pump(w, dry=True), days=6)) == ACCEPTED
    assert len(watch.detector.modes()) == 3
    assert told(watch.play(lambda w: pump(w, dry=True, heat=20), 3)) == OPENED


def test_a_glitch_during_an_incident_is_not_accepted_with_it():
    watch = learned(steady())
    watch.play(steady(-10), 100)
    watch.send(temperature=1e6)
    watch.play(steady(-10), days=2)
    assert told(watch.send(temperature=40)) == OPENED


@pytest.mark.parametrize("period", [20, 600])
@pytest.mark.parametrize("every", [DAY / 3, DAY, 7 * DAY])
def test_a_routine_stops_alarming_after_three_times(period, every):
    def defrosting(watch):
        return {"temperature": watch.noisy(-8 if watch.now % every < 1800 else -18)}

    watch = learned(steady(), period=period)
    first = watch.play(defrosting, days=3.5 * every / DAY)
    assert told(first[:4]) == 2 * RECOVERED
    watch.play(defrosting, days=0.5 * every / DAY)
    assert watch.play(defrosting, days=4 * every / DAY) == []
    assert told(watch.send(temperature=5)) == OPENED


def test_a_routine_of_usual_values_in_a_new_company_is_learned_too():
    def priming(watch):
        return pump(watch, dry=watch.step % (31 * 46) < 10)

    watch = learned(pump)
    assert told(watch.play(priming, days=5))[:4] == 2 * RECOVERED
    assert watch.play(priming, days=5) == []


@pytest.mark.parametrize("period", [0.02, 60])
def test_a_fault_seen_once_is_no_mode_and_alarms_again(period):
    watch = Watch(period, accept_after=30 * DAY)
    for _ in range(3):
        assert watch.play(pump, 460) == []
        assert len(watch.detector.modes()) == 2
        assert told(watch.play(lambda w: pump(w, dry=True), 138)) == OPENED
        assert told(watch.play(pump, 92)) == [("anomaly", "recovered")]


def test_the_moment_of_starting_does_not_make_running_dry_normal():
    def lagging(watch, dry=False):
        current = 6.3 if watch.step % 400 >= 200 else 0.3
        pressure = 3.5 if watch.step % 400 >= 202 and not dry else 1
        return {"current": watch.noisy(current, 0.05), "pressure": watch.noisy(pressure, 0.04)}

    watch = Watch(60)
    watch.play(lagging, 8000)
    assert watch.play(lagging, 4000) == []
    assert told(watch.play(lambda w: lagging(w, dry=True), 220)) == OPENED


@pytest.mark.parametrize("period", [2, HOUR])
def test_memory_spans_days_at_any_rate(period):
    watch = Watch(period)
    watch.play(lambda w: {"level": w.noisy(5 + 5 * (w.step // 7 % 2))}, readings=max(400, 2 * DAY // period))
    watch.play(lambda w: {"level": w.noisy(5)}, days=4)
    found = watch.send(level=10.0) + watch.play(lambda w: {"level": w.noisy(5)}, 10)
    assert found == []


def test_an_old_record_fades():
    watch = Watch(600)
    watch.play(lambda w: {"level": w.noisy(5 + 5 * (w.step % 50 == 0))}, days=10)
    watch.play(lambda w: {"level": w.noisy(5)}, days=40)
    assert told(watch.send(level=10)) == OPENED


def test_a_late_feature_warms_up_while_the_others_are_still_judged():
    def with_flow(watch):
        values = pump(watch)
        return {"flow": watch.noisy(3 * values["pressure"])} | values

    watch = learned(pump)
    assert watch.play(with_flow, 50) == []
    assert (
        told(watch.send(**with_flow(watch) | {"temperature": 90}) + watch.play(with_flow, 2000)) == RECOVERED
    )
    assert watch.send(**with_flow(watch) | {"flow": 40})[0].features[0].name == "flow"


@pytest.mark.parametrize("missing", ["current", "pressure", "temperature"])
def test_a_feature_may_vanish_and_come_back(missing):
    watch = learned(pump)
    events = watch.play(lambda w: {k: v for k, v in pump(w).items() if k != missing}, days=3)
    assert events + watch.play(pump, days=2) == []


def test_features_may_be_missing_from_some_readings():
    def patchy(watch):
        return {name: nan if watch.random.random() < 0.3 else value for name, value in pump(watch).items()}

    watch = learned(pump)
    assert watch.play(patchy, days=4) == []
    assert told(watch.send(temperature=90)) == OPENED


def test_an_incident_ends_as_forgotten_if_its_feature_goes():
    watch = learned(pump)
    events = watch.send(**pump(watch, heat=50))
    events += watch.play(lambda w: pump(w) | {"temperature": nan}, days=2)
    assert told(events) == [("anomaly", "open"), ("anomaly", "forgotten")]


def test_irregular_intervals_and_gaps_raise_no_anomaly():
    watch = learned(outdoors, days=14, period=300, silent_after=0)
    events = []
    for _ in range(3000):
        watch.period = watch.random.choice([1, 60, 300, 600]) if watch.step % 300 else 9 * HOUR
        events += watch.send(**outdoors(watch))
    assert events == []


def test_modes_are_in_real_units_and_the_present_one_is_known():
    watch = learned(pump)
    idle, running = sorted(watch.detector.modes(), key=lambda mode: mode.center)
    assert idle.center == pytest.approx((0.3, 1, 40), abs=0.05)
    assert running.center == pytest.approx((6.3, 3.5, 45), abs=0.05)
    assert idle.weight == pytest.approx(0.5, abs=0.02)
    watch.send(current=6.3, pressure=3.5, temperature=45)
    assert watch.detector.mode() == running.id
    watch.send(current=6.3, pressure=3.5, temperature=95)
    assert watch.detector.mode() == -1


def test_a_mode_that_lasts_one_reading_is_listed():
    watch = Watch()
    watch.play(lambda w: pump(w) | ({"current": w.noisy(15)} if w.step % 46 == 30 else {}), 2000)
    assert sorted(round(mode.center[0]) for mode in watch.detector.modes()) == [0, 6, 15]


def test_pictures_show_the_joint_states_and_each_feature_by_hour():
    joint, daily = learned(outdoors, days=14, period=600).detector.pictures()
    assert (joint.kind, daily.kind, daily.axes) == ("network", "grid", ("hour of day", "temperature"))
    working_days = [node.center for node in daily.nodes if node.cluster == 0]
    assert len(working_days) == 12
    assert max(working_days, key=lambda center: center[1])[0] == 15


@pytest.mark.parametrize("recovers", [False, True])
@pytest.mark.parametrize("fault", [{"heat": 20}, {"dry": True}])
def test_what_somebody_accepts_does_not_alarm_again(fault, recovers):
    watch = learned(pump)
    watch.play(pump, 46 - watch.step % 46 + 25)
    rows = [pump(watch, **fault) for _ in range(10)]
    (opened,) = [event for row in rows for event in watch.send(**row)]
    closed = watch.play(pump, 100)[0] if recovers else None
    events = watch.accept(opened, closed, **{name: [row[name] for row in rows] for name in rows[0]})
    assert told(events) == ([] if recovers else [("anomaly", "accepted")])
    assert (
        watch.play(pump, 46 * 130 - watch.step % 46 + 25)
        + [event for row in rows for event in watch.send(**row)]
        == []
    )
    assert told(watch.send(**pump(watch, heat=90))) == OPENED
