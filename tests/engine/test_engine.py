import random

import pytest

from edgeclust.detect.detector import Detector
from edgeclust.records.messages import Message, Reading
from tests.engine.pumps import LEARNED, at, fever, new_engine, told, traffic, trained

PUMP = "well/pump-0"
RECOVERY = range(LEARNED + 5, LEARNED + 300)


def restarted(engine):
    fresh = new_engine()
    fresh.restore_node(engine.save_node())
    for name in engine.devices:
        fresh.restore_device(name, engine.save_device(name))
    return fresh


def test_an_incident_opens_once_and_closes_once():
    engine = trained([0, 1])
    opened, closed = engine.handle(
        sorted(
            fever([0]) + traffic([1], range(LEARNED, LEARNED + 5)) + traffic([0, 1], RECOVERY),
            key=lambda message: message.time,
        )
    )
    assert told([opened, closed]) == [(PUMP, "anomaly", "open"), (PUMP, "anomaly", "closed")]
    assert (opened.id, opened.node, opened.features[0].name) == (closed.id, "shed", "bearing")
    assert (opened.sequence, closed.sequence, closed.reason) == (1, 2, "recovered")


def test_history_holds_the_readings_before_and_during_an_incident():
    engine = trained([0])
    engine.handle(fever([0]) + traffic([0], RECOVERY))
    *_, incident = engine.take_history()
    heat = incident.trace.values["bearing"]
    assert incident.closed and incident.trace.times == sorted(incident.trace.times)
    assert heat[0] < 45 and max(heat) > 80 and heat[-1] < 45


@pytest.mark.parametrize("seed", range(3))
def test_batch_boundaries_never_change_the_events(seed):
    messages = traffic(range(3), range(LEARNED)) + fever([1]) + traffic([0, 1], RECOVERY)
    whole = new_engine().handle(messages)
    assert {event.kind for event in whole} == {"anomaly", "silent"}

    engine, rng, events = new_engine(), random.Random(seed), []
    while messages:
        size = rng.randint(1, 40)
        batch, messages = messages[:size], messages[size:]
        events += engine.handle(batch)
        if messages:
            events += engine.advance(rng.uniform(batch[-1].time, messages[0].time))
    assert events == whole


def unruly_site(rng):
    """Counters, fields sent apart, junk, times that step back, and more devices than there is room for."""
    messages = []
    for step in range(60):
        for meter in rng.sample(range(40), 30):
            time = at(step) + rng.choice([0, 0, 0.3, 1, -4])
            payload = rng.choice([b"\xff", *[b'{"energy": %d, "volts": 230}' % (step * step)] * 9])
            messages.append(Message(f"meter/{meter}", payload, time))
            messages.append(Message(f"room/{meter % 5}/{rng.choice(['heat', 'damp'])}", b"%d" % step, time))
        messages.append(Message("junk", b"", at(step + 50 * (step == 45))))
    return messages


@pytest.mark.parametrize("seed", range(3))
def test_batch_boundaries_never_change_the_readings_even_while_devices_are_dropped(seed):
    messages, outcomes = unruly_site(random.Random(seed)), []
    for size in (1, 7, len(messages)):
        engine, seen, events = new_engine(1 << 19), [], []
        engine.watcher = lambda reading, score, _, seen=seen: seen.append(repr((reading, score)))
        for start in range(0, len(messages), size):
            events += engine.handle(messages[start : start + size])
        outcomes.append((seen, events, engine.skipped, engine.roster.shed))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert any(event.kind == "silent" for event in events)
    assert engine.roster.shed["one-off devices dropped"] + engine.roster.shed["devices dropped"] > 0


def test_bad_payloads_and_own_topics_are_counted_and_harm_nothing():
    engine = trained([0])
    junk = [
        Message(PUMP, b"\xff{", at(LEARNED)),
        Message("edgeclust/shed/status", b'{"devices": 3}', at(LEARNED)),
    ]
    assert engine.handle(junk + traffic([0], range(LEARNED, LEARNED + 50))) == []
    assert sum(engine.skipped.values()) == 2 and list(engine.devices) == [PUMP]


