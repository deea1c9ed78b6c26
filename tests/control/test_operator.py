"""The operator's commands, against the real daemon and Mosquitto."""

import json
import tomllib

import pytest

from edgeclust.cli.main import main
from edgeclust.records.control import MAX_VERSION
from tests.rig import LEARNED, freezers, thaw, wait_for

ENABLED = "remote.enabled=true"
DESIRED = "edgeclust/shed/config/desired"


@pytest.fixture
def start(site, broker, out):
    def start(*settings, node="shed"):
        daemon = site.daemon(broker, *settings, node=node)
        name = "status" if node == "shed" else f"edgeclust/{node}/status"
        wait_for(node, lambda: out.json(name).get("state") == "online")
        return daemon

    return start


@pytest.fixture
def command(broker, capsys):
    def command(*words, node="shed", status=0, timeout=30):
        result = main([*map(str, words), "--broker", broker.url, "--node", node, "--timeout", str(timeout)])
        printed = "".join(capsys.readouterr())
        assert result == status, printed
        return printed

    return command


@pytest.fixture
def write(tmp_path):
    def write(text, name="overlay.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def sensitivity(out):
    return out.json("config/reported").get("settings", {}).get("detect", {}).get("sensitivity")


def test_a_push_to_many_shows_each_answer(start, command, write):
    start(ENABLED)
    start(ENABLED, "broker.topics=farm/#", node="barn")
    start(node="loft")
    printed = command("push", write('broker.topics = ["site/#"]'), node="*", status=1)
    lines = {line.split()[0]: line for line in printed.splitlines() if line.strip()}
    assert "applied" in lines["shed"]
    assert "can only narrow" in lines["barn"]
    assert "remote control is off" in lines["loft"]
    assert tomllib.loads(command("ask", "settings")) == {"broker": {"topics": ["site/#"]}}
    assert "did you mean 'barn'" in command("ask", "list", node="bran", status=2)


def test_an_overlay_waits_for_a_node_that_is_away_and_can_be_cleared(start, command, write, out):
    start(ENABLED).stop()
    out.wait_state("offline")
    assert "waiting" in command("push", write("detect.sensitivity = 2"), status=1)
    assert "waiting" in command("push", write("detect.sensitivity = 3"), status=1)
    assert "offline" in command("ask", "list", status=1)
    start(ENABLED)
    wait_for("the later overlay", lambda: sensitivity(out) == 3)
    command("push", "--clear")
    wait_for("the file's value", lambda: sensitivity(out) == 1)


def test_versions_go_on_after_a_huge_one_and_after_the_broker_forgot_them(start, command, write, broker, out):
    start(ENABLED)
    broker.send([(DESIRED, json.dumps({"version": MAX_VERSION - 5, "settings": {}}).encode())], retain=True)
    wait_for("the huge version", lambda: out.json("config/reported")["version"])
    assert "1 of epoch 1" in command("push", "--clear", "--reset-version")
    broker.send([(DESIRED, b""), ("edgeclust/shed/config/reported", b"")], retain=True)
    assert "2 of epoch 1" in command("push", write("detect.sensitivity = 2"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("detect.sensitivty = 2", "did you mean 'detect.sensitivity'"),
        ("limits.memory_mb = 900", "can only be set locally"),
        ("[detect", "not valid TOML"),
        ("ingest.missing = [nan]", "nan"),
    ],
)
def test_a_bad_overlay_is_not_sent(command, write, out, text, complaint):
    assert complaint in command("push", write(text), status=2)
    assert not out.messages


def test_every_request(start, command, broker, out):
    start(ENABLED)
    broker.send(freezers(3, range(LEARNED)) + thaw(0))
    out.wait_readings(3 * LEARNED + 10)
    (opened,) = wait_for("an incident", out.opened)

    assert all(f"site/freezer-{number}" in command("ask", "list") for number in (0, 2))
    described = command("ask", "describe", "site/freezer-0")
    assert opened["id"] in described
    assert "temperature" in described
    assert "did you mean 'site/freezer-1'" in command("ask", "describe", "freezer-1", status=1)

    out.latest.pop("summary/site/freezer-1", None)
    assert "3 devices" in command("ask", "summaries")
    wait_for("a summary", lambda: out.latest.get("summary/site/freezer-1"))

    command("ask", "accept", "--incident", opened["id"])
    wait_for("its close", lambda: any(event.get("reason") == "accepted" for event in out.events))

    assert "1 h 30 min" in command("ask", "mute", "site/freezer-1", "1h30m")
    broker.send(thaw(1) + thaw(2))
    wait_for("the unmuted one's incident", lambda: len(out.opened()) > 1)
    assert [event["device"] for event in out.opened()] == ["site/freezer-0", "site/freezer-2"]
    command("ask", "unmute", "site/freezer-1")
    wait_for("the incident that was held back", lambda: len(out.opened()) == 3)

    assert "--yes" in command("ask", "forget", "*", status=2)
    command("ask", "relearn", "site/freezer-0")
    command("ask", "forget", "site/*-1", "--yes")
    wait_for("its summary to go", lambda: out.latest["summary/site/freezer-1"] == b"")
    devices = json.loads(command("ask", "list", "--json"))["data"]["devices"]
    assert {each["device"]: each["warm_up"] for each in devices} == {"site/freezer-0": 0, "site/freezer-2": 1}


def test_a_mode_that_lacks_a_feature_is_described(start, command, broker, out):
    start(ENABLED)
    idle, running = b'{"power": 1.%d}', b'{"power": 90.%d, "flow": 5}'
    broker.send([("pump", (running if step % 40 < 15 else idle) % (step % 7)) for step in range(400)])
    out.wait_readings(400)
    assert "5 ± " in command("ask", "describe", "pump")


def test_a_long_list_comes_whole(start, command, broker, out):
    start(ENABLED)
    broker.send(freezers(600, range(1)))
    out.wait_readings(600)
    assert len(json.loads(command("ask", "list", "--json"))["data"]["devices"]) == 600


def test_a_retained_request_and_one_on_the_sensors_broker_are_ignored(site, start, command, broker, out):
    sensors = site.broker()
    start(ENABLED, f"broker.url={sensors.url}", f"upstream.url={broker.url}")
    sensors.send(freezers(1, range(1)))
    out.wait_readings(1)
    forget = ("edgeclust/shed/request/forget", b'{"device": "*"}')
    broker.send([forget], retain=True)
    sensors.send([forget, (DESIRED, b'{"version": 1, "settings": {}}'), *freezers(1, range(1, 2))])
    out.wait_readings(2)
    (device,) = json.loads(command("ask", "list", "--json"))["data"]["devices"]
    assert device["readings"] == 2
    assert out.json("config/reported")["version"] == 0


def test_with_a_key_only_its_holder_is_obeyed_and_only_once(start, command, write, broker, out):
    key, other = write("k" * 32 + "\n", "key"), write("x" * 32, "other")
    start(ENABLED, f"remote.key_file={key}")
    overlay = write("detect.sensitivity = 2")
    assert "--key" in command("push", overlay, status=1)
    assert "applied" not in command("push", overlay, "--key", other, status=1, timeout=1)
    wait_for("the refusal", lambda: "signature is wrong" in out.json("config/reported").get("error", ""))
    assert sensitivity(out) == 1
    command("push", overlay, "--key", key)

    broker.send(freezers(1, range(1)))
    out.wait_readings(1)
    command("ask", "forget", "site/freezer-0", "--key", key)
    wait_for("the answer", lambda: out.json("response/forget").get("status") == "ok")
    broker.send(freezers(1, range(1)))
    out.wait_readings(2)
    broker.send([("edgeclust/shed/request/forget", out.latest["request/forget"])])
    wait_for("the refusal", lambda: "replayed" in out.json("response/forget").get("error", ""))
    assert "site/freezer-0" in command("ask", "list", "--key", key)
    assert not any(b"k" * 32 in message.payload for message in out.messages)
