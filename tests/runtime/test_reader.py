"""The bulk reader against paho's own, on the same bytes."""

import random
import ssl
from contextlib import suppress
from itertools import pairwise

import pytest
import wsproto
from paho.mqtt import client as paho
from wsproto.events import AcceptConnection, BytesMessage, Ping

from edgeclust.ingest.limits import MAX_PAYLOAD
from edgeclust.runtime.mqtt.reader import ProtocolError, Reader, Receipts
from edgeclust.runtime.mqtt.session import Identity, Session
from edgeclust.runtime.mqtt.stream import Stream, tls_context
from edgeclust.runtime.mqtt.tls import Tls
from edgeclust.runtime.mqtt.websocket import WebSocket
from edgeclust.settings.addresses import parse_url
from edgeclust.settings.links import LinkSettings
from tests.rig import Site, packet, prefixed, publish_packet

PROPERTIES = [b"\0", b"\x02\x01\x01", b"\x86\x01\x26" + prefixed("key") + prefixed("v" * 126)]
PROTOCOLS = pytest.mark.parametrize("protocol", ["5", "3.1.1"])


class Socket:
    """Gives what it was handed, and keeps what it is sent."""

    def __init__(self):
        self.incoming, self.sent = b"", b""

    def recv(self, size):
        if not self.incoming:
            raise BlockingIOError
        data, self.incoming = self.incoming[:size], self.incoming[size:]
        return data

    def send(self, data):
        self.sent += data
        return len(data)

    def take(self):
        data, self.sent = self.sent, b""
        return data

    def setblocking(self, flag): ...

    def close(self): ...


def connack(protocol):
    return packet(0x20, b"\0\0\0" if protocol == "5" else b"\0\0")


def traffic(rng, protocol, sizes, duplicates=True):
    packets = []
    for mid, size in zip(rng.sample(range(1, 65536), len(sizes)), sizes, strict=True):
        qos = rng.randrange(2)
        topic = rng.choice(["a", "/", "größe/温度 1", "deep/" * rng.choice([1, 1, 60])])
        flags = rng.randrange(2) | 8 * qos * duplicates * rng.randrange(2)
        properties = rng.choice(PROPERTIES) if protocol == "5" else b""
        packets.append(publish_packet(topic, rng.randbytes(size), qos, mid, flags, properties))
        packets.append(rng.choice([b"", b"", b"\xd0\0", b"\x40\x02\0\x07"]))
    return b"".join(packets)


def read_by_paho(protocol, data):
    """The messages and the acknowledgements."""
    version = paho.MQTTv5 if protocol == "5" else paho.MQTTv311
    client, sock, got = paho.Client(paho.CallbackAPIVersion.VERSION2, protocol=version), Socket(), []
    client._create_socket = lambda: sock
    client.on_message = lambda _, __, m: got.append((m.topic, m.payload, bool(m.retain)))
    client.connect("unused")
    sock.incoming, sock.sent = connack(protocol) + data, b""
    while sock.incoming:
        assert client.loop_read() == paho.MQTT_ERR_SUCCESS
    client.loop_write()
    return got, sock.sent


class Peer:
    """A broker's end of one session, over the layers that `scheme` names."""

    def __init__(self, scheme, protocol, contexts):
        self.socket, self.tls, self.ws, layers = Socket(), None, None, []
        address = parse_url(f"{scheme}://127.0.0.1")
        if address.tls:
            self.tls_in, self.tls_out = ssl.MemoryBIO(), ssl.MemoryBIO()
            self.tls = contexts["broker"].wrap_bio(self.tls_in, self.tls_out, server_side=True)
            layers.append(Tls(contexts["client"], address.host))
        if address.websocket_path:
            self.ws = wsproto.WSConnection(wsproto.ConnectionType.SERVER)
            layers.append(WebSocket(address))
        link = LinkSettings(protocol=protocol)
        self.session = Session(Stream(self.socket, layers), link, Identity("x"), Receipts())
        while not self.hear():  # the handshakes, up to CONNECT
            self.deliver([self.tls_out.read()] if self.tls else [])
        self.deliver([self.wrap(connack(protocol))])
        assert self.session.connected

    def wrap(self, data, step=100):
        """In frames and records that end anywhere in a packet."""
        parts = [data[at : at + step] for at in range(0, len(data), step)]
        if self.ws:
            parts = [self.ws.send(BytesMessage(part)) + self.ws.send(Ping(b"?")) for part in parts]
        return b"".join(map(self._encrypt, parts))

    def deliver(self, chunks):
        got = []
        for chunk in chunks:
            self.socket.incoming += chunk
            while self.socket.incoming:
                got += self.session.receive(0.0)
        return [(m.topic, m.payload, m.retain) for m in got]

    def hear(self):
        self.session.flush()
        data = self.socket.take()
        if self.tls:
            self.tls_in.write(data)
            data = b""
            with suppress(ssl.SSLWantReadError):
                while True:
                    data += self.tls.read(65536)
        if not self.ws or not data:
            return data
        self.ws.receive_data(data)
        events = list(self.ws.events())
        if self.ws.state is wsproto.connection.ConnectionState.CONNECTING:
            self.deliver([self._encrypt(self.ws.send(AcceptConnection(subprotocol="mqtt")))])
        return b"".join(event.data for event in events if isinstance(event, BytesMessage))

    def _encrypt(self, data):
        if not self.tls:
            return data
        self.tls.write(data)
        return self.tls_out.read()


