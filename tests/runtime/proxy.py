"""A TCP relay in front of a broker, which fails in the ways that networks do."""

import socket
import threading
from contextlib import suppress

from edgeclust.runtime.mqtt.broker import HOST


class Proxy:
    """`up` and `down` see each chunk on its way to and from the broker, and return what goes on."""

    def __init__(self, broker):
        self.up = self.down = lambda data: data
        self._port = broker.port
        self._server = socket.create_server((HOST, 0))
        self._sockets = []
        self._frozen = set()
        self.url = f"mqtt://{HOST}:{self._server.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._sockets.append(self._server)
        self.cut()
        for sock in self._sockets:
            sock.close()

    def freeze(self):
        """The present connections stay open but carry nothing, not even a close. New ones work."""
        self._frozen |= set(self._sockets)

    def cut(self):
        for sock in list(self._sockets):
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._server.accept()
                try:
                    far = socket.create_connection((HOST, self._port))
                except OSError:
                    near.close()
                    continue
                self._sockets += near, far
                for ends in (near, far, "up"), (far, near, "down"):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target, way):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._frozen:
                    target.sendall(getattr(self, way)(data))
        if source not in self._frozen:
            with suppress(OSError):
                target.shutdown(socket.SHUT_RDWR)
