"""Seeded fuzzing. EDGECLUST_FUZZ=50 runs fifty times as much."""

import json
import math
import os
import random

import cbor2
import msgspec
import pytest

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.numbers import number, row
from edgeclust.ingest.patterns import TopicPattern
from edgeclust.runtime.mqtt.filters import covers
from tests.ingest.case_files import CASES, load
from tests.ingest.feed import START, Feed

SEEDS = range(4 * int(os.environ.get("EDGECLUST_FUZZ", "1")))
MESSAGES = [message[1:3] for name in CASES for message in load(name)["messages"]]
REASONS = {value for name, value in vars(reasons).items() if name.isupper()} - {reasons.INTERNAL_ERROR}
SPLINTERS = [
    *b'{ } [ ] " : , ; = - . e \\ \\ud800 nan 1e999 null true 0 \x00 \xff \n'.split(b" "),
    b" ",
    b"9" * 400,
]
ODD_NUMBERS = [0, -1, 2**63, 1e308, math.nan, math.inf, START]
ODD = [None, True, *ODD_NUMBERS, "", "ON", "1,5", "0001-01-01T00:00+23:59", [], {}]
SENML_KEYS = ["n", "v", "t", "bn", "bt", "bv", "s"]
KEYS = [*SENML_KEYS, "ts", "time", "values", "fields", "tags", "name", "id", "kwh", ""]


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(data))
        data[at : at + rng.choice([0, 1, 1, 8, 1000])] = rng.choice(
            [b"", rng.randbytes(1), rng.choice(SPLINTERS), data[:at][-20:], rng.choice(MESSAGES)[1]]
        )
    return bytes(data)


def warped(rng, tree):
    """The same shape, with odd values and keys here and there."""
    if rng.random() < 0.12:
        return rng.choice([*ODD, [tree], {rng.choice(KEYS): tree}])
    if isinstance(tree, dict):
        return {rng.choice(KEYS) if rng.random() < 0.1 else k: warped(rng, v) for k, v in tree.items()}
    return [warped(rng, item) for item in tree] if isinstance(tree, list) else tree


def message(rng):
    topic, payload = rng.choice(MESSAGES)
    if rng.random() < 0.2:
        topic = rng.choice(MESSAGES)[0]
    if rng.random() < 0.1:
        topic = mutated(rng, topic.encode())[:600].decode(errors="replace")
    if payload[:1] in (b"{", b"[") and rng.random() < 0.6:
        try:
            tree = warped(rng, json.loads(payload))
        except ValueError:
            return topic, payload
        payload = rng.choice(
            [lambda it: json.dumps(it, separators=(",", ":")).encode()] * 2
            + [cbor2.dumps, msgspec.msgpack.encode]
        )(tree)
        if rng.random() < 0.7:
            return topic, payload
    return topic, mutated(rng, payload) if rng.random() < 0.9 else rng.randbytes(rng.randrange(12))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_message_gives_sound_readings_or_a_reason(seed):
    rng, second = random.Random(seed), 0.0
    feed = Feed(rng.choice([64 << 10, 16 << 20]), missing=[-200])
    for _ in range(5000):
        second += rng.choice([0, 0, 0.1, 5]) if rng.random() < 0.995 else rng.uniform(-1e7, 1e7)
        topic, payload = message(rng)
        assert feed.send(second, topic, payload) in {None, *REASONS}, (topic, payload)
    assert len(feed.rows()) > 300
    for reading in feed.readings:
        assert len(set(reading.names)) == len(reading.values) <= limits.MAX_FEATURES
        assert all(type(value) is float and not math.isinf(value) for value in reading.values)
        assert math.isfinite(reading.time)
        assert 0 < len(reading.device) <= limits.MAX_NAME
        msgspec.json.encode([reading.device, reading.names])  # it refuses text that is not UTF-8


TEXT_PIECES = [b"[", b'{"a":', b" ", b"1,", b"a=1 ", b"a b=1\n", b"a,t=1", b":nan,", b"9"]


@pytest.mark.parametrize("piece", [*TEXT_PIECES, b"\x81", b"\x9f", b"\xc6", b"\x12\x00"])
@pytest.mark.parametrize("start", [b"", b'{"a"', b"m f=", b"\xa1\x61a"])
def test_the_largest_payloads_of_one_repeated_piece_end_with_a_reason(start, piece):
    """A parser that is quadratic in any of these would run for minutes."""
    feed, payload = Feed(), (start + piece * limits.MAX_PAYLOAD)[: limits.MAX_PAYLOAD]
    for topic in ("plain", "spBv1.0/g/NBIRTH/n"):
        assert feed.send(0, topic, payload) in {None, *REASONS}


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers_are_read_to_the_last_bit(seed):
    rng = random.Random(seed)
    for _ in range(3000):
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-6, 13)
        text = rng.choice([repr(value), f"{value:.{rng.randint(0, 9)}f}", f"{value:e}"])
        assert number(text.encode()) == number(text.replace(".", ",").encode() + b" V") == float(text)
        assert row(f"{text};{text}".encode()) == [float(text)] * 2


@pytest.mark.parametrize("seed", SEEDS)
def test_a_topic_pattern_matches_as_an_mqtt_filter_does(seed):
    rng = random.Random(seed)
    for _ in range(2000):
        pattern = "/".join([*rng.choices(["a", "b", "+", ""], k=rng.randint(1, 3)), *rng.choice([[], ["#"]])])
        levels = rng.choices(["a", "b", ""], k=rng.randint(1, 4))
        assert (TopicPattern(pattern).match(levels) is not None) == covers(pattern, "/".join(levels))
