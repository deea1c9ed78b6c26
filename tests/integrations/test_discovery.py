"""Home Assistant discovery through the real daemon."""

import json

from edgeclust.cli.main import main
from tests.rig import LEARNED, NODE, freezers, thaw, wait_for

ON = "home_assistant.enabled=true"


def announced(heard):
    """The configs in force, by the name of their device."""
    configs = [
        json.loads(sent) for name, sent in list(heard.latest.items()) if name.endswith("/config") and sent
    ]
    return {config["device"]["name"]: config for config in configs}


def read(heard, config, entity):
    return heard.json(config["components"][entity]["state_topic"].removeprefix(f"edgeclust/{NODE}/"))


def test_devices_are_announced_kept_up_to_date_and_taken_back(site, broker):
    heard = site.listener(broker, ["edgeclust/#", "homeassistant/device/#"])
    daemon = site.daemon(broker, ON, "remote.enabled=true")
    heard.wait_state("online")
    broker.send(freezers(2, range(LEARNED)) + thaw(1))
    wait_for("the node and two devices", lambda: len(announced(heard)) == 3)
    warm = announced(heard)["site/freezer-1"]
    problem = wait_for("the problem", lambda: read(heard, warm, "problem").get("problem"))
    assert "temperature is" in problem["explanation"]
    wait_for("the event", lambda: any(b'"event_type":"anomaly"' in sent.payload for sent in heard.messages))

    heard.latest.clear()
    broker.send([("homeassistant/status", b"online")])
    wait_for("all again after the birth", lambda: len(announced(heard)) == 3 and read(heard, warm, "problem"))

    assert main(["ask", "forget", "site/freezer-1", "--broker", broker.url, "--node", NODE]) == 0
    wait_for("the removal", lambda: not read(heard, warm, "problem") and len(announced(heard)) == 2)
    assert heard.json("status")["devices"] <= 2  # its own announcements are not taken for sensors

    daemon.stop()
    site.daemon(broker)
    wait_for("all to go once it is switched off", lambda: not announced(heard))
