"""Every kind of link against a real Mosquitto, and what is said when one fails."""

import pytest
from msgspec.structs import replace

from edgeclust.errors import UsageError
from edgeclust.ingest.limits import MAX_PAYLOAD
from edgeclust.records.messages import Publication
from edgeclust.runtime.mqtt.broker import free_port
from edgeclust.runtime.mqtt.visitor import BrokerError, DeniedError, Visitor
from edgeclust.settings.links import LinkSettings
from tests.rig import Site, wait_for


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        acl = "topic readwrite #\nuser ann\ntopic readwrite open/#\n"
        options = {"tls": True, "client_certificates": True, "websockets": True}
        yield site.broker(users={"ann": "sesame"}, anonymous=True, acl=acl, **options)


def secure(broker, url, **changes):
    files = {"ca_file": "ca.crt", "cert_file": "client.crt", "key_file": "client.key"} | changes
    return broker.link(
        url=url, **{key: name and f"{broker.certificates}/{name}" for key, name in files.items()}
    )


def gather(broker, visitor, count):
    got = []
    wait_for(
        f"{count} messages", lambda: broker.nudge() or got.extend(visitor.receive(0)) or len(got) >= count
    )
    return [(message.topic, message.payload) for message in got]


def failure(link):
    with pytest.raises(BrokerError) as caught, Visitor(link):
        pass
    return str(caught.value)


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
@pytest.mark.parametrize("listener", ["url", "tls_url", "ws_url", "wss_url"])
def test_messages_arrive_whole_and_in_order_on_every_link(broker, listener, protocol):
    url = getattr(broker, listener)
    link = secure(broker, url) if listener in ("tls_url", "wss_url") else broker.link(url=url)
    link = replace(link, protocol=protocol)
    sent = [(f"größe/{size}", bytes([size % 251]) * size) for size in [0, 1, 110, 127, 20_000, MAX_PAYLOAD]]
    with Visitor(link, ["größe/#"]) as visitor:
        broker.send([*sent, ("größe/huge", b"x" * 3 * MAX_PAYLOAD), ("größe/after", b"1")])
        *got, huge, after = gather(broker, visitor, len(sent) + 2)
        visitor.publish(Publication("out", b"x" * 100_000))
    assert got == sent
    assert (huge[0], len(huge[1]), after) == ("größe/huge", MAX_PAYLOAD + 1, ("größe/after", b"1"))


def test_overlapping_filters_give_each_wanted_message_once(broker):
    with Visitor(broker.link(), ["a/+/c", "a/b/+", "a/b/c"]) as visitor:
        broker.send([("a/b/c", b"1"), ("a/x/y", b"2"), ("a/b/z", b"3")])
        assert gather(broker, visitor, 2) == [("a/b/c", b"1"), ("a/b/z", b"3")]


def test_a_denied_publish_is_noticed(broker):
    with Visitor(broker.link("ann")) as visitor:
        visitor.publish(Publication("open/door", b"1"), Publication("open/door", b"1", qos=0))
        with pytest.raises(DeniedError, match="publish to closed/door"):
            visitor.publish(Publication("closed/door", b"1"))


def test_failures_are_told_apart(broker, tmp_path):
    (tmp_path / "wrong").write_text("hunter2")
    wrong_password = failure(broker.link("ann", password_file=str(tmp_path / "wrong")))
    assert "refused the login" in wrong_password and "hunter2" not in wrong_password
    assert "nothing listens" in failure(LinkSettings(url=f"mqtt://127.0.0.1:{free_port()}"))
    assert "name its authority in ca_file" in failure(secure(broker, broker.tls_url, ca_file=""))
    assert "host name" in failure(secure(broker, broker.tls_url.replace("127.0.0.1", "localhost")))
    assert "client certificate" in failure(secure(broker, broker.tls_url, cert_file="", key_file=""))
    assert "TLS port" in failure(secure(broker, broker.url.replace("mqtt", "mqtts")))
    assert "mqtts://" in failure(broker.link(url=broker.tls_url.replace("mqtts", "mqtt")))


def test_unusable_files_are_named(broker):
    for changes, words in [
        ({"ca_file": "absent"}, "ca_file.*No such"),
        ({"key_file": "ca.key"}, "not this cert"),
    ]:
        with pytest.raises(UsageError, match=words), Visitor(secure(broker, broker.tls_url, **changes)):
            pass
