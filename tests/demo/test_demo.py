import os
import signal
import subprocess
from random import Random

import psutil
import pytest

from edgeclust.demo.devices import DEVICES
from edgeclust.demo.story import FAULTS, LAST_STEP, READINGS_PER_SECOND
from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Reading
from edgeclust.settings.schema import Settings
from tests.rig import COMMAND, PATIENCE


@pytest.mark.parametrize("name", DEVICES)
def test_each_fault_is_one_incident_that_recovers_and_there_is_no_other(name):
    engine, step, events = Engine(Settings(), 2**24), 0, []
    broken = next((fault.steps for fault in FAULTS if fault.device == name), range(0))
    device = DEVICES[name](Random(name), lambda: step in broken)
    for step in range(10 * LAST_STEP):
        values = next(device)
        reading = Reading(
            name, 1.8e9 + step / READINGS_PER_SECOND, tuple(values), [*map(float, values.values())]
        )
        events += [(step, event) for event in engine.handle_readings([reading]) if event.state != "notice"]
    expected = [("open", None), ("closed", "recovered")] if broken else []
    assert [(event.state, event.reason) for _, event in events] == expected
    assert all(step in broken for step, event in events if event.state == "open")


def start(tmp_path, *flags, **variables):
    environment = os.environ | {"TMPDIR": str(tmp_path), "HOME": str(tmp_path)} | variables
    return psutil.Popen([*COMMAND, "demo", *flags], stdout=subprocess.PIPE, text=True, env=environment)


def test_it_learns_and_catches_a_fault_and_a_signal_leaves_nothing_behind(tmp_path):
    with start(tmp_path, "--seconds", str(PATIENCE)) as demo:
        assert "cellar/pump" in next(line for line in demo.stdout if "INCIDENT" in line)
        children = demo.children(recursive=True)
        demo.send_signal(signal.SIGTERM)
        demo.stdout.read()
        assert demo.wait(PATIENCE) == 0
    assert len(children) == 2
    assert not any(child.is_running() for child in children)
    assert not list(tmp_path.iterdir())


def test_without_mosquitto_it_uses_the_embedded_broker_and_ends_by_itself(tmp_path):
    pytest.importorskip("iotcore")
    with start(tmp_path, "--seconds", "1.5", MOSQUITTO="no-such-broker") as demo:
        assert "kitchen/freezer" in demo.stdout.read()
        assert demo.wait(PATIENCE) == 0
    assert not list(tmp_path.iterdir())
