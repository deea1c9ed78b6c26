"""A state moves to another box. tools/test-arm names an emulated ARM Python as $OTHER_PYTHON."""

import os
import sys

from edgeclust.runtime.local import node_detail
from edgeclust.settings.load import build
from tests.rig import freezers, thaw, wait_for

OTHER = [os.environ.get("OTHER_PYTHON", sys.executable), "-m", "edgeclust"]
ROOMY = "limits.memory_mb=512"  # an emulator's own memory counts as the daemon's


def test_another_box_goes_on_with_every_model_and_incident(site, broker):
    settings = build({"state": {"dir": str(site.state_dir())}})
    out = site.listener(broker)
    first = site.daemon(broker, ROOMY)
    out.wait_state("online")
    broker.send(freezers(3, range(400)) + thaw(0))
    out.wait_readings(1210)
    (opened,) = wait_for("an incident", out.opened)
    assert first.stop() == 0
    out.wait_state("offline")
    written = node_detail(settings)

    second = site.daemon(broker, ROOMY, command=OTHER)
    out.wait_state("online")
    assert out.json("status")["devices"] == 3
    read = node_detail(settings)
    assert [(each.state.readings, each.modes, each.pictures) for each in read.devices] == [
        (each.state.readings, each.modes, each.pictures) for each in written.devices
    ]
    assert [each.opened for each in read.incidents] == [each.opened for each in written.incidents]

    broker.send(thaw(1) + freezers(3, range(410, 600)))
    wait_for("the new incident", lambda: any(event["device"] == "site/freezer-1" for event in out.opened()))
    wait_for(
        "the old one's end", lambda: (opened["id"], "closed") in [(e["id"], e["state"]) for e in out.events]
    )
    assert second.stop() == 0
    assert "WARNING" not in second.log()
