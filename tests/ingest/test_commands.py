"""`inspect` and `record`, as processes, against Mosquitto."""

import json
import signal
import subprocess
import time

import pytest

from edgeclust.cli import record
from edgeclust.files.capture import capture_line, read_capture
from edgeclust.ingest.limits import MAX_PAYLOAD
from edgeclust.records.messages import Message
from tests.rig import COMMAND, LEARNED, PATIENCE, freezers, thaw, wait_for


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE)


def listen(site, broker, *arguments):
    """Returns once the command has subscribed."""
    command = [*COMMAND, *map(str, arguments), "--broker", broker.url]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    site.enter_context(process)
    site.callback(process.kill)
    assert process.stderr.readline().startswith("Listening")
    return process


def stop(process, how=signal.SIGINT):
    process.send_signal(how)
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    return output


def wait_recorded(path, topic):
    wait_for(f"{topic} in the capture", lambda: path.exists() and topic in path.read_text())


@pytest.fixture
def capture(tmp_path):
    messages = [("site/[red]\x1b[2Jfreezer", b'{"temperature": -18.25}'), ("site/lamp/set", b"ON")]
    path = tmp_path / "capture.jsonl"
    path.write_bytes(
        b"".join(capture_line(Message(*one, 1.9e9 + 30 * n)) for n in range(3) for one in messages)
    )
    return path


def test_the_tables_show_devices_and_skips_as_plain_text(capture):
    lines = [" ".join(line.split()) for line in run("inspect", capture).stdout.splitlines()]
    assert r"site/[red]\x1b[2Jfreezer JSON 3 30 s temperature=-18.25" in lines
    assert "not a measurement 3 site/lamp/set" in lines
    assert lines[-1] == "6 messages: 3 readings of 1 device, 3 skipped."


def test_a_filter_and_settings_apply_to_a_capture(capture):
    done = run("inspect", capture, "--json", "--topic", "site/+/set", "--set", 'ingest.exclude=["site/#"]')
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"topic": "site/lamp/set", "skipped": "excluded by a rule"}
    ] * 3


def test_a_live_look_joins_fields_and_passes_over_retained_ones(site, broker):
    broker.send([("shed/old", b"9")], retain=True)
    process = listen(site, broker, "inspect", "--json", "--topic", "shed/#", "--topic", "+/heat")
    broker.send([("shed/heat", b"4.5"), ("shed/damp", b"80")])
    assert json.loads(process.stdout.readline()) == {"topic": "shed/old", "skipped": "retained"}
    assert json.loads(process.stdout.readline())["values"] == {"heat": 4.5, "damp": 80}
    assert stop(process, signal.SIGTERM) == ""


def test_a_quiet_broker_gets_a_hint(broker):
    assert "Nothing came on #" in run("inspect", "--broker", broker.url, "--seconds", 0.1).stdout


def test_a_capture_holds_each_message_as_it_was(site, broker):
    path = site.folder / "capture.jsonl"
    broker.send([("old", b"1")], retain=True)
    process = listen(site, broker, "record", path)
    sent = [("text", "4 °C\n".encode()), ("binary", bytes(range(256))), ("empty", b"")]
    broker.send([*sent, ("image", bytes(2 * MAX_PAYLOAD)), ("the-last", b"1")])
    wait_recorded(path, "the-last")
    stop(process)
    old, *kept, image, _ = read_capture(path)
    assert old.retain
    assert [(message.topic, message.payload) for message in kept] == sent
    assert len(image.payload) > MAX_PAYLOAD


def test_a_replay_gives_the_incidents_of_the_daemon_that_ran_beside_the_recording(site, broker, out):
    path = site.folder / "capture.jsonl"
    daemon = site.daemon(broker)
    out.wait_state("online")
    process = listen(site, broker, "record", path)
    whole = [
        *freezers(2, range(LEARNED)),
        *thaw(0),
        *thaw(1),
        *freezers(2, range(LEARNED + 10, LEARNED + 100)),
    ]
    apart = [
        (f"cold/{topic[-1]}/{name}", str(value).encode())
        for topic, payload in whole
        for name, value in json.loads(payload).items()
    ]
    broker.send([*apart, *whole, ("the-last", b"")])
    out.wait_readings(2 * len(whole))
    wait_recorded(path, "the-last")
    stop(process)

    def incidents(events):
        found = [event for event in events if event["kind"] == "anomaly"]
        return sorted((event["device"], event["state"], event["features"][0]["value"]) for event in found)

    replayed = incidents(map(json.loads, run("replay", path, "--json").stdout.splitlines()))
    assert len({device for device, *_ in replayed}) == 4
    wait_for("the same incidents", lambda: incidents(out.events) == replayed)
    assert daemon.stop() == 0


def test_a_quiet_end_is_recorded_so_that_silence_replays(tmp_path):
    path = tmp_path / "capture.jsonl"
    then = time.time() - 7200
    with path.open("wb") as output:
        record.write_batches(iter([[Message("tank", b'{"a":1}', then + 10 * n) for n in range(100)]]), output)
    assert '"kind":"silent"' in run("replay", path, "--json").stdout


def test_what_was_heard_outlives_the_broker(site, broker):
    path = site.folder / "capture.jsonl"
    process = listen(site, broker, "record", path)
    broker.send([("the-last", b"1")])
    wait_recorded(path, "the-last")
    broker.stop()
    assert process.wait(PATIENCE) == 1
    assert "lost" in process.stderr.read()
    assert len(list(read_capture(path))) == 1


def test_a_capture_is_not_replaced_unasked(broker, capture):
    before = capture.read_bytes()
    done = run("record", capture, "--broker", broker.url)
    assert (done.returncode, capture.read_bytes()) == (2, before)
    assert "--force" in done.stderr
