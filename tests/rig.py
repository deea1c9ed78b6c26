"""A test site on loopback: Mosquitto, sensors, a listener, and the daemon as a process."""

import json
import math
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import SkipTest

import msgspec

from edgeclust.errors import EdgeclustError
from edgeclust.runtime.mqtt.broker import HOST, PrivateBroker, free_port
from edgeclust.runtime.mqtt.visitor import BrokerError, Visitor
from edgeclust.settings.links import LinkSettings

NODE = "shed"
PATIENCE = 40.0
LEARNED = 400  # readings of each freezer
COMMAND = [sys.executable, "-m", "edgeclust"]


def wait_for(what, condition, seconds=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds:g} s for {what}"
        time.sleep(0.01)
    return value


def patched(code):
    """The command line, after `code` has run in it: to shorten a wait, or to slow or break a part."""
    return [sys.executable, "-c", f"{code}\nimport runpy; runpy.run_module('edgeclust', run_name='__main__')"]


def freezer(number, step, warmer=0.0):
    """One message of a freezer whose compressor runs 15 steps in 40."""
    running = (step + 11 * number) % 40 < 15
    noise = [math.sin(1e4 * (step + 1) * (number + seed)) for seed in (1.1, 2.3, 3.7, 4.9)]
    values = {
        "temperature": -18 - 2 * running + 0.3 * noise[0] + warmer,
        "power": 4 + 110 * running + noise[1],
        "coil": -12 - 14 * running + 0.5 * noise[2],
        "fan": 300 + 900 * running + 8 * noise[3],
    }
    return f"site/freezer-{number}", json.dumps({k: round(v, 2) for k, v in values.items()}).encode()


def freezers(count, steps):
    return [freezer(number, step) for step in steps for number in range(count)]


def thaw(number, step=LEARNED):
    return [freezer(number, step + n, warmer=25) for n in range(10)]


def packet(first_byte, body):
    head, rest = bytearray([first_byte]), len(body)
    while True:
        rest, digit = divmod(rest, 128)
        head.append(digit + 128 * (rest > 0))
        if not rest:
            return bytes(head) + body


def prefixed(text):
    return len(text.encode()).to_bytes(2) + text.encode()


def publish_packet(topic, payload, qos=0, mid=1, flags=0, properties=b""):
    return packet(0x30 | qos << 1 | flags, prefixed(topic) + mid.to_bytes(2) * qos + properties + payload)


CONNECT = packet(0x10, prefixed("MQTT") + bytes([4, 2, 0, 0]) + prefixed(""))


class Broker(PrivateBroker):
    """Mosquitto with an open listener at `url`. Each option adds to it:

    `users`: {name: password}, and then nobody is anonymous unless `anonymous` is true. `acl`: the file's
    text. `tls`: `tls_url` and `wss_url`, with `client_certificates` if those are required. `websockets`:
    `ws_url`. `persistent`: sessions survive `stop`. `config`: further lines.
    """

    def __init__(
        self, site, *, users=None, anonymous=None, acl=None, tls=False, client_certificates=False,
        websockets=False, persistent=False, config=(),
    ):  # fmt: skip
        super().__init__(())
        self.folder = site.folder / f"broker-{self.port}"
        self.folder.mkdir()
        anonymous = not users if anonymous is None else anonymous
        self.config += [f"allow_anonymous {str(anonymous).lower()}", "max_queued_messages 1000000", *config]
        if users:
            passwords = self._write("passwords", "".join(f"{name}:{word}\n" for name, word in users.items()))
            subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
            self.config.append(f"password_file {passwords}")
            for name, word in users.items():
                self._write(f"{name}.password", f"{word}\n")
        if acl is not None:
            self.config.append(f"acl_file {self._write('acl', acl)}")
        if persistent:
            self.config += ["persistence true", f"persistence_location {self.folder}/"]
        if websockets:
            self.ws_url = self._listen("ws", "protocol websockets")
        if tls:
            self.certificates = made = site.certificates()
            lines = [f"cafile {made}/ca.crt", f"certfile {made}/broker.crt", f"keyfile {made}/broker.key"]
            lines.append(f"require_certificate {str(client_certificates).lower()}")
            self.tls_url = self._listen("mqtts", *lines)
            if websockets:
                self.wss_url = self._listen("wss", "protocol websockets", *lines)

    def start(self):
        try:
            super().start()
        except EdgeclustError as error:
            if "Websockets support not available" in str(error):
                raise SkipTest("this Mosquitto was built without WebSockets") from None
            raise
        self.nudge()  # it answers only once every listener is open

    def nudge(self):
        """Turns its loop, which otherwise writes only 4 KB of a WebSocket message in 0.1 s."""
        with socket.create_connection((HOST, self.port), PATIENCE) as sock:
            sock.sendall(CONNECT)
            sock.recv(4)

    def link(self, user=None, **changes):
        login = {"username": user, "password_file": f"{self.folder}/{user}.password"} if user else {}
        return LinkSettings(**{"url": self.url, **login, **changes})

    def send(self, messages, qos=1, retain=False):
        """(topic, payload) pairs, anonymously and at the socket's speed. Returns once the broker has them."""
        packets = [
            publish_packet(topic, payload, qos, n % 65535 + 1, retain)
            for n, (topic, payload) in enumerate(messages)
        ]
        with socket.create_connection((HOST, self.port), PATIENCE) as sock, sock.makefile("rb") as answers:
            writer = threading.Thread(target=sock.sendall, args=[b"".join([CONNECT, *packets, b"\xc0\0"])])
            writer.start()
            assert answers.read(6 + 4 * qos * len(packets)).endswith(b"\xd0\0")
            writer.join()

    def _write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o600)
        return path

    def _listen(self, scheme, *lines):
        port = free_port()
        self.config += [f"listener {port} {HOST}", "socket_domain ipv4", *lines]
        return f"{scheme}://{HOST}:{port}"


