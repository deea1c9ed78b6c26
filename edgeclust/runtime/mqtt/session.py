"""One MQTT connection. paho keeps its state and builds its packets; this is all that knows paho."""

from typing import Any, NamedTuple

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from edgeclust.records.messages import Message, Publication
from edgeclust.runtime.mqtt.reader import WINDOW, ProtocolError, Reader, Receipts
from edgeclust.runtime.mqtt.stream import Stream
from edgeclust.runtime.secrets import read_secret
from edgeclust.settings.links import LinkSettings

SESSION_EXPIRY = 7 * 86400
MAX_IN_FLIGHT = 20
PINGRESP = b"\xd0\x00"
PUBACK = 0x40
TOO_LARGE = "Packet too large"


class RefusedError(ConnectionError):
    """The broker turned us away, for the reason that MQTT names."""


class Identity(NamedTuple):
    """A `lasting` session is kept by the broker, with its QoS 1 messages, while we are away."""

    client_id: str
    lasting: bool = False
    will: Publication | None = None
    ignored: str = ""  # messages on topics that start with this are only acknowledged


class Subscription(NamedTuple):
    """`retained` asks for the stored messages too, and for each message's own retain flag."""

    filter: str
    retained: bool = False
    qos: int = 1


class _Pipe:
    """What paho takes for its socket: it reads the packets that the reader left, and writes to memory."""

    def __init__(self) -> None:
        self.incoming = bytearray()
        self.outgoing = bytearray()

    def recv(self, size: int) -> bytes:
        if not self.incoming:
            raise BlockingIOError
        data = bytes(self.incoming[:size])
        del self.incoming[:size]
        return data

    def send(self, data: bytes) -> int:
        self.outgoing += data
        return len(data)

    def setblocking(self, _flag: bool) -> None: ...

    def close(self) -> None: ...


