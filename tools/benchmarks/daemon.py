"""`edgeclust run`. Each function yields a header, and then rows."""

import time
from importlib.util import find_spec

import msgspec
import numpy as np

from tests.rig import wait_for
from tools.benchmarks.machines import Machines
from tools.benchmarks.subject import BURST, subject
from tools.sample_payloads import HELD_TO_TARGET, OTHERS

PACE = 500
FAMILIES = ("JSON", "Zigbee2MQTT", "Tasmota", "The Things Stack", "SenML", "ESPHome", "bare number", *OTHERS)


def beside_the_peer():
    """Microseconds of CPU a message, for 100 devices that send four values as JSON."""
    yield "", "burst, QoS 0", "burst, QoS 1", f"{PACE} a second", "MiB"
    ours = _phases(lambda it: it.start_daemon(), BURST)
    yield "edgeclust", *ours
    yield "an empty paho callback", *_phases(lambda it: it.start_peer("--empty"), BURST // 5)
    if find_spec("river"):
        peers = _phases(lambda it: it.start_peer(), BURST // 5)
        yield "paho + River DenStream", *peers
        ratios = [f"{peer / our:.1f}× less" for our, peer in zip(ours[:3], peers, strict=False)]
        yield "edgeclust against it", *ratios, f"{ours[3] / peers[3]:.0%}"


def _phases(start, size):
    with subject() as it:
        start(it)
        it.warm_up(machines := Machines())
        bursts = [it.burst_cost(machines, qos, size) for qos in (0, 1)]
        return *bursts, it.cost(machines.messages(50), per_second=PACE), it.mib()


def links():
    """Microseconds of CPU a message in bursts, by link and by algorithm."""
    yield "", "QoS 0", "QoS 1", "MiB"
    for name, secure, *settings in (
        ("MQTT 5", False),
        ("MQTT 3.1.1", False, 'broker.protocol="3.1.1"'),
        ("TLS", True),
        ("sncstream alone", False, "model.algorithm=sncstream"),
        ("dgstream alone", False, "model.algorithm=dgstream"),
    ):
        with subject(tls=secure) as it:
            if secure:
                settings.append(f"broker.ca_file={it.broker.certificates}/ca.crt")
            it.start_daemon(*settings, url=it.broker.tls_url if secure else None)
            it.warm_up(machines := Machines())
            yield name, it.burst_cost(machines), it.burst_cost(machines, 1), it.mib()


def formats():
    """Microseconds of CPU a message in bursts at QoS 0, for 100 devices of four values."""
    yield "payload", "bytes", "µs", "MiB"
    for name in FAMILIES:
        with subject() as it:
            it.start_daemon()
            it.warm_up(machines := Machines(form=(HELD_TO_TARGET | OTHERS)[name]))
            size = np.mean([len(payload) for _, payload in machines.messages(1)])
            yield name, size, it.burst_cost(machines, size=BURST // 2), it.mib()


def scale():
    """JSON in bursts at QoS 0. Ten thousand devices get a ceiling of 512 MiB, and the rest the default."""
    yield "devices", "features", "µs a message", "MiB", "KB a device", "devices kept"
    sizes = [(devices, 4) for devices in (1, 10, 100, 1000, 2000, 10_000)]
    for devices, features in [*sizes, (100, 1), (100, 10), (100, 100)]:
        with subject() as it:
            it.start_daemon(*["limits.memory_mb=512"] * (devices > 2000))
            empty = it.mib()
            it.warm_up(machines := Machines(devices, features))
            cost = it.burst_cost(machines, size=BURST // (1 + features // 20))
            each = (it.mib() - empty) * 2**20 / 1000 / devices if devices >= 1000 else ""
            yield devices, features, cost, it.mib(), each, it.status()["devices"]


def latency():
    """Milliseconds from a publish to its event, at 5,000 messages a second from 1,000 devices, all of
    which are saved every second."""
    yield "incidents", "median", "99%", "worst"
    with subject() as it:
        it.start_daemon("state.save_interval=1")
        it.warm_up(machines := Machines(1000))
        delays = []
        for batch in range(3):  # more than 50 in a minute would be folded into a storm
            time.sleep(60 * (batch > 0))
            delays += _delays(it, machines, range(7 + batch, 1000, 22))
        yield len(delays), *np.percentile(delays, [50, 99, 100])


def _delays(it, machines, sick):
    rounds = [machines.messages(1, overheated=number) for number in sick]
    heard = len(it.listener.messages)
    sent_at = it.send_paced([message for messages in rounds for message in messages], 5000)
    time.sleep(1)
    opened = {}
    for message in it.listener.messages[heard:]:
        if (
            message.topic.endswith("/event")
            and (event := msgspec.json.decode(message.payload))["state"] == "open"
        ):
            opened.setdefault(event["device"], message.time)
    return [
        1000 * (opened[rounds[place][number][0]] - sent_at[place * machines.count + number])
        for place, number in enumerate(sick)
    ]


def state():
    """Stopping saves every device; starting ends with the first status. Idle is at the default interval."""
    yield "devices", "stop, s", "store, MB", "start, s", "idle, % of a core"
    for devices in (100, 1000):
        with subject() as it:
            it.start_daemon()
            it.warm_up(machines := Machines(devices))
            it.cost(machines.messages(5))
            stop = _seconds(it.process.stop)
            stored = sum(file.stat().st_size for file in it.site.state_dir().iterdir()) / 1e6
            it.listener.wait_state("offline")
            start = _seconds(lambda: it.start_daemon("publish.status_interval=300"))
            wait_for("the stored devices", lambda count=devices: it.status()["devices"] == count)
            time.sleep(5)
            before = it.cpu_seconds()
            time.sleep(30)
            yield devices, stop, stored, start, 100 * (it.cpu_seconds() - before) / 30


def _seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
