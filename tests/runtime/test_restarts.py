"""Nothing is lost or opened twice, wherever the daemon or its connection is cut off."""

import sqlite3
from contextlib import closing

import pytest

from edgeclust.runtime.state.store import FILE_NAME
from tests.rig import LEARNED, PATIENCE, freezers, recovery, thaw, wait_for
from tests.runtime.proxy import Proxy

PROTOCOLS = pytest.mark.parametrize("protocol", ['broker.protocol="5"', 'broker.protocol="3.1.1"'])


@pytest.fixture
def proxy(site, broker):
    return site.enter_context(Proxy(broker))


@PROTOCOLS
@pytest.mark.parametrize("end", ["stop", "crash"])
def test_a_restart_has_no_warm_up_no_second_opening_and_no_gap(site, broker, out, end, protocol):
    daemon = site.trained(broker, out, 2, protocol)
    broker.send(thaw(0))
    out.wait_opened(0)
    getattr(daemon, end)()
    broker.send(thaw(0, LEARNED + 40) + thaw(1) + recovery(0))
    site.daemon(broker, protocol)
    closed = out.wait_closed()
    out.wait_opened(0, 1)
    assert closed["id"] == out.opened()[0]["id"]
    numbers = sorted({event["sequence"] for event in out.events})
    assert numbers == list(range(1, len(numbers) + 1))


def test_an_event_is_on_disk_before_its_message_is_acknowledged(site, broker, proxy):
    far = site.broker()
    out, upstream = site.listener(far), f'upstream.url="{far.url}"'
    daemon = site.trained(broker, out, 1, upstream, url=proxy.url)
    far.stop()
    owed = [4 * len(thaw(0))]

    def kill_at_the_last_acknowledgement(data):
        owed[0] -= len(data)
        if owed[0] <= 0:
            daemon.kill()
        return data

    proxy.up = kill_at_the_last_acknowledgement
    broker.send(thaw(0))
    daemon.wait(PATIENCE)
    broker.stop()
    far.start()
    out = site.listener(far)
    site.daemon(broker, upstream)
    out.wait_opened(0)


@PROTOCOLS
def test_messages_that_come_again_are_not_read_again(site, broker, proxy, protocol):
    far = site.broker()
    out = site.listener(far)
    site.trained(broker, out, 1, protocol, f'upstream.url="{far.url}"', url=proxy.url)
    proxy.up = lambda data: b""
    broker.send(thaw(0))
    out.wait_readings(LEARNED + 10)
    proxy.freeze()
    proxy.up = lambda data: data
    proxy.cut()
    broker.send([("site/marker", b"")])
    wait_for("the marker", lambda: out.json("status")["skipped"])
    assert out.json("status")["readings"] == LEARNED + 10


def test_a_whole_incident_that_comes_again_after_a_crash_is_not_opened_again(site, broker, proxy):
    far = site.broker()
    out, upstream = site.listener(far), f'upstream.url="{far.url}"'
    daemon = site.trained(broker, out, 2, upstream, url=proxy.url)
    proxy.up = lambda data: b""
    broker.send(thaw(0) + recovery(0))
    out.wait_closed()
    daemon.crash()
    site.daemon(broker, upstream)
    broker.send(thaw(1))
    out.wait_opened(0, 1)


def test_an_event_leaves_the_outbox_only_once_upstream_has_accepted_it(site, broker):
    far = site.broker()
    out, proxy = site.listener(far), site.enter_context(Proxy(far))
    daemon = site.trained(broker, out, 1, f'upstream.url="{proxy.url}"')
    proxy.freeze()
    broker.send(thaw(0))
    daemon.wait_log("anomaly open")
    assert daemon.stop() == 0 and not out.opened()
    site.daemon(broker, f'upstream.url="{far.url}"')
    out.wait_opened(0)


def test_half_open_connections_are_noticed_and_cost_nothing(site, broker, out, proxy):
    daemon = site.trained(broker, out, 1, "broker.keepalive=1", url=proxy.url)
    proxy.freeze()
    broker.send(thaw(0))
    daemon.wait_log(f"Lost the broker at {proxy.url}: it stopped answering")
    daemon.wait_log(f"Lost the upstream broker at {proxy.url}: it stopped answering")
    out.wait_opened(0)
    out.wait_healthy()


def test_changed_settings_keep_what_was_learned(site, broker, out):
    site.trained(broker, out, 1).stop()
    changes = [
        "detect.sensitivity=1.1",
        "limits.memory_mb=100",
        'timezone="Asia/Tokyo"',
        "model.algorithm=dgstream",
    ]
    site.daemon(broker, *changes, 'ingest.ignore=["fan"]')
    broker.send(thaw(0))
    out.wait_opened(0)


def test_learning_is_saved_as_it_goes(site, broker, out):
    daemon = site.daemon(broker, "state.save_interval=0.1")
    out.wait_state("online")
    broker.send(freezers(60, range(20)))
    out.wait_readings(1200)
    uptime = out.json("status")["uptime"]
    wait_for("a while", lambda: out.json("status")["uptime"] > uptime + 1)
    daemon.crash()
    out.wait_state("offline")
    site.daemon(broker).wait_log("knows 60 devices")


def test_a_second_daemon_on_the_directory_is_refused(site, broker, out):
    site.trained(broker, out, 1)
    second = site.daemon(broker)
    assert second.wait(PATIENCE) == 1 and "another edgeclust is using the state directory" in second.log()
    broker.send(thaw(0))
    out.wait_opened(0)


def test_a_newer_format_is_refused_untouched(site, broker):
    site.state_dir().mkdir()
    path = site.state_dir() / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE later (x); PRAGMA user_version = 2")
    before = path.read_bytes()
    daemon = site.daemon(broker)
    assert daemon.wait(PATIENCE) == 1 and "from a newer edgeclust" in daemon.log()
    assert list(site.state_dir().iterdir()) == [path] and path.read_bytes() == before


@pytest.mark.parametrize(("place", "survivors"), [(b"SQLite format", 0), (b"site/freezer-1", 2)])
def test_a_damaged_store_is_set_aside_and_reported(site, broker, out, place, survivors):
    site.trained(broker, out, 3).stop()
    path = site.state_dir() / FILE_NAME
    damaged = path.read_bytes().replace(place, place.upper())
    path.write_bytes(damaged)
    out.wait_state("offline")
    daemon = site.daemon(broker)
    out.wait_problem("set aside as")
    (aside,) = site.state_dir().glob("damaged-*.db")
    assert aside.read_bytes() == damaged and aside.name in daemon.log()
    daemon.crash()
    site.daemon(broker).wait_log(f"knows {survivors} devices")
