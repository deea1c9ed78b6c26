import json
from pathlib import Path

import msgspec
import pytest
from jsonschema import Draft202012Validator, ValidationError

from edgeclust.cli.main import main
from edgeclust.runtime.mqtt.filters import covers
from edgeclust.wire.schemas import MESSAGES, schema
from tests.rig import LEARNED, NODE, freezers, thaw, wait_for

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"
SHIPPED = {path.stem: json.loads(path.read_text()) for path in FOLDER.glob("*.json")}


def test_the_shipped_schemas_are_those_of_the_records():
    generated = json.loads(json.dumps({name: schema(name) for name in MESSAGES}))
    assert generated == SHIPPED, "run: python -m tools.write_schemas"
    for one in SHIPPED.values():
        Draft202012Validator.check_schema(one)


def test_a_wrong_message_fails():
    with pytest.raises(ValidationError):
        Draft202012Validator(SHIPPED["status"]).validate({"state": "asleep"})


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
def test_all_that_a_real_node_says_and_takes_fits_a_schema(site, broker, out, encoding):
    daemon = site.daemon(
        broker,
        "remote.enabled=true",
        "home_assistant.enabled=true",
        "publish.summary_interval=0.1",
        f"publish.summary_format={encoding}",
    )
    out.wait_state("online")
    # A feature that only one mode has is unknown in the other.
    gappy = [("gappy", b'{"a": 1}' if step % 40 < 20 else b'{"a": 90, "b": 5}') for step in range(400)]
    broker.send(freezers(2, range(LEARNED)) + thaw(1) + gappy)
    wait_for("an incident and summaries", lambda: out.opened() and "summary/gappy" in out.latest)
    for version, sensitivity in enumerate([1.5, -1], 1):
        desired = {"version": version, "settings": {"detect": {"sensitivity": sensitivity}}}
        broker.send([(f"edgeclust/{NODE}/config/desired", json.dumps(desired).encode())], retain=True)
    wait_for("the refusal", lambda: out.json("config/reported").get("status") == "rejected")
    for request in (
        "list",
        "describe gappy",
        "describe site/freezer-1",
        "describe x",
        "forget site/freezer-1",
    ):
        main(["ask", *request.split(), "--broker", broker.url, "--node", NODE])
    daemon.stop()
    out.wait_state("offline")

    used = set()
    for message in filter(lambda message: message.payload, out.messages):
        [name] = [name for name, one in SHIPPED.items() if covers(one["title"], message.topic)]
        packed = (name, encoding) == ("summary", "msgpack")
        body = (msgspec.msgpack if packed else msgspec.json).decode(message.payload)
        Draft202012Validator(SHIPPED[name]).validate(body)
        used.add(name)
    assert used == SHIPPED.keys()