@pytest.fixture(scope="module")
def contexts(tmp_path_factory):
    made = Site(tmp_path_factory.mktemp("tls")).certificates()
    broker = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    broker.load_cert_chain(made / "broker.crt", made / "broker.key")
    return {"broker": broker, "client": tls_context(LinkSettings(url="mqtts://x", ca_file=f"{made}/ca.crt"))}


def pieces(rng, data, count):
    cuts = sorted(rng.randrange(len(data) + 1) for _ in range(count))
    return [data[start:end] for start, end in pairwise([0, *cuts, len(data)])]


@PROTOCOLS
@pytest.mark.parametrize("scheme", ["mqtt", "mqtts", "ws", "wss"])
def test_it_reads_what_paho_reads_wherever_the_bytes_are_split(scheme, protocol, contexts):
    data = traffic(random.Random(4), protocol, [0, 1, 130, 20, 3], duplicates=False)
    expected, acks = read_by_paho(protocol, data)
    assert len(expected) == 5 and acks
    peer = Peer(scheme, protocol, contexts)
    wire = peer.wrap(data)
    assert (peer.deliver(wire[at : at + 1] for at in range(len(wire))), peer.hear()) == (expected, acks)
    for split in range(len(wire)):
        wire = peer.wrap(data)
        assert (peer.deliver([wire[:split], wire[split:]]), peer.hear()) == (expected, acks)


@PROTOCOLS
@pytest.mark.parametrize("scheme", ["mqtt", "mqtts", "ws", "wss"])
def test_it_reads_what_paho_reads_of_random_traffic(scheme, protocol, contexts):
    for seed in range(8):
        rng = random.Random(seed)
        sizes = [rng.choice([0, 100, 127, 16_380]) + rng.randrange(8) for _ in range(20)] + [MAX_PAYLOAD, 1]
        data, peer = traffic(rng, protocol, sizes), Peer(scheme, protocol, contexts)
        got = peer.deliver(pieces(rng, peer.wrap(data, rng.randrange(1000, 70_000)), 30))
        assert (got, peer.hear()) == read_by_paho(protocol, data)


def outcome(protocol, chunks):
    reader, got = Reader(protocol == "5", Receipts()), []
    try:
        for chunk in [*chunks, b""]:
            got += [(m.topic, m.payload) for m in reader.feed(chunk, 0.0)]
    except ProtocolError:
        got.append("refused")
    return got, reader.take_acks(), reader.packets


@PROTOCOLS
def test_garbled_bytes_end_only_the_connection_and_however_they_are_split(protocol, contexts):
    refused = 0
    for seed in range(1500):
        rng = random.Random(seed)
        data = bytearray(traffic(rng, protocol, [rng.randrange(6) for _ in range(6)]))
        for _ in range(rng.randint(1, 6)):
            data[rng.randrange(len(data))] = rng.choice([0, 0x30, 0x32, 0x7F, 0x80, 0xFF, rng.randrange(256)])
        whole = outcome(protocol, [bytes(data)])
        assert outcome(protocol, pieces(rng, bytes(data), 5)) == whole
        refused += "refused" in whole[0]
        with suppress(OSError):
            peer = Peer("mqtt", protocol, contexts)
            peer.deliver([bytes(data)])
            peer.hear()
    assert refused > 100


def test_a_huge_payload_is_acknowledged_and_skipped():
    data = publish_packet("big", bytes(5 * MAX_PAYLOAD), 1, 7) + publish_packet("next", b"1", 1, 8)
    for seed in range(5):
        (big, following), acks, _ = outcome("3.1.1", pieces(random.Random(seed), data, 10 * seed))
        assert (big[0], len(big[1]), following) == ("big", MAX_PAYLOAD + 1, ("next", b"1"))
        assert acks == b"\x40\x02\0\x07\x40\x02\0\x08"


def test_only_a_true_repeat_is_left_out_and_also_after_a_restart():
    receipts = Receipts()
    Reader(False, receipts).feed(publish_packet("a", b"1", 1, 5), 0.0)
    reader = Reader(False, Receipts(receipts.save()))
    again, other, reused = (publish_packet("a", v, 1, 5, dup) for v, dup in [(b"1", 8), (b"2", 8), (b"1", 0)])
    assert [m.payload for m in reader.feed(again + other + reused, 0.0)] == [b"2", b"1"]
    assert reader.take_acks() == b"\x40\x02\0\x05" * 3
