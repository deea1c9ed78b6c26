"""Scores `edgeclust fleet` on a simulated fleet, whose messages are retained on a private Mosquitto.

.venv/bin/python -m tools.score_fleet [--nodes 1000] [--fleets 5] [--seed N] [--random] [--engine]
"""

import argparse
import json
import secrets
import subprocess
import sys
import time
from collections import Counter
from datetime import UTC, datetime

import msgspec

from edgeclust import __version__
from edgeclust.records.messages import Publication
from edgeclust.records.status import Status
from edgeclust.runtime.mqtt.broker import PrivateBroker
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.settings.links import LinkSettings
from edgeclust.wire.codec import summary_publication
from edgeclust.wire.topics import topic
from tests.rig import COMMAND
from tools import random_fleet, simulated_fleet

DEVICES_PER_NODE = 20
PLANTED = 33


def retain(link, devices):
    now = datetime.now(UTC)
    statuses = [
        Publication(
            topic(node, "status"),
            msgspec.json.encode(
                Status(state="online", time=now, version=__version__, devices=count, interval=300)
            ),
            retain=True,
        )
        for node, count in Counter(device.node for device in devices).items()
    ]
    with Visitor(link) as visitor:
        visitor.publish(*statuses, *(summary_publication(d.node, d.summary, "msgpack") for d in devices))


def ask_fleet(devices):
    """The answer and the seconds it took, from a Mosquitto with its default limits."""
    with PrivateBroker() as broker:
        retain(LinkSettings(url=broker.url), devices)
        started = time.monotonic()
        command = [*COMMAND, "fleet", "--json", "--broker", broker.url]
        answer = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return json.loads(answer), time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nodes", type=int, default=1000, help=f"each has {DEVICES_PER_NODE} devices")
    parser.add_argument("--fleets", type=int, default=5, help="how many to simulate")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    parser.add_argument(
        "--engine", action="store_true", help="let the engine learn each summary from readings"
    )
    parser.add_argument("--random", action="store_true", help="arbitrary machines in place of a shop's")
    args = parser.parse_args()
    simulate = random_fleet.simulate if args.random else simulated_fleet.simulate

    planted, found, wrong, healthy, slowest = Counter(), Counter(), Counter(), 0, 0.0
    for seed in range(args.seed, args.seed + args.fleets):
        devices = simulate(seed, args.nodes, DEVICES_PER_NODE, PLANTED)
        if args.engine:
            simulated_fleet.learn_with_engine(devices, seed)
        fleet, seconds = ask_fleet(devices)
        named = {(odd["node"], odd["device"]) for odd in fleet["odd"]}
        odd = [device for device in devices if (device.node, device.name) in named]
        planted.update(device.fault for device in devices if device.fault)
        found.update(device.fault for device in odd if device.fault)
        wrong.update(device.job.name for device in odd if not device.fault)
        healthy += sum(not device.fault for device in devices)
        slowest = max(slowest, seconds)
        print(
            f"seed {seed}: {fleet['compared']} of {len(devices)} compared, {len(odd)} named, {seconds:.1f} s"
        )

    print()
    for fault, count in planted.items():
        print(f"{found[fault]:4} of {count:<4} {fault}")
    recall, false = found.total() / planted.total(), wrong.total() / healthy
    print(f"\nfound {recall:.1%} of {planted.total()} planted (goal: 90%)")
    print(f"named {false:.3%} of {healthy} others (goal: under 0.1%): {dict(wrong.most_common())}")
    print(f"slowest answer {slowest:.1f} s (goal: 10 s)")
    return 0 if recall >= 0.9 and false < 0.001 and slowest <= 10 else 1


if __name__ == "__main__":
    sys.exit(main())
