"""Mosquitto, with the logins, listeners and limits that a test asks for."""

import socket
import subprocess
import threading
from unittest import SkipTest

from edgeclust.errors import EdgeclustError
from edgeclust.runtime.mqtt.broker import HOST, PrivateBroker, free_port
from edgeclust.settings.links import LinkSettings
from tests.rig.packets import CONNECT, publish_packet
from tests.rig.waiting import PATIENCE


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
