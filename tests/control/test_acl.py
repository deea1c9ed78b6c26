"""config/mosquitto.acl, on a real Mosquitto."""

from pathlib import Path

import pytest

from edgeclust.cli.main import main
from edgeclust.records.messages import Publication
from edgeclust.runtime.mqtt.visitor import DeniedError, Visitor
from tests.rig import LEARNED, freezers, thaw, wait_for

ACL = (Path(__file__).parents[2] / "config/mosquitto.acl").read_text()
USERS = {name: f"{name}-word" for name in ("shed", "barn", "operator", "viewer", "sensors")}


@pytest.fixture
def broker(site):
    return site.broker(users=USERS, acl=ACL)


def login(broker, user):
    return [f"broker.username={user}", f"broker.password_file={broker.link(user).password_file}"]


def may_publish(visitor, topic):
    try:
        visitor.publish(Publication(topic, b"{}"))
    except DeniedError:
        return False
    return True


def test_each_login_can_do_its_job(site, broker):
    viewer = site.listener(broker, ["edgeclust/+/+", "edgeclust/+/+/+", "edgeclust/+/summary/#"], "viewer")
    daemon = site.daemon(broker, *login(broker, "shed"), "remote.enabled=true", "home_assistant.enabled=true")
    viewer.wait_state("online")
    with Visitor(broker.link("sensors")) as sensors:
        sensors.publish(*(Publication(*message) for message in freezers(1, range(LEARNED)) + thaw(0)))
    wait_for("an incident", viewer.opened)

    def run(user, *words):
        return main([*words, "--broker", broker.url, *(f"--set={each}" for each in login(broker, user))])

    assert run("operator", "push", "--clear", "--node", "shed") == 0
    assert run("operator", "ask", "summaries", "--node", "shed") == 0
    assert run("shed", "check", "--brokers", "--node", "shed", "--set", "broker.protocol=3.1.1") == 0
    wait_for("a summary", lambda: "summary/site/freezer-0" in viewer.latest)
    assert "ACL" not in daemon.log()
    assert not [name for name in viewer.latest if name.startswith(("config", "request", "response"))]


@pytest.mark.parametrize(
    ("topic", "writers"),
    [
        ("edgeclust/shed/config/desired", ["operator"]),
        ("edgeclust/shed/request/forget", ["operator"]),
        ("edgeclust/shed/config/reported", ["shed"]),
        ("edgeclust/shed/event", ["shed"]),
        ("edgeclust/barn/status", ["barn"]),
        ("edgeclust/viewer/event", []),
        ("edgeclust/sensors/event", []),
        ("edgeclust/operator/event", []),
        ("site/freezer", ["sensors"]),
    ],
)
def test_nobody_else_may_write(broker, topic, writers):
    for user in USERS:
        with Visitor(broker.link(user)) as visitor:
            assert may_publish(visitor, topic) == (user in writers), user
