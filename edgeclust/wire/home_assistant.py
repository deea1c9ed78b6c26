"""Home Assistant's MQTT discovery: the messages that show a node and its devices there."""

from hashlib import blake2s
from typing import Any, NamedTuple, get_args

import msgspec

from edgeclust import __version__
from edgeclust.records.events import Event, Kind
from edgeclust.records.home_assistant import EntityEvent, EntityState, Problem
from edgeclust.records.messages import Publication
from edgeclust.records.views import DeviceState
from edgeclust.settings.daemon import HomeAssistantSettings
from edgeclust.text import printable
from edgeclust.wire.topics import topic

# A mode can change with every reading. Each device waits this long between two such messages, and
# longer on a large node, so that all of them together send ten a minute at most.
MODE_PAUSE = 60.0
MODE_PAUSE_PER_DEVICE = 6.0

DEVICE_EVENTS = [*(kind for kind in get_args(Kind) if kind != "storm"), "recovered", "accepted"]
HEALTH_SENSORS: dict[str, dict[str, str]] = {  # by their key in the status
    "devices": {"name": "Devices"},
    "open_incidents": {"name": "Open incidents"},
    "memory_mb": {"name": "Memory", "device_class": "data_size", "unit_of_measurement": "MiB"},
    "outbox": {"name": "Outbox"},
}

Config = dict[str, Any]


class _Shown(NamedTuple):
    state: EntityState
    time: float


class HomeAssistant:
    """Remembers what Home Assistant was told, and gives the messages that bring it up to date.

    Configs and states are retained, so they also reach a Home Assistant whose birth we cannot hear.
    No name from outside is ever part of a topic or a template: a digest stands for it.
    """

    def __init__(self, node: str, settings: HomeAssistantSettings) -> None:
        self.birth_topic = f"{settings.prefix}/status"
        self._node = node
        self._node_id = f"edgeclust_{_digest(node)}"
        self._prefix = settings.prefix
        self._shown: dict[str, _Shown] = {}

    def reset(self) -> None:
        """After a birth or a reconnect: each device is announced again when it is next given."""
        self._shown.clear()

    def announce_node(self) -> list[Publication]:
        status = topic(self._node, "status")
        components: dict[str, Config] = {
            key: {
                "platform": "sensor",
                "state_class": "measurement",
                "entity_category": "diagnostic",
                "state_topic": status,
                "value_template": f"{{{{ value_json.get('{key}') }}}}",
                **sensor,
            }
            for key, sensor in HEALTH_SENSORS.items()
        }
        components["online"] = {
            "platform": "binary_sensor",
            "name": "Online",
            "device_class": "connectivity",
            "state_topic": status,
            "value_template": "{{ 'ON' if value_json.state == 'online' else 'OFF' }}",
        }
        components["event"] = self._event_entity("node", ["storm"])
        device = {"name": f"edgeclust {self._node}", "model": "Node", "sw_version": __version__}
        return [self._config("node", self._node_id, device, components)]

    def device(self, state: DeviceState, now: float) -> list[Publication]:
        """Call it after each event of the device, and every few seconds. `now` must never step back."""
        key = _digest(state.device)
        entity_state = _entity_state(state)
        shown = self._shown.get(key)
        if shown and not self._is_due(shown, entity_state, now):
            return []
        self._shown[key] = _Shown(entity_state, now)
        update = Publication(self._topic(key, "state"), msgspec.json.encode(entity_state), retain=True)
        return [update] if shown else [self._device_config(key, state.device), update]

    def event(self, event: Event) -> list[Publication]:
        if event.reason == "forgotten":  # its entities are about to go
            return []
        key = "node" if event.kind == "storm" else _digest(event.device)
        fired = EntityEvent(
            event_type=event.reason or event.kind,
            id=event.id,
            kind=event.kind,
            time=event.time,
            message=event.message,
        )
        return [Publication(self._topic(key, "fired"), msgspec.json.encode(fired))]

    def remove(self, device: str) -> list[Publication]:
        key = _digest(device)
        self._shown.pop(key, None)
        return [
            Publication(self._config_topic(key), b"", retain=True),
            Publication(self._topic(key, "state"), b"", retain=True),
        ]

    def remove_node(self) -> list[Publication]:
        """For when discovery is switched off, once each device has been removed."""
        return [Publication(self._config_topic("node"), b"", retain=True)]

    def _is_due(self, shown: _Shown, state: EntityState, now: float) -> bool:
        if state.problem != shown.state.problem:
            return True
        pause = max(MODE_PAUSE, MODE_PAUSE_PER_DEVICE * len(self._shown))
        return state.mode != shown.state.mode and (
            shown.state.mode == "learning" or now - shown.time >= pause
        )

    def _device_config(self, key: str, name: str) -> Publication:
        state = self._topic(key, "state")
        components: dict[str, Config] = {
            "problem": {
                "platform": "binary_sensor",
                "name": "Problem",
                "device_class": "problem",
                "state_topic": state,
                "value_template": "{{ 'ON' if value_json.problem else 'OFF' }}",
                "json_attributes_topic": state,
                "json_attributes_template": "{{ (value_json.problem or {}) | tojson }}",
            },
            "mode": {
                "platform": "sensor",
                "name": "Mode",
                "state_topic": state,
                "value_template": "{{ value_json.mode }}",
            },
            "event": self._event_entity(key, DEVICE_EVENTS),
        }
        return self._config(
            key,
            f"{self._node_id}_{key}",
            {"name": printable(name), "model": "Watched device", "via_device": self._node_id},
            components,
            availability_topic=topic(self._node, "status"),
            availability_template="{{ value_json.state }}",
        )

    def _event_entity(self, key: str, types: list[str]) -> Config:
        return {
            "platform": "event",
            "name": "Event",
            "state_topic": self._topic(key, "fired"),
            "event_types": types,
        }

    def _config(
        self, key: str, identifier: str, device: Config, components: dict[str, Config], **shared: str
    ) -> Publication:
        config = {
            "device": {"identifiers": [identifier], "manufacturer": "edgeclust", **device},
            "origin": {"name": "edgeclust", "sw_version": __version__},
            "components": {
                name: {"unique_id": f"{identifier}_{name}", **entity} for name, entity in components.items()
            },
            "qos": 1,
            **shared,
        }
        return Publication(self._config_topic(key), msgspec.json.encode(config), retain=True)

    def _config_topic(self, key: str) -> str:
        return f"{self._prefix}/device/{self._node_id}/{key}/config"

    def _topic(self, key: str, leaf: str) -> str:
        return topic(self._node, f"ha/{key}/{leaf}")


def _entity_state(state: DeviceState) -> EntityState:
    mode = f"mode {state.mode}" if state.mode >= 0 else "unfamiliar"
    if state.warm_up < 1:
        mode = "learning"
    if not state.open:
        return EntityState(mode)
    problem = Problem(
        explanation="; ".join(event.message for event in state.open),
        kinds=tuple(event.kind for event in state.open),
        since=min(event.time for event in state.open),
    )
    return EntityState(mode, problem)


def _digest(name: str) -> str:
    """Discovery ids take only ASCII letters and digits, and must differ whenever the names do."""
    return blake2s(name.encode(errors="surrogatepass"), digest_size=8).hexdigest()
