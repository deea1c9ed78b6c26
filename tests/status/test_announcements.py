from edgeclust.cli import probe
from edgeclust.cli.main import main
from edgeclust.settings.schema import Settings
from edgeclust.wire.home_assistant import HomeAssistant


def test_check_does_not_take_our_own_announcement_for_a_sensor(broker, capsys, monkeypatch):
    monkeypatch.setattr(probe, "LISTEN_SECONDS", 0.3)
    ours = HomeAssistant("shed", Settings().home_assistant).announce_node()
    broker.send([(one.topic, one.payload) for one in ours], retain=True)
    assert main(["check", "--brokers", "--broker", broker.url]) == 0
    assert "heard nothing" in capsys.readouterr().out
