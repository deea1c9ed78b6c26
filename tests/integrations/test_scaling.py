"""Growing by the broker alone: bridged sites, and several daemons on one site."""

import json
from pathlib import Path

from edgeclust.cli.main import main
from tests.rig import LEARNED, freezers, thaw, wait_for

CONFIG = Path(__file__).parents[2] / "config"


def bridged_site(site, central, node):
    """The shipped configuration, with what its first lines say to put in."""
    config = (CONFIG / "mosquitto-bridge.conf").read_text().replace("shed", node)
    config = config.replace("central.example.org:8883", central.tls_url.removeprefix("mqtts://"))
    config = config.replace("bridge_capath /etc/ssl/certs", f"bridge_cafile {central.certificates}/ca.crt")
    local = site.broker(config=config.splitlines(), persistent=True)
    site.daemon(local, "remote.enabled=true", "publish.summary_interval=0.1", node=node)
    return local


def test_bridged_sites_show_in_the_fleet_and_outlast_an_outage(site, capsys):
    logins = dict.fromkeys(["north", "south"], "change-me")
    acl = "topic readwrite #\n" + (CONFIG / "mosquitto.acl").read_text()  # the first is for the test itself
    central = site.broker(users=logins, anonymous=True, acl=acl, tls=True, persistent=True)
    north, south = (bridged_site(site, central, node) for node in logins)
    heard = site.listener(central, ["#"])
    wait_for("both sites", lambda: all(heard.json(f"edgeclust/{n}/status").get("time") for n in logins))
    north.send(freezers(2, range(LEARNED)))
    south.send(freezers(1, range(LEARNED)))
    wait_for("summaries", lambda: sum("/summary/" in name for name in list(heard.latest)) == 3)
    assert all(name.startswith("edgeclust/") for name in list(heard.latest))
    assert main(["ask", "list", "--broker", central.url, "--node", "north"]) == 0
    assert "freezer-1" in capsys.readouterr().out

    central.stop()
    on_site = site.listener(north)
    north.send(thaw(1))
    [opened] = wait_for("the incident", on_site.opened)
    north.stop()
    central.start()
    heard = site.listener(central)
    north.start()
    assert wait_for("the incident upstream", heard.opened)[0] == opened

    def fleet_sees_it():
        main(["fleet", "--json", "--broker", central.url])
        fleet = json.loads(capsys.readouterr().out)
        incidents = {(one["node"], one["device"], one["kind"]) for one in fleet["open"]}
        return fleet["devices"] == 3 and ("north", "site/freezer-1", "anomaly") in incidents

    wait_for("the fleet", fleet_sees_it)


def test_three_daemons_report_the_same_incidents_as_one(site, broker):
    heard = site.listener(broker)
    site.daemon(broker, node="whole")
    for hall in range(3):
        site.daemon(broker, node=f"hall-{hall}", flags=["--topic", f"hall-{hall}/#"])
    nodes = ["whole", "hall-0", "hall-1", "hall-2"]

    def told(key):
        return [heard.json(f"edgeclust/{node}/status").get(key) for node in nodes]

    wait_for("all four", lambda: told("state") == ["online"] * 4)
    faults = thaw(0) + thaw(1) + thaw(2) + thaw(4)
    messages = freezers(6, range(LEARNED)) + faults + freezers(6, range(LEARNED + 10, LEARNED + 200))
    broker.send([(f"hall-{int(name[-1]) % 3}/{name}", payload) for name, payload in messages])
    wait_for("every reading", lambda: told("readings")[0] == sum(told("readings")[1:]) == len(messages))
    wait_for("every event", lambda: told("outbox") == [0] * 4)

    def reported(whole):
        """Silence is left out: it goes by the clock, and the test's stream simply ends."""
        events = [e for e in heard.events if (e["node"] == "whole") == whole and e["kind"] != "silent"]
        return sorted((e["device"], e["kind"], e["state"], e["score"], str(e["features"])) for e in events)

    assert reported(whole=True) == reported(whole=False)
    assert {event["device"][-1] for event in heard.opened()} == set("0124")
