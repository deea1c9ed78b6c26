"""The daemon is killed and its two brokers are restarted, while one freezer after another thaws."""

import json
import random
import threading
import time
from collections import Counter
from pathlib import Path

from paho.mqtt import client as paho

from edgeclust.runtime.mqtt.broker import HOST
from tests.rig import LEARNED, NODE, Broker, Site, freezer, wait_for

COUNT = 200
THAW, RECOVERY = 10, 300  # readings


class Mailbox:
    """A lasting session upstream, which gathers the events while nobody listens."""

    def __init__(self, broker: Broker) -> None:
        self.events: list[dict] = []
        self._port = broker.port
        self._client = paho.Client(paho.CallbackAPIVersion.VERSION2, "soak", clean_session=False)
        self._client.on_message = lambda _, __, message: self.events.append(json.loads(message.payload))
        self._client.connect(HOST, self._port)
        self._client.subscribe(f"edgeclust/{NODE}/event", 1)
        self.collect()

    def collect(self) -> None:
        seen = -1
        while seen < len(self.events):
            seen, until = len(self.events), time.monotonic() + 1
            while time.monotonic() < until:
                self._client.loop(0.1)
        self._client.disconnect()

    def reopen(self) -> None:
        self._client.connect(HOST, self._port)


def run(folder: Path, rng: random.Random, kills: int) -> bool:
    blows = ["kill"] * kills + ["broker", "upstream"] * (kills // 4)
    rng.shuffle(blows)
    with Site(folder) as site:
        near, far = site.broker(persistent=True), site.broker(persistent=True)
        mailbox, upstream = Mailbox(far), f'upstream.url="{far.url}"'
        with Site(folder) as training:
            training.trained(near, training.listener(far), len(blows), upstream).stop()
        daemon = site.daemon(near, upstream)
        for number, blow in enumerate(blows):
            daemon.wait_log(rng.choice(["", "runs as node", *["Connected to the broker"] * 4]))
            time.sleep(rng.uniform(0, 0.3))
            sensors = threading.Thread(target=_thaw, args=[near, number])
            sensors.start()
            time.sleep(rng.uniform(0, 0.06))
            if daemon.poll() is not None:
                raise SystemExit(f"the daemon died by itself:\n{daemon.log()}")
            if blow == "kill":
                daemon.crash()
                daemon = site.daemon(near, upstream)
            sensors.join()
            if blow == "broker":
                near.stop()
                near.start()
            elif blow == "upstream":
                far.stop()
            if not far.process and rng.random() < 0.4:
                far.start()
        if not far.process:
            far.start()
        near.send([*_recovery(len(blows) - 1), ("site/end", b"\xff")])
        out = site.listener(far)
        wait_for(
            "the end", lambda: out.json("status").get("skipped") and not out.json("status")["outbox"], 120
        )
        daemon.stop()
        mailbox.reopen()
        mailbox.collect()
    print(f"{kills} times kill -9, and {len(blows) - kills} broker restarts, each during an incident")
    return _judge(mailbox.events, len(blows))


def _thaw(broker: Broker, number: int) -> None:
    """Reading by reading, so that a kill can fall between any two. The freezer before it recovers."""
    for step in range(LEARNED, LEARNED + THAW):
        broker.send([freezer(number, step, warmer=25)])
        time.sleep(0.003)
    if number:
        broker.send(_recovery(number - 1))


def _recovery(number: int) -> list[tuple[str, bytes]]:
    return [freezer(number, step) for step in range(LEARNED + THAW, LEARNED + THAW + RECOVERY)]


def _judge(events: list[dict], planted: int) -> bool:
    distinct = {(event["id"], event["state"]): event for event in events}
    anomalies = [event for event in distinct.values() if event["kind"] == "anomaly"]
    opened = Counter(event["device"] for event in anomalies if event["state"] == "open")
    unclosed = [event for event in anomalies if (event["id"], "closed") not in distinct]
    opened.update(name for event in distinct.values() for name in event.get("devices", ()))
    numbers = [event["sequence"] for event in distinct.values()]
    faults = {
        "incidents lost": planted - len(opened),
        "opened twice": opened.total() - len(opened),
        "never closed": len(unclosed),
        "out of order, or missing, by sequence": sum(got != due for due, got in enumerate(numbers, 1)),
    }
    for name, count in (faults | {"harmless repeats": len(events) - len(distinct)}).items():
        print(f"  {name}: {count}")
    return not any(faults.values())
