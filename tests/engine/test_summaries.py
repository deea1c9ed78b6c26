import pytest

from tests.engine.pumps import LEARNED, at, fever, new_engine, traffic, trained

HOUR = 3600


def test_a_summary_gives_the_modes_in_the_sensors_units():
    (summary,) = trained([0]).summaries(at(LEARNED))
    amps = summary.features.index("amps")
    assert sorted(mode.center[amps] for mode in summary.clusters) == pytest.approx([0.3, 6.3], abs=0.1)


def test_a_device_in_its_warm_up_has_none():
    engine = new_engine()
    engine.handle(traffic([0], range(20)))
    assert engine.summaries(at(20)) == []


def test_it_is_sent_again_only_when_changed_old_or_asked_for():
    engine, now = trained([0]), at(LEARNED)
    assert len(engine.summaries(now)) == 1
    assert engine.summaries(now + 2 * HOUR) == []
    assert len(engine.summaries(now + 25 * HOUR)) == 1
    engine.resend_summary("well/pump-0")
    assert len(engine.summaries(now + 25 * HOUR)) == 1
    engine.handle(fever([0]))
    assert [summary.open for summary in engine.summaries(now + 25 * HOUR)] == [("anomaly",)]
