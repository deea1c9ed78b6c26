"""MQTT over WebSockets. paho's own wrapper would block in its handshake, and hold a frame of any size."""

from wsproto import ConnectionType, WSConnection
from wsproto.connection import ConnectionState
from wsproto.events import BytesMessage, CloseConnection, Ping, RejectConnection, Request
from wsproto.utilities import ProtocolError

from edgeclust.settings.addresses import Address


class WebSocket:
    """A layer of a `Stream`."""

    def __init__(self, address: Address) -> None:
        host = f"[{address.host}]" if ":" in address.host else address.host
        port = "" if address.port == (443 if address.tls else 80) else f":{address.port}"
        self._session = WSConnection(ConnectionType.CLIENT)
        self._to_send = self._session.send(
            Request(host + port, address.websocket_path or "/", subprotocols=["mqtt"])
        )
        self._waiting = b""

    def unwrap(self, data: bytes) -> bytes:
        if not data:
            return data
        parts = []
        try:
            self._session.receive_data(data)
            for event in self._session.events():
                if isinstance(event, BytesMessage):
                    parts.append(event.data)
                elif isinstance(event, Ping):
                    self._to_send += self._session.send(event.response())
                elif isinstance(event, RejectConnection):
                    raise ConnectionError(f"it refused a WebSocket with HTTP status {event.status_code}")
                elif isinstance(event, CloseConnection) and not parts:
                    raise ConnectionError("it closed the WebSocket")
        except ProtocolError as error:
            raise ConnectionError(f"it does not speak WebSockets: {error}") from None
        return b"".join(parts)

    def wrap(self, data: bytes) -> bytes:
        self._waiting += data
        if self._waiting and self._session.state is ConnectionState.OPEN:
            self._to_send += self._session.send(BytesMessage(self._waiting))
            self._waiting = b""
        wrapped, self._to_send = self._to_send, b""
        return wrapped
