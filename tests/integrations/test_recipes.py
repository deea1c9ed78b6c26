"""Each recipe as shipped, in the real program (if it is installed), fed by the real daemon."""

import json
import os
import shutil
import signal
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from edgeclust.runtime.mqtt.broker import HOST, free_port
from tests.fleet.freezers import coolers, published
from tests.rig import COMMAND, LEARNED, freezers, thaw, wait_for

RECIPES = Path(__file__).parents[2] / "config" / "recipes"
AWKWARD = 'site/"$(id)" \\ freezer'


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def start(site, *command):
    """Runs until the test ends, with all its children. Returns what reads its output so far."""
    log = site.folder / "recipe.log"
    with log.open("wb") as output:
        environment = os.environ | {"no_proxy": HOST}
        process = subprocess.Popen(command, stdout=output, stderr=output, process_group=0, env=environment)
    site.callback(process.wait)
    site.callback(os.killpg, process.pid, signal.SIGKILL)
    return log.read_text


class Node:
    def __init__(self, site, broker, out):
        self.broker, self.out = broker, out
        self.daemon = site.daemon(broker)
        self.out.wait_state("online")

    def cause_incident(self):
        self.broker.send([(AWKWARD, payload) for _, payload in freezers(1, range(LEARNED)) + thaw(0)])
        wait_for("the status to tell", lambda: self.out.json("status").get("open_incidents"))
        return wait_for("the incident", self.out.opened)[0]

    def tell(self, *events):
        self.broker.send([("edgeclust/shed/event", json.dumps(event).encode()) for event in events])


@pytest.fixture
def node(site, broker, out):
    return Node(site, broker, out)


@pytest.fixture
def ntfy():
    """Stands in for an ntfy server, which is busy at first."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            busy, server.busy = server.busy, False
            server.notices += [] if busy else [notice]
            self.send_response(503 if busy else 200)
            self.end_headers()

    with HTTPServer((HOST, 0), Handler) as server:
        server.notices, server.busy = [], True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@needs("mosquitto_sub", "jq", "curl")
def test_a_phone_hears_of_each_incident_once(site, broker, node, ntfy):
    url = f"http://{HOST}:{ntfy.server_port}"
    start(site, RECIPES / "notify-phone.sh", url, "alarms", "-h", HOST, "-p", str(broker.port))
    storm = {"id": "s", "node": "shed", "device": "", "kind": "storm", "state": "notice", "message": "many"}
    wait_for("the subscription", lambda: node.tell(storm) or ntfy.notices)
    event = node.cause_incident()
    node.tell(event, "junk", event | {"state": "closed"}, storm | {"id": "t", "message": "the end"})
    wait_for("the last notice", lambda: any(notice["message"] == "the end" for notice in ntfy.notices))
    assert ntfy.notices[0]["title"] == "storm on shed"
    assert [notice for notice in ntfy.notices if notice["message"] == event["message"]] == [
        {"topic": "alarms", "title": f"{AWKWARD} on shed", "message": event["message"], "tags": ["warning"]}
    ]


@needs("prometheus-mqtt-exporter")
def test_prometheus_gets_the_status(site, broker, node):
    config, port = site.folder / "exporter.yaml", str(free_port())
    shipped = (RECIPES / "prometheus-mqtt-exporter.yaml").read_text()
    config.write_text(shipped.replace("localhost:1883", f"{HOST}:{broker.port}"))
    start(site, "prometheus-mqtt-exporter", "-config", config, "-listen-address", HOST, "-listen-port", port)

    def metric(name):
        with suppress(URLError), build_opener(ProxyHandler({})).open(f"http://{HOST}:{port}/metrics") as page:
            lines = [
                line for line in page.read().decode().splitlines() if line.startswith(f"edgeclust_{name}{{")
            ]
            return next((float(line.split()[-1]) for line in lines if 'sensor="shed"' in line), None)

    node.cause_incident()
    wait_for("the metrics", lambda: (metric("online"), metric("readings_total")) == (1, LEARNED + 10))
    assert metric("open_incidents") >= 1 and metric("memory_mebibytes") > 10
    node.daemon.crash()
    wait_for("the will", lambda: metric("online") == 0)


@needs("jq")
def test_prometheus_gets_incidents_and_odd_devices(broker, node):
    node.cause_incident()
    broker.send(published(coolers("freezer", 20) + coolers("freezer", 1, degrees=-5)), retain=True)
    fleet = subprocess.check_output([*COMMAND, "fleet", "--json", "--broker", broker.url])
    metrics = subprocess.check_output(["jq", "-rf", RECIPES / "prometheus-incidents.jq"], input=fleet)
    assert rb'_open{node="shed",device="site/\"$(id)\" \\ freezer",kind="anomaly"} 1' in metrics
    assert metrics.count(b'edgeclust_oddness{node="node-5",') == 1
    if shutil.which("promtool"):
        subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)


@needs("node-red")
def test_node_red_sorts_events_and_follows_the_node(site, broker, node):
    flow, settings = site.folder / "flows.json", site.folder / "settings.js"
    shipped = (RECIPES / "node-red-flow.json").read_text()
    flow.write_text(shipped.replace('"localhost"', f'"{HOST}"').replace('"1883"', f'"{broker.port}"'))
    settings.write_text(
        "module.exports = {httpAdminRoot: false, httpNodeRoot: false, telemetry: {enabled: false}}"
    )
    output = start(site, "node-red", "--userDir", site.folder, "--settings", settings, flow)
    wait_for("the status", lambda: "shed/status is online" in output())
    event = node.cause_incident()
    node.tell(event, event | {"state": "closed"})
    node.daemon.crash()
    wait_for("the close and the will", lambda: "debug:closed" in output() and "is offline" in output())
    assert output().count(f"{AWKWARD} on shed: {event['message']}") == 2
    assert output().count("is online") == 1
