"""A broker's socket that never blocks, with TLS and WebSockets as layers over it."""

import socket
import ssl
from typing import Protocol

from edgeclust.errors import UsageError
from edgeclust.runtime.mqtt.tls import Tls
from edgeclust.runtime.secrets import secret_path
from edgeclust.settings.addresses import parse_url
from edgeclust.settings.links import LinkSettings

READ_SIZE = 64 * 1024
MAX_UNSENT = 1024 * 1024
CONNECT_TIMEOUT = 10.0


class Layer(Protocol):
    def unwrap(self, data: bytes) -> bytes:
        """What these bytes from the broker carry, so far."""

    def wrap(self, data: bytes) -> bytes:
        """What to send now: the layer's own bytes, and the data once its handshake is over."""


class Stream:
    """Every method raises `OSError` once the connection is of no more use."""

    def __init__(self, sock: socket.socket, layers: list[Layer]) -> None:
        sock.setblocking(False)
        self.socket = sock
        self.unsent = b""
        self.more = False  # whether the last read left bytes behind
        self._layers = layers
        self._ready_at = 1

    def be_ready_at(self, size: int) -> None:
        """The socket counts as readable only once so many bytes wait in it."""
        if size != self._ready_at:
            self._ready_at = size
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, size)

    def receive(self) -> bytes:
        try:
            data = self.socket.recv(READ_SIZE)
        except BlockingIOError:
            self.more = False
            return b""
        if not data:
            raise ConnectionError("it closed the connection")
        self.more = len(data) == READ_SIZE
        for layer in self._layers:
            data = layer.unwrap(data)
        return data

    def send(self, data: bytes) -> None:
        """What the socket does not take now waits in `unsent` for the next call."""
        for layer in reversed(self._layers):
            data = layer.wrap(data)
        self.unsent += data
        if not self.unsent:
            return
        try:
            self.unsent = self.unsent[self.socket.send(self.unsent) :]
        except BlockingIOError:
            if len(self.unsent) > MAX_UNSENT:
                raise ConnectionError("it has stopped reading") from None


def open_stream(link: LinkSettings) -> Stream:
    """Blocks on DNS and TCP. The layers' handshakes come later, as bytes flow."""
    address = parse_url(link.url)
    layers: list[Layer] = [Tls(tls_context(link), address.host)] if address.tls else []
    if address.websocket_path:
        from edgeclust.runtime.mqtt.websocket import WebSocket  # 1 MB that most boxes never need

        layers.append(WebSocket(address))
    sock = socket.create_connection((address.host, address.port), CONNECT_TIMEOUT)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Stream(sock, layers)


def tls_context(link: LinkSettings) -> ssl.SSLContext:
    """The files are read for each connection, so a renewed certificate needs no restart."""
    try:
        context = ssl.create_default_context(cafile=secret_path(link.ca_file) if link.ca_file else None)
    except OSError as error:
        raise UsageError(f"ca_file: cannot use {link.ca_file}: {_file_problem(error)}") from None
    if not link.verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if link.cert_file:
        key = secret_path(link.key_file) if link.key_file else None
        try:
            context.load_cert_chain(secret_path(link.cert_file), key, password="")  # never prompt
        except OSError as error:
            files = " with ".join(filter(None, [link.cert_file, link.key_file]))
            raise UsageError(f"cert_file: cannot use {files}: {_file_problem(error)}") from None
    return context


def _file_problem(error: OSError) -> str:
    if not isinstance(error, ssl.SSLError):
        return str(error.strerror)
    if error.reason == "KEY_VALUES_MISMATCH":
        return "the key is not this certificate's"
    return "it must be PEM, and a key must have no passphrase"
