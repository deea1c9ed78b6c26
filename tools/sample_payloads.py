"""A pump's measurements as each format would carry them, for the benchmarks."""

import json
from collections.abc import Callable
from datetime import UTC, datetime

import cbor2
import msgspec

from edgeclust.ingest.sparkplug import payload_class

START = 1_800_000_000
PERIOD = 10  # seconds between a device's reports
FIELDS = ("temperature", "pressure", "current", "vibration")

Values = dict[str, float]
Report = list[tuple[str, object]]  # topics, with bytes, text, or something to write as JSON
Format = Callable[[int, int, Values], Report]  # of a device's number, the time, and what it measured


def iso(now: int) -> str:
    return datetime.fromtimestamp(now, UTC).isoformat()


def local(now: int) -> str:
    return iso(now)[:19]


def plain(n: int, now: int, values: Values) -> Report:
    return [(f"plant/pump-{n}", values)]


def zigbee(n: int, now: int, values: Values) -> Report:
    update = {"installed_version": 192, "latest_version": 192, "state": "idle"}
    state = {**values, "energy": (now - START) / 100, "linkquality": 87, "state": "ON", "update": update}
    return [(f"zigbee2mqtt/plug {n}", state)]


def tasmota(n: int, now: int, values: Values) -> Report:
    energy = {"TotalStartTime": local(START), "Total": (now - START) / 100, "Today": 1.5, **values}
    return [(f"tele/plug{n}/SENSOR", {"Time": local(now), "ENERGY": energy})]


def shelly(n: int, now: int, values: Values) -> Report:
    params = {"ts": now - 0.25, "switch:0": {"id": 0, **values}}
    note = {"src": f"shellyplus1pm-{n}", "dst": f"shellyplus1pm-{n}/events", "method": "NotifyStatus"}
    return [(f"shellyplus1pm-{n}/events/rpc", {**note, "params": params})]


def rtl_433(n: int, now: int, values: Values) -> Report:
    sender = {"model": "Acurite-Tower", "id": n, "channel": "A", "battery_ok": 1}
    return [("rtl_433/pi/events", {"time": local(now), **sender, **values, "mic": "CHECKSUM"})]


def theengs(n: int, now: int, values: Values) -> Report:
    sender = {"id": f"A4:C1:38:00:{n:05}", "rssi": -70, "brand": "Ruuvi", "model": "RuuviTag"}
    return [(f"home/gateway/BTtoMQTT/A4C138{n:06}", {**sender, **values})]


def things_stack(n: int, now: int, values: Values) -> Report:
    heard = [{"gateway_ids": {"gateway_id": "roof"}, "timestamp": 88213, "rssi": -97, "snr": 4.5}]
    settings = {"data_rate": {"lora": {"bandwidth": 125000, "spreading_factor": 7}}, "frequency": "868100000"}
    uplink = {"f_port": 1, "f_cnt": 9, "decoded_payload": values, "rx_metadata": heard, "settings": settings}
    ids = {"device_id": f"node-{n}", "application_ids": {"application_id": "farm"}}
    message = {"end_device_ids": ids, "received_at": iso(now), "uplink_message": uplink}
    return [(f"v3/farm@ttn/devices/node-{n}/up", message)]


def chirpstack(n: int, now: int, values: Values) -> Report:
    heard = [{"gatewayId": "0016c001f153a14c", "rssi": -97, "snr": 4.5}]
    info = {"applicationName": "farm", "deviceName": f"node-{n}", "devEui": f"{n:016x}"}
    event = {"time": iso(now), "deviceInfo": info, "fCnt": 9, "fPort": 1, "object": values, "rxInfo": heard}
    return [(f"application/farm/device/{n:016x}/event/up", event)]


def telegraf(n: int, now: int, values: Values) -> Report:
    metric = {"fields": values, "name": "modbus", "tags": {"host": f"line-{n}"}, "timestamp": now}
    return [(f"telegraf/line-{n}/modbus", metric)]


def senml(n: int, now: int, values: Values) -> Report:
    first, *rest = ({"n": name, "v": value} for name, value in values.items())
    return [(f"senml/{n}", [{"bn": f"urn:dev:mac:{n:012x}:", "bt": now, **first}, *rest])]


def influx(n: int, now: int, values: Values) -> Report:
    fields = ",".join(f"{name}={value}" for name, value in values.items())
    return [("metrics", f"pump,unit={n} {fields} {now}000000000")]


def sparkplug(n: int, now: int, values: Values) -> Report:
    payload = payload_class()(timestamp=1000 * now)
    born = now < START + PERIOD
    for alias, (name, value) in enumerate(values.items(), 1):
        declared = {"name": name.encode(), "datatype": 10} if born else {}
        payload.metrics.add(alias=alias, double_value=value, **declared)
    return [(f"spBv1.0/plant/{'DBIRTH' if born else 'DDATA'}/edge/pump-{n}", payload.SerializeToString())]


def per_field(topic: str, payload: Callable[[float], object] = str) -> Format:
    return lambda n, _, values: [(topic.format(n, name), payload(value)) for name, value in values.items()]


HELD_TO_TARGET: dict[str, Format] = {
    "JSON": plain,
    "JSON with an ISO time": lambda n, now, values: plain(n, now, {"time": iso(now), **values}),
    "JSON with quoted numbers": lambda n, now, values: plain(n, now, {k: str(v) for k, v in values.items()}),
    "Zigbee2MQTT": zigbee,
    "Tasmota": tasmota,
    "Shelly Gen2": shelly,
    "rtl_433": rtl_433,
    "OpenMQTTGateway": theengs,
    "The Things Stack": things_stack,
    "ChirpStack": chirpstack,
    "thin-edge.io": lambda n, now, values: [(f"te/device/p{n}///m/pump", {"time": iso(now), **values})],
    "ThingsBoard": lambda n, now, values: [
        ("v1/gateway/telemetry", {f"Pump {n}": [{"ts": 1000 * now, "values": values}]})
    ],
    "Telegraf": telegraf,
    "SenML": senml,
    "Victron": per_field("N/c0619ab0/tank/{}/{}", lambda value: {"value": value}),
    "ESPHome": per_field("pump-{}/sensor/{}/state"),
    "Shelly Gen1": per_field("shellies/shellyem-{}/emeter/0/{}"),
    "Homie": per_field("homie/pump-{}/motor/{}"),
    "Home Assistant": per_field("homeassistant/sensor/pump_{}_{}/state"),
    "bare number": per_field("plant/pump-{}/{}"),
    "bare number with a unit": per_field("plant/pump-{}/{}", "{} bar".format),
    "comma-separated numbers": lambda n, _, values: [(f"plant/{n}", ",".join(map(str, values.values())))],
}
OTHERS: dict[str, Format] = {
    "MessagePack": lambda n, _, values: [(f"plant/pump-{n}", msgspec.msgpack.encode(values))],
    "CBOR": lambda n, _, values: [(f"plant/pump-{n}", cbor2.dumps(values))],
    "Influx line protocol": influx,
    "Sparkplug B": sparkplug,
}


def encoded(payload: object) -> bytes:
    if isinstance(payload, bytes):
        return payload
    return (payload if isinstance(payload, str) else json.dumps(payload, separators=(",", ":"))).encode()
