import json

import msgpack
import pytest

from edgeclust.cli.main import main
from tests.fleet.freezers import coolers, published

ONLINE = b'{"state": "online", "compiled": true, "messages": 0, "readings": 0, "devices": 20}'


@pytest.fixture
def fleet(capsys):
    def run(url, *flags, status=0):
        assert main(["fleet", "--broker", url, *map(str, flags)]) == status
        out, err = capsys.readouterr()
        return out + err

    return run


def test_more_summaries_than_the_broker_queues_all_arrive(site, fleet):
    broker = site.broker(config=["max_queued_messages 1000"])
    warm = coolers("freezer", 1, degrees=-10)
    messages = published(coolers("freezer", 2999) + warm, msgpack.packb, per_node=20)
    broker.send(messages + [(f"edgeclust/node-{n}/status", ONLINE) for n in range(150)], retain=True)
    answer = json.loads(fleet(broker.url, "--json"))
    assert (len(answer["nodes"]), answer["compared"], answer["skipped"]) == (150, 3000, {})
    assert [(odd["node"], odd["device"]) for odd in answer["odd"]] == [("node-149", warm[0]["device"])]


def test_the_tables_and_the_page_keep_names_as_text(broker, fleet, tmp_path):
    warm = coolers("freezer", 1, degrees=-10)[0] | {"device": "site/freezer \x1b[2J[red]</script>"}
    messages = [
        *published(coolers("freezer", 20), per_node=20),
        ("edgeclust/node-0/summary/x", json.dumps(warm).encode()),
        ("edgeclust/node-0/summary/y", b"junk"),
        ("edgeclust/node-0/status", b'{"state": "offline"}'),
    ]
    broker.send(messages, retain=True)
    shown = fleet(broker.url, "--report", tmp_path / "fleet.html")
    for text in ("1 offline", "unreadable summary (1)", r"\x1b[2J[red]", "temperature averages"):
        assert text in shown
    page = (tmp_path / "fleet.html").read_text()
    assert "\x1b" not in shown and "[red]</script>" not in page


def test_an_empty_broker_is_explained(broker, fleet):
    assert "No node" in fleet(broker.url)


def test_a_broker_that_is_down_fails(broker, fleet):
    broker.stop()
    assert "cannot connect" in fleet(broker.url, status=1)
