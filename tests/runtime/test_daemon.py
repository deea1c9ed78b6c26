"""The daemon as a process, against Mosquitto."""

import json
import signal
from pathlib import Path

import msgspec
import pytest

from edgeclust.runtime.local import node_detail, node_view
from edgeclust.runtime.mqtt.broker import HOST, free_port
from tests.rig import LEARNED, NODE, PATIENCE, freezer, freezers, patched, recovery, thaw, wait_for

PROTOCOLS = pytest.mark.parametrize("protocol", ["5", "3.1.1"])
SUMMARY = "summary/site/freezer-0"


def section(name, **values):
    return [f"{name}.{key}={json.dumps(str(value))}" for key, value in values.items()]


def settled_status(broker, out):
    """The status, once all that was sent before is read."""
    before = out.json("status")["skipped"].get("empty", 0)
    broker.send([("site/marker", b"")])
    wait_for("the marker", lambda: out.json("status")["skipped"].get("empty", 0) > before)
    return out.json("status")


@PROTOCOLS
def test_it_learns_summarises_reports_and_stops_cleanly(site, broker, out, protocol):
    daemon = site.trained(broker, out, 3, *section("broker", protocol=protocol))
    summary = wait_for("a summary", lambda: out.latest.get(SUMMARY))
    assert len(summary) < 500
    assert set(msgspec.msgpack.decode(summary)["features"]) == {"temperature", "power", "coil", "fan"}

    broker.send([("site/freezer-1", b"\xff{"), *thaw(1)])
    out.wait_opened(1)
    broker.send(recovery(1))
    closed = out.wait_closed()
    assert (closed["id"], closed["reason"]) == (out.opened()[0]["id"], "recovered")
    status = settled_status(broker, out)
    assert (status["devices"], sum(status["skipped"].values()), status["problems"]) == (3, 2, [])

    loaded = Path(f"/proc/{daemon.pid}/maps").read_text()
    assert daemon.stop() == 0 and "numpy" not in loaded
    out.wait_state("offline")
    assert "WARNING" not in daemon.log() and "ERROR" not in daemon.log()


def test_it_loads_nothing_that_only_the_command_line_needs(site, broker, out, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    daemon = site.trained(broker, out, 1, "remote.enabled=true", "home_assistant.enabled=true")
    broker.send(thaw(0))
    out.wait_opened(0)
    daemon.stop()
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in daemon.log().splitlines()}
    assert "paho" in loaded and not loaded & {"numpy", "rich", "plotly", "matplotlib"}


@PROTOCOLS
def test_the_will_tells_of_a_crash(site, broker, out, protocol):
    daemon = site.daemon(broker, *section("broker", protocol=protocol))
    out.wait_state("online")
    daemon.crash()
    out.wait_state("offline")
    site.listener(broker).wait_state("offline")


@pytest.mark.parametrize(("sensors", "upstream"), [("tls_url", "wss_url"), ("ws_url", "tls_url")])
def test_logins_certificates_and_websockets_serve_either_link(site, sensors, upstream):
    options = {"anonymous": True, "tls": True, "client_certificates": True, "websockets": True}
    near, far = (site.broker(users={"box": word}, **options) for word in ("sesame", "swordfish"))
    out, made, settings = site.listener(far), site.certificates(), []
    for name, broker, url in ("broker", near, sensors), ("upstream", far, upstream):
        login = {"username": "box", "password_file": broker.folder / "box.password"}
        files = {
            "ca_file": made / "ca.crt",
            "cert_file": made / "client.crt",
            "key_file": made / "client.key",
        }
        settings += section(name, url=getattr(broker, url), **login, **({} if url == "ws_url" else files))
    daemon = site.trained(near, out, 1, *settings, "remote.enabled=true", url=getattr(near, sensors))
    near.send(thaw(0))
    out.wait_opened(0)
    assert daemon.stop() == 0
    said = daemon.log() + repr(out.latest)
    assert "sesame" not in said and "swordfish" not in said and "WARNING" not in said


def test_refusals_are_said_plainly_and_once(site):
    near, far = site.broker(users={"box": "sesame"}), site.broker(tls=True)
    daemon = site.daemon(near, *section("upstream", url=far.tls_url))
    daemon.wait_log(f"Cannot connect to the broker at {near.url}: it refused the login")
    daemon.wait_log(f"upstream broker at {far.tls_url}: its certificate is not trusted")
    links = node_view(site.settings()).links
    assert [(link.connected, bool(link.problem)) for link in links] == [(False, True)] * 2
    assert daemon.stop() == 0
    assert daemon.log().count("refused the login") == 1 and "Traceback" not in daemon.log()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("limits.memroy_mb=80", "memory_mb"),
        ('broker.topics=["site/*"]', "did you mean 'site/#'"),
        (f'upstream={{url="mqtt://{HOST}:{free_port()}", username="a", password_file="/absent"}}', "/absent"),
        ("limits.memory_mb=20", "limits.memory_mb: 20 is too low to start; it takes"),
    ],
    ids=["name", "filter", "file", "ceiling"],
)
def test_bad_settings_are_refused_before_anything_is_made(site, broker, setting, words):
    daemon = site.daemon(broker, setting)
    assert daemon.wait(PATIENCE) == 2
    assert words in daemon.log() and "Traceback" not in daemon.log() and not site.state_dir().exists()


