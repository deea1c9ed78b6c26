import json
import subprocess

import pytest

from edgeclust.cli.main import main
from tests.rig import COMMAND, freezers, thaw, wait_for


@pytest.fixture
def status(site, capsys):
    def run(*flags):
        code = main(["status", "--state-dir", str(site.state_dir()), *flags])
        return code, "".join(capsys.readouterr())

    return run


def test_a_node_is_shown_while_healthy_cut_off_and_stopped(site, broker, status):
    listener = site.listener(broker)
    daemon = site.daemon(broker)
    listener.wait_state("online")
    odd_ones = [("camera", b"hello"), ("new/[red]", rb'{"a\u001b[2J": 1}')]
    broker.send(freezers(2, range(400)) + thaw(1) + odd_ones)
    listener.wait_readings(811)
    wait_for("the incident", listener.opened)

    code, shown = status()
    assert code == 0 and "\x1b" not in shown
    for text in ("shed: healthy", "of 128 MiB", "new/[red]", "learning", "Skipped", "temperature is"):
        assert text in shown
    assert shown.index("freezer-1", shown.index("Last reading")) < shown.index("freezer-0")

    broker.stop()
    wait_for("both links down", lambda: status()[1].count("down for") == 2)
    code, shown = status("--json")
    view = json.loads(shown)
    assert (code, view["status"]["open_incidents"], len(view["devices"])) == (1, 1, 3)

    daemon.stop()
    code, shown = status()
    assert code == 1 and "not running" in shown and "temperature is" in shown


def test_looking_writes_nothing_and_sends_nothing(site, broker, status):
    listener = site.listener(broker)
    daemon = site.daemon(broker, "publish.status_interval=3600")
    listener.wait_state("online")

    def traces():
        files = {path: path.stat().st_mtime_ns for path in site.state_dir().iterdir()}
        return files, len(listener.messages)

    def looks_without_a_trace():
        before = traces()
        return all(status()[1] for _ in range(3)) and traces() == before

    wait_for("the start to be over", looks_without_a_trace)
    daemon.stop()
    listener.wait_state("offline")
    assert looks_without_a_trace()


def test_a_watch_waits_for_the_daemon(site, broker):
    command = [*COMMAND, "status", "--watch", "--json", "--state-dir", site.state_dir()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
        try:
            assert "state directory" in watch.stderr.readline()
            site.daemon(broker)
            assert any(json.loads(line)["status"]["state"] == "online" for line in watch.stdout)
        finally:
            watch.kill()


def test_a_folder_that_no_daemon_has_used_is_explained(site, status):
    site.state_dir().mkdir()
    code, shown = status()
    assert code == 1 and "--state-dir" in shown
