"""Captures of our own, and of the real mosquitto_sub."""

import gzip
import json
import subprocess
import time

import pytest

from edgeclust.errors import UsageError
from edgeclust.files.capture import capture_line, is_capture, read_capture
from edgeclust.files.source import Source
from edgeclust.records.messages import Message
from tests.rig import HOST, PATIENCE

SENT = {
    "site/freezer": b'{"temperature": -18.5, "note": "a b/c"}',
    "zigbee2mqtt/Küche links": b'{"humidity":40}',
    "home/living room/temperature": b"21.5",
    "home/door": b"ON",
    "telegraf/cpu": b"cpu,host=a/b usage=1.5 1700000000",
    "pretty": b'{\n  "a": 1\n}',
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "capture"


@pytest.mark.parametrize("save", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_what_is_written_is_read_back(path, save):
    messages = [
        Message("ü/\u2028", "°\r\n\x85".encode(), 1.7e9),
        Message("binary", bytes(range(256)), 1.7e9 + 0.25, retain=True),
        Message("empty", b"", 1.7e9 + 1),
    ]
    path.write_bytes(save(b"".join(map(capture_line, messages))))
    assert list(read_capture(path)) == messages


def subscribed(broker, path, sent, *flags):
    broker.send(sent.items(), retain=True)
    command = ["mosquitto_sub", "-h", HOST, "-p", str(broker.port), "-t", "#", "-C", str(len(sent)), *flags]
    path.write_bytes(subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE).stdout)
    return list(read_capture(path))


@pytest.mark.parametrize("flags", [["-v"], ["-F", "%j"]])
def test_mosquitto_sub(broker, path, flags):
    assert {message.topic: message.payload for message in subscribed(broker, path, SENT, *flags)} == SENT


def test_mosquitto_sub_times_are_right_in_any_zone(broker, path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Kolkata")
    (message,) = subscribed(broker, path, {"a": b'{"b": 1}'}, "-F", "%J")
    assert abs(message.time - time.time()) < 600
    assert (json.loads(message.payload), message.retain) == ({"b": 1}, True)


def test_without_times_each_round_of_topics_takes_a_second(path):
    path.write_text("a/t 1\na/h 2\na/t 3\na/h (null)\n")
    assert [(m.time, m.payload) for m in read_capture(path)] == [(0, b"1"), (0, b"2"), (1, b"3"), (1, b"")]


def test_a_broken_line_costs_only_itself(path, caplog):
    good = capture_line(Message("a", b"1", 5.0))
    path.write_bytes(good + b'\n{"topic": "a", "time": -1}\n' + b"[" * 9999 + b"\n" + good + good[:20])
    assert len(list(read_capture(path))) == 2
    assert "3 broken line(s); line 3" in caplog.text


def test_other_json_is_refused_with_the_reason(path):
    path.write_text('{"time": 1, "temperature": 2}\n')
    with pytest.raises(UsageError, match=r"line 1.*topic"):
        list(read_capture(path))


@pytest.mark.parametrize(
    "table",
    [
        "date time flow\n10/03/2004 18:00 1\n10/03/2004 19:00 2\n",
        "device,flow l/s\nsite/pump 1,2\nsite/pump 1,3\n",
    ],
)
def test_a_table_is_no_capture(path, table):
    path.write_text(table)
    assert not is_capture(Source(path))
