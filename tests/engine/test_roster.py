import json

from edgeclust.constants import DAY
from edgeclust.records.messages import Message
from tests.engine.pumps import LEARNED, PERIOD, at, fever, new_engine, told, traffic, trained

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


def test_a_name_that_left_in_its_warm_up_makes_way_for_a_newcomer():
    engine = trained([0], budget=BUDGET)
    engine.handle(beacons([*range(200)] * 30))
    later = LEARNED + int(2 * DAY / PERIOD)
    engine.handle(traffic([7], range(later, later + 10)))
    assert {"well/pump-0", "well/pump-7"} <= engine.devices.keys()


def test_wide_newcomers_are_turned_away_and_not_built_to_be_dropped():
    engine, wide = new_engine(12 << 20), json.dumps({f"channel {n}": n for n in range(128)}).encode()
    engine.handle([Message(f"rack/{n}", wide, at(0)) for n in range(200)])
    assert list(engine.roster.shed) == ["readings of newcomers turned away"]


def test_more_regulars_than_there_is_room_for_do_not_push_each_other_out():
    engine = new_engine(BUDGET)
    engine.handle(traffic(range(200), range(5)))
    settled = set(engine.devices)
    engine.handle(traffic(range(200), range(5, 50)))
    assert settled <= engine.devices.keys()
