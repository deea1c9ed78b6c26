import json
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from edgeclust.records.events import Event
from edgeclust.records.views import DeviceState
from edgeclust.settings.daemon import HomeAssistantSettings
from edgeclust.wire.home_assistant import HomeAssistant

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
WARM = Event(
    id="1", device="freezer", kind="anomaly", state="open", time=NOON, score=3, message="warm", features=()
)
FREEZER = DeviceState(
    device="freezer", readings=900, outliers=0, warm_up=1, mode=1, last_seen=NOON, values={}, open=()
)


@pytest.fixture
def home():
    return HomeAssistant("shed.local", HomeAssistantSettings(enabled=True))


def test_a_device_is_announced_once_and_again_after_a_birth(home):
    config, state = home.device(FREEZER, 0)
    assert json.loads(config.payload)["components"]["problem"]["state_topic"] == state.topic
    assert json.loads(state.payload) == {"mode": "mode 1", "problem": None}
    assert home.device(FREEZER, 1000) == []
    home.reset()
    assert home.device(FREEZER, 1001) == [config, state]


def test_a_problem_and_its_end_go_out_at_once(home):
    home.device(FREEZER, 0)
    [opened] = home.device(replace(FREEZER, open=(WARM,)), 0)
    [closed] = home.device(FREEZER, 0)
    assert json.loads(opened.payload)["problem"]["explanation"] == "warm"
    assert json.loads(closed.payload)["problem"] is None


@pytest.mark.parametrize(("devices", "most"), [(1, 60), (200, 600)])
def test_flapping_modes_send_few_messages_an_hour(home, devices, most):
    states = [replace(FREEZER, device=f"freezer-{n}") for n in range(devices)]
    for state in states:
        home.device(state, 0)
    sent = sum(len(home.device(replace(s, mode=now), now)) for now in range(10, 3601, 10) for s in states)
    assert sent == most


def test_a_mode_that_was_held_back_follows_without_another_reading(home):
    home.device(FREEZER, 0)
    assert home.device(replace(FREEZER, mode=2), 1) == []
    [state] = home.device(replace(FREEZER, mode=2), 60)
    assert json.loads(state.payload)["mode"] == "mode 2"


@pytest.mark.parametrize(
    "event", [WARM, replace(WARM, state="closed", reason="recovered"), replace(WARM, kind="storm", device="")]
)
def test_an_event_reaches_an_entity_that_knows_its_type(home, event):
    configs = [*home.announce_node(), home.device(FREEZER, 0)[0]]
    entities = [json.loads(config.payload)["components"]["event"] for config in configs]
    [fired] = home.event(event)
    [entity] = [entity for entity in entities if entity["state_topic"] == fired.topic]
    assert json.loads(fired.payload)["event_type"] in entity["event_types"]
    assert not fired.retain


def test_removal_clears_all_that_was_retained(home):
    retained = {sent.topic for sent in [*home.announce_node(), *home.device(FREEZER, 0)]}
    cleared = [*home.remove("freezer"), *home.remove_node()]
    assert {sent.topic for sent in cleared if sent.retain and not sent.payload} == retained


@given(st.text(st.characters()))
def test_a_name_stays_out_of_topics_and_templates(name):
    home = HomeAssistant("büro.1", HomeAssistantSettings())
    config, _ = home.device(replace(FREEZER, device="{{ evil }}" + name), 0)
    assert re.fullmatch(r"homeassistant/device/\w+/\w+/config", config.topic, re.ASCII)
    body = json.loads(config.payload)
    assert body["device"].pop("name").isprintable()
    assert "evil" not in json.dumps(body)