def test_a_burst_does_not_wait_for_a_trickle_to_gather(site, broker, out):
    endless_once_asked = """
        import signal
        from edgeclust.runtime.intake import Intake
        signal.signal(signal.SIGUSR1, lambda *_: setattr(Intake, "_next_gather", lambda _: 3600))
    """
    daemon = site.trained(broker, out, 2, command=patched(endless_once_asked))
    daemon.send_signal(signal.SIGUSR1)
    broker.send(thaw(0) + freezers(2, range(LEARNED))[1::2])
    out.wait_opened(0)
    broker.send(thaw(1) + freezers(1, range(LEARNED)))
    out.wait_opened(0, 1)


def test_two_boxes_with_one_name_are_told_so(site, broker):
    first = site.daemon(broker)
    site.daemon(broker, f"broker.client_id=edgeclust-{NODE}", node="twin")
    first.wait_log(f"does another client have our id, edgeclust-{NODE}?")


def test_either_broker_may_be_down_at_start_and_go_again(site):
    near, far = site.broker(), site.broker(persistent=True)
    near.stop()
    far.stop()
    daemon = site.daemon(near, *section("upstream", url=far.url))
    daemon.wait_log(f"upstream broker at {far.url}: nothing listens")
    far.start()
    out = site.listener(far)
    out.wait_problem(f"cannot connect to the broker at {near.url}")
    near.start()
    daemon.wait_log("Connected to the broker")
    far.stop()
    near.send(freezers(2, range(LEARNED)) + thaw(1))
    daemon.wait_log("anomaly open")
    near.stop()

    daemon.send_signal(signal.SIGSTOP)  # so that the listener is there first
    far.start()
    out = site.listener(far)
    daemon.send_signal(signal.SIGCONT)
    out.wait_opened(1)
    wait_for("a summary", lambda: out.latest.get(SUMMARY))


def test_a_broker_that_lost_its_memory_gets_subscriptions_and_summaries_again(site, broker, out):
    site.trained(broker, out, 1)
    wait_for("a summary", lambda: out.latest.get(SUMMARY))
    broker.stop()
    broker.start()
    out = site.listener(broker)
    wait_for("the summary again", lambda: out.latest.get(SUMMARY))
    out.wait_healthy()
    broker.send(thaw(0))
    out.wait_opened(0)


@PROTOCOLS
def test_each_wanted_message_is_read_once_and_no_retained_one(site, broker, out, protocol):
    broker.send([freezer(9, 0)], retain=True)
    flags = ["--topic", "site/#", "--topic", "+/freezer-0", "--topic", "site/+"]
    site.daemon(broker, *section("broker", protocol=protocol), flags=flags)
    out.wait_state("online")
    broker.send([freezer(0, 0), ("yard/freezer-0", b'{"a": 1}'), ("yard/other", b'{"a": 1}')])
    broker.send([freezer(0, 1)], retain=True)
    status = settled_status(broker, out)
    assert (status["readings"], status["devices"]) == (3, 2)


@PROTOCOLS
def test_a_filter_that_was_taken_out_is_given_up_even_after_a_crash(site, broker, out, protocol):
    daemon = site.daemon(broker, *section("broker", protocol=protocol), flags=["--topic", "yard/#"])
    out.wait_state("online")
    daemon.crash()
    out.wait_state("offline")
    site.daemon(broker, *section("broker", protocol=protocol), flags=["--topic", "site/#"])
    out.wait_state("online")
    broker.send([("yard/pump", b'{"a": 1}'), freezer(0, 0)])
    assert settled_status(broker, out)["readings"] == 1


def test_a_reload_applies_good_settings_and_survives_bad_ones(site, broker, out):
    config = site.folder / "edgeclust.toml"
    config.write_text('[broker]\ntopics = ["yard/#"]')
    daemon = site.daemon(broker, flags=["--config", config])
    out.wait_state("online")
    config.write_text("[broker")
    daemon.send_signal(signal.SIGHUP)
    daemon.wait_log("Kept the old settings")
    config.write_text('[broker]\ntopics = ["site/#"]')
    daemon.send_signal(signal.SIGHUP)
    wait_for("the new filter", lambda: broker.send([freezer(0, 0)]) or out.json("status")["readings"])
    broker.send([("yard/pump", b'{"a": 1}')])
    assert settled_status(broker, out)["devices"] == 1


def test_the_box_shows_the_same_whether_or_not_the_daemon_runs(site, broker, out):
    daemon = site.trained(broker, out, 25)
    broker.send(thaw(3))
    out.wait_opened(3)
    settled_status(broker, out)
    live = node_detail(site.settings())
    daemon.stop()
    stored = node_detail(site.settings())
    assert (live.view.status.state, stored.view.status.state) == ("online", "offline")
    for detail in live, stored:
        assert len(detail.devices) == 25
        assert [one.opened.device for one in detail.incidents] == ["site/freezer-3"]
    assert [one.modes for one in live.devices] == [one.modes for one in stored.devices]