class Listener:
    """Keeps all that a broker sends on `filters`. `latest` is by topic, less `edgeclust/<node>/`."""

    def __init__(self, link, filters):
        self.messages, self.latest, self.events = [], {}, []
        self._visitor = Visitor(link, filters)
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self):
        self._visitor.__enter__()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join()
        self._visitor.__exit__()

    def json(self, name):
        return json.loads(self.latest.get(name) or "{}")

    def opened(self, kind="anomaly"):
        return [event for event in self.events if (event["kind"], event["state"]) == (kind, "open")]

    def wait_state(self, state):
        wait_for(f"status {state}", lambda: self.json("status").get("state") == state)

    def wait_problem(self, words):
        wait_for(f"the problem {words!r}", lambda: words in " ".join(self.json("status").get("problems", ())))

    def wait_healthy(self):
        wait_for("no problems", lambda: self.json("status").get("problems") == [])

    def wait_opened(self, *numbers):
        """Until these freezers, and no others, have opened one anomaly each."""
        names = sorted(f"site/freezer-{number}" for number in numbers)
        wait_for(f"incidents on {names}", lambda: {event["device"] for event in self.opened()} >= set(names))
        assert sorted({event["id"]: event["device"] for event in self.opened()}.values()) == names

    def wait_readings(self, count):
        wait_for(f"{count} readings", lambda: self.json("status").get("readings", 0) >= count)

    def _listen(self):
        with suppress(BrokerError):
            while self._open:
                for message in self._visitor.receive(0.05):
                    name = message.topic.removeprefix(f"edgeclust/{NODE}/")
                    if re.fullmatch("edgeclust/[^/]+/event", message.topic):
                        self.events.append(msgspec.json.decode(message.payload))
                    self.messages.append(message)
                    self.latest[name] = message.payload


class Daemon(subprocess.Popen):
    def __init__(self, arguments, log_path, command=COMMAND, **options):
        self.log_path = log_path
        with log_path.open("wb") as log:
            super().__init__([*command, "run", *arguments], stdout=log, stderr=log, **options)

    def log(self):
        return self.log_path.read_text()

    def wait_log(self, text):
        wait_for(f"{text!r} in {self.log_path}", lambda: self.poll() is not None or text in self.log())
        assert text in self.log()

    def peak_mib(self):
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def stop(self):
        self.terminate()
        return self.wait(PATIENCE)

    def crash(self):
        self.kill()
        self.wait()


class Site(ExitStack):
    """Owns every process started through it, until its `with` block ends."""

    def __init__(self, folder):
        super().__init__()
        self.folder = Path(folder)
        self._daemons = 0

    def broker(self, **options):
        return self.enter_context(Broker(self, **options))

    def listener(self, broker, filters=("edgeclust/#",), user=None):
        return self.enter_context(Listener(broker.link(user), filters))

    def state_dir(self, node=NODE):
        return self.folder / f"state-{node}"

    def daemon(self, broker, *settings, node=NODE, flags=(), **options):
        """`broker` may be a URL, and `settings` are as --set takes them. `options` go to `Popen`."""
        arguments = ["--broker", getattr(broker, "url", broker), "--node", node, *map(str, flags)]
        arguments += ["--state-dir", str(self.state_dir(node))]
        for setting in ["publish.status_interval=0.1", *settings]:
            arguments += ["--set", setting]
        self._daemons += 1
        daemon = Daemon(arguments, self.folder / f"daemon-{self._daemons}.log", **options)
        self.callback(daemon.crash)
        return daemon

    def trained(self, broker, out, count, *settings, url=None, **options):
        """A daemon that has learned `count` freezers, as the listener `out` saw."""
        daemon = self.daemon(url or broker, *settings, **options)
        out.wait_state("online")
        broker.send(freezers(count, range(LEARNED)))
        out.wait_readings(count * LEARNED)
        return daemon

    def certificates(self):
        """A folder with ca.crt, and the .crt and .key of `broker` (for 127.0.0.1) and `client`."""
        folder = self.folder / "certificates"
        if not folder.exists():
            folder.mkdir()
            signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE"
            for name, more in {
                "ca": "-addext keyUsage=keyCertSign",
                "broker": f"{signed} -addext subjectAltName=IP:{HOST}",
                "client": signed,
            }.items():
                command = (
                    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                    f"-subj /CN={name} -keyout {name}.key -out {name}.crt {more}"
                )
                subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        return folder