def test_a_restart_opens_nothing_twice_and_closes_what_was_open():
    engine = trained([0])
    (opened,) = engine.handle(fever([0]))
    engine = restarted(engine)
    engine.set_listening(True, at(LEARNED + 5))
    (closed,) = engine.handle(fever([0], RECOVERY[:3]) + traffic([0], RECOVERY[3:]))
    assert (closed.id, closed.state, closed.sequence) == (opened.id, "closed", 2)


def test_our_own_outage_is_neither_silence_nor_expiry():
    engine, back = trained([0]), at(LEARNED) + 90 * 86400
    engine.set_listening(False, at(LEARNED))
    assert engine.advance(back - 1) == []
    engine.set_listening(True, back)
    assert engine.advance(back + 60) == [] and PUMP in engine.devices
    assert told(engine.advance(back + 7200)) == [(PUMP, "silent", "open")]


def test_a_long_gone_device_expires_and_its_incident_is_closed():
    engine = trained([0])
    events = engine.advance(at(LEARNED) + 31 * 86400)
    assert [(event.state, event.reason) for event in events] == [("open", None), ("closed", "forgotten")]
    assert engine.take_forgotten() == [PUMP] and engine.roster.used == 0
    assert not engine.ingest.format_of(PUMP)


def test_openings_past_fifty_a_minute_are_named_in_a_storm():
    pumps = range(70)
    engine = trained(pumps)
    events = engine.handle(fever(pumps))
    openings, (storm,) = events[:50], events[50:]
    assert (storm.kind, storm.state) == ("storm", "notice")
    assert sorted([*storm.devices, *(event.device for event in openings)]) == sorted(engine.devices)
    closes = engine.handle(traffic(pumps, RECOVERY))
    assert {event.id for event in closes} == {event.id for event in openings}


def test_a_storm_that_was_still_gathering_survives_a_restart():
    engine = trained(range(55))
    assert len(engine.handle(fever(range(55), range(LEARNED, LEARNED + 1)))) == 50
    (storm,) = restarted(engine).advance(at(LEARNED + 1))
    assert len(storm.devices) == 5


def test_a_mute_hides_what_ends_within_it():
    engine = trained([0])
    engine.mute(PUMP, at(RECOVERY[-1]))
    assert engine.handle(fever([0]) + traffic([0], range(RECOVERY[0], RECOVERY[-1] + 20))) == []


def test_a_fault_that_outlasts_a_mute_is_reported_when_it_ends():
    engine = trained([0])
    engine.mute(PUMP, at(LEARNED + 6))
    assert engine.handle(fever([0])) == [] and engine.open_events() == []
    assert told(engine.advance(at(LEARNED + 6))) == [(PUMP, "anomaly", "open")]


def test_relearning_closes_incidents_and_starts_a_new_warm_up():
    engine = trained([0])
    engine.handle(fever([0]))
    engine.relearn(PUMP)
    assert [event.reason for event in engine.advance(at(LEARNED + 5))] == ["forgotten"]
    assert engine.state(PUMP).warm_up == 0


def test_an_exception_in_one_model_spares_the_others():
    engine = trained([0, 1])
    broken = [Reading(PUMP, at(LEARNED), ("bearing", "amps"), [None, None])] * 3
    assert engine.handle_readings(broken) == []
    assert engine.skipped["error in the device's model"] == 3 and engine.faults[0][0] == PUMP
    assert engine.state(PUMP).readings == 0
    assert told(engine.handle(fever([1]))) == [("well/pump-1", "anomaly", "open")]


def test_the_watcher_sees_each_reading_with_its_score():
    engine, seen = trained([0]), []
    engine.watcher = lambda reading, score, detector: seen.append((score, isinstance(detector, Detector)))
    engine.handle(traffic([0], range(LEARNED, LEARNED + 1)) + fever([0], range(LEARNED + 1, LEARNED + 2)))
    assert len(seen) == 2 and seen[0] < seen[1] and seen[1][1]
