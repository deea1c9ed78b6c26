from edgeclust.records.messages import Message
from tests.engine.pumps import LEARNED, at, fever, told, traffic, trained

BUDGET = 1 << 20


def beacons(names, step=LEARNED):
    return [Message(f"beacon/{name}", b'{"a": 1, "b": 2}', at(step)) for name in names]


def test_a_flood_of_one_off_topics_costs_known_devices_nothing():
    engine = trained(range(3), budget=BUDGET)
    engine.handle(beacons(range(5000)))
    assert engine.roster.used <= engine.roster.budget
    assert engine.roster.shed["readings of newcomers turned away"] > 4000
    assert not engine.roster.shed["models pruned"] and engine.take_forgotten() == []
    assert told(engine.handle(fever([2]))) == [("well/pump-2", "anomaly", "open")]


def test_a_newcomer_that_keeps_reporting_takes_the_place_of_one_offs():
    engine = trained([0], budget=BUDGET)
    engine.handle(beacons(range(5000)) + traffic([7], range(LEARNED, LEARNED + 10)))
    assert engine.state("well/pump-7").readings >= 7


def test_the_best_known_devices_go_last():
    engine = trained([0], budget=BUDGET)
    engine.handle(traffic(range(20), range(LEARNED, LEARNED + 10)))
    engine.set_budget(int(1.2 * engine.devices["well/pump-0"].charged))
    assert "well/pump-0" in engine.devices and len(engine.devices) < 4
    assert engine.roster.shed["models pruned"] and engine.roster.shed["devices dropped"]
    assert engine.roster.used == sum(device.footprint() for device in engine.devices.values())
