"""The memory ceiling, by the peak that the kernel saw."""

import json
import random
import re
import signal

import pytest

from edgeclust.ingest.limits import MAX_FEATURES, MAX_PAYLOAD
from tests.rig import PATIENCE, freezers, patched, thaw, wait_for

CEILING = 64
LIMIT = f"limits.memory_mb={CEILING}"


def reading(rng, features):
    return json.dumps({name: round(rng.gauss(0, 1), 2) for name in features}).encode()


def one_offs(rng):
    return [(f"beacon/{n:0150}", b'{"a": 1, "b": 2, "c": 3}') for n in range(15_000)]


def regulars(rng):
    payloads = [reading(rng, "abcd") for _ in range(40)]
    return [(f"meter/{n}", payload) for n in range(3000) for payload in payloads[n % 30 :][:10]]


def wide_devices(rng):
    payloads = [reading(rng, [f"channel_{n}" for n in range(MAX_FEATURES)]) for _ in range(6)]
    return [(f"rack/{n}", payload) for payload in payloads for n in range(200)]


def changing_keys(rng):
    return [(f"log/{n % 300}", reading(rng, [f"{'k' * 150}{n}x{k}" for k in range(8)])) for n in range(4000)]


def big_payloads(rng):
    most = MAX_PAYLOAD // 3 - 10
    shapes = [
        b"[" + b"{}," * most + b"1]",
        b"[" + b"[]," * most + b"1]",
        b"\xdd" + (3 * most).to_bytes(4) + b"\x80" * 3 * most,
    ]
    batch = json.dumps([{"a": n, "b": 1} for n in range(4000)]).encode()
    return [(f"junk/{n}", data) for n, data in enumerate([*shapes, batch, bytes(30_000_000)] * 2)]


@pytest.mark.parametrize("flood", [one_offs, regulars, wide_devices, changing_keys, big_payloads])
def test_a_flood_stays_under_the_ceiling_and_costs_no_known_device(site, broker, out, flood):
    daemon = site.trained(broker, out, 3, LIMIT)
    broker.send(flood(random.Random(1)) + thaw(2))
    out.wait_opened(2)
    if flood is not big_payloads:
        out.wait_problem("memory is full")
        assert out.json("status")["shed"]["readings of newcomers turned away"]
    assert daemon.peak_mib() <= CEILING and "ERROR" not in daemon.log()


def test_the_least_ceiling_that_is_named_is_enough(site, broker, out):
    refused = site.daemon(broker, "limits.memory_mb=1")
    assert refused.wait(PATIENCE) == 2
    least = int(re.search(r"it takes (\d+) or more", refused.log())[1])
    daemon = site.trained(broker, out, 20, f"limits.memory_mb={least}")
    broker.send(thaw(19))
    out.wait_opened(19)
    assert daemon.peak_mib() <= least


def test_a_lowered_ceiling_over_a_large_store_keeps_the_best_known(site, broker, out):
    daemon = site.daemon(broker, "limits.memory_mb=256")
    out.wait_state("online")
    messages = regulars(random.Random(1)) + freezers(2, range(400))
    broker.send(messages)
    out.wait_readings(len(messages))
    assert daemon.stop() == 0
    out.wait_state("offline")
    daemon = site.daemon(broker, LIMIT)
    broker.send(thaw(0) + thaw(1))
    out.wait_opened(0, 1)
    out.wait_problem("memory is full")
    status = out.json("status")
    assert status["devices"] + status["shed"]["devices dropped"] == 3002 and daemon.peak_mib() <= CEILING


def test_memory_that_no_budget_foresaw_is_made_up_for(site, broker, out):
    hog = "import signal; signal.signal(signal.SIGUSR1, lambda *_, held=[]: held.append(b'x' * (12 << 20)))"
    daemon = site.trained(broker, out, 1, LIMIT, command=patched(hog))
    broker.send(regulars(random.Random(1)))
    out.wait_problem("memory is full")
    full = out.json("status")["devices"]
    for _ in range(2):
        before = out.json("status")["memory_mb"]
        daemon.send_signal(signal.SIGUSR1)
        wait_for("the growth", lambda before=before: out.json("status")["memory_mb"] > before + 6)
    daemon.wait_log("so devices get less room")
    wait_for(
        "shedding",
        lambda: out.json("status")["devices"] < full or "models pruned" in out.json("status")["shed"],
    )
    broker.send(thaw(0))
    out.wait_opened(0)


def test_a_long_gone_device_expires_and_its_retained_summary_is_cleared(site, broker, out):
    short_days = "from edgeclust.engine import engine, roster; roster.DAY = 1; engine.EXPIRY_INTERVAL = 0.1"
    daemon = site.trained(broker, out, 1, "limits.expire_days=1", command=patched(short_days))
    wait_for("the clearing", lambda: out.latest.get("summary/site/freezer-0") == b"")
    wait_for("the count", lambda: out.json("status")["shed"] == {"devices expired": 1})
    assert any(message.payload for message in out.messages if "/summary/" in message.topic)
    daemon.stop()
    site.daemon(broker).wait_log("knows 0 devices")
