"""The daemon or the peer, as a process on a private Mosquitto, with its CPU time and memory."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.rig import CONNECT, HOST, NODE, Site, publish_packet, wait_for

STATUS_INTERVAL = 0.25
WARM_UP = 320
BURST = 100_000
RUNS = 3
PATIENCE = 600


class Subject:
    def __init__(self, site, broker):
        self.site, self.broker = site, broker
        self.listener = site.listener(broker)
        self.process = None

    def start_daemon(self, *settings, url=None):
        interval = f"publish.status_interval={STATUS_INTERVAL}"
        self._begin(self.site.daemon(url or self.broker, interval, *settings))

    def start_peer(self, *flags):
        script = Path(__file__).with_name("peer.py")
        arguments = [self.broker.port, f"edgeclust/{NODE}/status", STATUS_INTERVAL, *flags]
        process = self.site.enter_context(
            subprocess.Popen([sys.executable, "-P", script, *map(str, arguments)])
        )
        self.site.callback(process.kill)
        self._begin(process)

    def cpu_seconds(self):
        """The scheduler counts nanoseconds, where psutil has hundredths of a second."""
        counts = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(count.read_text().split()[0]) for count in counts) / 1e9

    def mib(self):
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    def status(self):
        return self.listener.json("status")

    def warm_up(self, machines):
        for _ in range(WARM_UP // 20):
            self.cost(machines.messages(20), wait=False)
        self._wait_until_read()
        self.wait_until_quiet()

    def wait_until_quiet(self):
        """Until the summaries that follow a warm-up or a start have gone out."""
        before = None
        while before != (before := len(self.listener.latest)):
            time.sleep(1)

    def burst_cost(self, machines, qos=0, size=BURST):
        """The median of a few bursts."""
        steps = max(1, size // machines.count)
        return sorted(self.cost(machines.messages(steps), qos) for _ in range(RUNS))[RUNS // 2]

    def cost(self, messages, qos=0, per_second=None, wait=True):
        """Microseconds of CPU for each message."""
        before = self.cpu_seconds()
        if per_second:
            self.send_paced(messages, per_second)
        else:
            self.broker.send(messages, qos)
            self._sent += len(messages)
        if wait:
            self._wait_until_read()
        return 1e6 * (self.cpu_seconds() - before) / len(messages)

    def send_paced(self, messages, per_second):
        """At QoS 1. Returns when each was sent, on the wall clock."""
        sent_at = []
        with (
            socket.create_connection((HOST, self.broker.port)) as sock,
            sock.makefile("rb") as answers,
        ):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.sendall(CONNECT)
            answers.read(4)
            start = time.time()
            for number, (topic, payload) in enumerate(messages):
                time.sleep(max(0, start + number / per_second - time.time()))
                sent_at.append(time.time())
                sock.sendall(publish_packet(topic, payload, 1, number % 65535 + 1))
                answers.read(4)
        self._sent += len(messages)
        return sent_at

    def _begin(self, process):
        self.process, self._sent = process, 0
        self.listener.wait_state("online")

    def _wait_until_read(self):
        wait_for(f"{self._sent} messages", lambda: self.status().get("messages", 0) >= self._sent, PATIENCE)


@contextmanager
def subject(**broker_options):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        yield Subject(site, site.broker(config=["max_queued_messages 0"], **broker_options))