class Session:
    """Nothing is sent, not even an acknowledgement, before `flush`. Methods raise `OSError` at its end.

    `answers` gathers the id of each request that was answered, with why it was refused, or "".
    """

    def __init__(self, stream: Stream, link: LinkSettings, identity: Identity, receipts: Receipts) -> None:
        self._version_5 = link.protocol == "5"
        self.stream = stream
        self.reader = Reader(self._version_5, receipts, identity.ignored)
        self.connected = False
        self.resumed = False  # whether the broker still had our session
        self.answers: dict[int, str] = {}
        self.acknowledged = 0  # how many messages the last flush acknowledged
        self.max_in_flight = MAX_IN_FLIGHT
        self._limits: Properties | None = None
        self._heard = False
        self._failure: OSError | None = None
        self._pipe = _Pipe()
        self._client = self._connect(link, identity)

    def receive(self, now: float) -> list[Message]:
        self._raise_failure()
        data = self.stream.receive()
        self._heard = self._heard or bool(data)
        messages = self.reader.feed(data, now)
        while self.reader.packets:
            self._let_paho_read(self.reader.packets.pop(0))
        return messages

    def flush(self) -> None:
        self._raise_failure()
        acks = self.reader.take_acks()
        self.acknowledged = len(acks) // 4
        if self._pipe.outgoing:
            acks += self._pipe.outgoing
            self._pipe.outgoing.clear()
        self.stream.send(acks)

    def keep_alive(self) -> None:
        """Call it several times in each keepalive."""
        if self._heard and self.connected:  # an answer to a ping can be stuck behind a backlog
            self._heard = False
            self._let_paho_read(PINGRESP)
        self._client.loop_misc()

    def publish(self, publication: Publication) -> int:
        """Raises `ValueError` for one that this broker would hang up on."""
        topic, payload = publication.topic, publication.payload
        largest = getattr(self._limits, "MaximumPacketSize", None)
        if largest and len(topic.encode()) + len(payload) + 10 > largest:
            raise ValueError(f"it is larger than the {largest} bytes that the broker takes")
        qos = min(publication.qos, getattr(self._limits, "MaximumQoS", 1))
        retain = publication.retain and bool(getattr(self._limits, "RetainAvailable", True))
        # Unasked, paho would build an answer of its own to each publish at QoS 0.
        self._client.on_publish = self._on_publish if publication.qos else None
        mid = self._client.publish(topic, payload, qos, retain).mid
        self._client.on_publish = self._on_publish
        return mid

    def subscribe(self, subscription: Subscription) -> int:
        topic_filter, retained, qos = subscription
        if self._version_5:
            options = SubscribeOptions(qos, True, retained, retainHandling=0 if retained else 2)
            return self._client.subscribe(topic_filter, options=options)[1] or 0
        return self._client.subscribe(topic_filter, qos)[1] or 0

    def unsubscribe(self, topic_filter: str) -> int:
        return self._client.unsubscribe(topic_filter)[1] or 0

    def say_goodbye(self) -> None:
        """The broker then drops our will."""
        self._client.on_disconnect = None
        self._client.disconnect()
        self.flush()

    def close(self) -> None:
        self.connected = False
        self.stream.socket.close()
        client = self._client  # its callbacks would keep both of us until a full collection
        client.on_connect = client.on_disconnect = client.on_publish = None
        client.on_subscribe = client.on_unsubscribe = None

    def _connect(self, link: LinkSettings, identity: Identity) -> paho.Client:
        client = paho.Client(
            CallbackAPIVersion.VERSION2,
            identity.client_id,
            clean_session=None if self._version_5 else not identity.lasting,
            protocol=paho.MQTTv5 if self._version_5 else paho.MQTTv311,
            reconnect_on_failure=False,
        )
        pipe = self._pipe
        client._create_socket = lambda: pipe  # type: ignore[method-assign,assignment,return-value]
        client.max_inflight_messages_set(0)
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_publish, client.on_subscribe = self._on_publish, self._on_subscribe
        client.on_unsubscribe = lambda _client, _data, mid, *_: self.answers.update({mid: ""})
        if link.username:
            password = read_secret(link.password_file, "password_file") if link.password_file else None
            client.username_pw_set(link.username, password)  # type: ignore[arg-type]
        if will := identity.will:
            client.will_set(will.topic, will.payload, will.qos, will.retain)
        options: dict[str, Any] = {}
        if self._version_5:
            properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            properties.ReceiveMaximum = WINDOW
            properties.SessionExpiryInterval = SESSION_EXPIRY if identity.lasting else 0
            options = {"clean_start": not identity.lasting, "properties": properties}
        client.connect("unused", keepalive=link.keepalive, **options)
        return client

    def _let_paho_read(self, packet: bytes) -> None:
        # Mosquitto's message_size_limit answers with a code that paho does not allow in a PUBACK.
        too_large = packet[0] == PUBACK and packet[4:5] == b"\x95"
        self._pipe.incoming += packet[:4] + b"\x80" + packet[5:] if too_large else packet
        try:
            while self._pipe.incoming and not self._failure:
                self._client.loop_read()
        except Exception as error:  # paho meets a malformed packet with whatever its parser raises
            self._failure = ProtocolError(f"a packet is malformed ({type(error).__name__})")
        if too_large:
            self.answers[int.from_bytes(packet[2:4])] = TOO_LARGE

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _on_connect(
        self,
        _client: object,
        _data: object,
        flags: paho.ConnectFlags,
        code: ReasonCode,
        limits: Properties | None,
    ) -> None:
        if code.is_failure:
            self._failure = RefusedError(str(code))
        else:
            self.connected, self.resumed, self._limits = True, flags.session_present, limits
            self.max_in_flight = min(MAX_IN_FLIGHT, getattr(limits, "ReceiveMaximum", MAX_IN_FLIGHT))

    def _on_disconnect(
        self, _client: object, _data: object, flags: paho.DisconnectFlags, code: ReasonCode, _more: object
    ) -> None:
        if self._failure:
            return
        if flags.is_disconnect_packet_from_server:
            self._failure = RefusedError(str(code))
        elif code == "Keep alive timeout":
            self._failure = TimeoutError()
        else:
            self._failure = ProtocolError("a packet is not one that MQTT allows here")

    def _on_publish(self, _client: object, _data: object, mid: int, code: ReasonCode, _more: object) -> None:
        self.answers[mid] = str(code) if code.is_failure else ""

    def _on_subscribe(
        self, _client: object, _data: object, mid: int, codes: list[ReasonCode], _more: object
    ) -> None:
        self.answers[mid] = next((str(code) for code in codes if code.is_failure), "")
