"""`check --brokers` names what is wrong."""

import pytest

from edgeclust.cli import probe
from edgeclust.cli.main import main
from edgeclust.runtime.mqtt.broker import HOST, free_port

ACL = "user shed\ntopic readwrite edgeclust/shed/#\ntopic read site/#\n"


@pytest.fixture
def check(site, capsys, monkeypatch):
    monkeypatch.setattr(probe, "LISTEN_SECONDS", 0.3)
    broker = site.broker(users={"shed": "right", "barn": "wrong"}, acl=ACL, tls=True)
    right = {
        "node": "shed",
        "broker.url": broker.tls_url,
        "broker.ca_file": f"{broker.certificates}/ca.crt",
        "broker.username": "shed",
        "broker.password_file": f"{broker.folder}/shed.password",
    }

    def check(changes):
        changed = {key: value.format(broker=broker, closed=free_port()) for key, value in changes.items()}
        status = main(["check", "--brokers", *(f"--set={k}={v}" for k, v in (right | changed).items())])
        return status, capsys.readouterr().out.splitlines()

    return check


def test_right_settings_pass_and_silence_is_only_unsure(check):
    status, lines = check({})
    assert status == 0
    assert [line.split()[0] for line in lines] == ["ok", "unsure", "ok", "ok"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"broker.url": f"mqtts://{HOST}:{{closed}}"}, "nothing listens"),
        ({"broker.url": f"mqtts://{HOST}:{{broker.port}}"}, "TLS port"),
        ({"broker.ca_file": ""}, "certificate is not trusted"),
        ({"broker.password_file": "{broker.folder}/barn.password"}, "refused the login"),
        ({"broker.password_file": "{broker.folder}/missing"}, "cannot read"),
        ({"node": "barn"}, "check its ACL"),
        ({"remote.enabled": "true", "remote.key_file": "{broker.folder}/shed.password"}, "fewer than 32"),
    ],
)
def test_each_fault_has_its_own_words(check, changes, cause):
    status, lines = check(changes)
    (failure,) = [line for line in lines if line.startswith("failed")]
    assert status == 1
    assert cause in failure
