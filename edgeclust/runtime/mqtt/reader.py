"""MQTT's PUBLISH packets, taken in bulk. Every other packet is left for paho."""

from edgeclust.arrays import from_bytes, ints, to_bytes
from edgeclust.ingest.limits import MAX_PAYLOAD
from edgeclust.records.messages import Message

PUBLISH = 3
PUBACK_BYTE = 0x40
WINDOW = 2048  # QoS 1 messages that a broker may send before we acknowledge any
RING, LARGEST_PAYLOAD = WINDOW, MAX_PAYLOAD  # as C integers, which other modules cannot import
MAX_PACKET = MAX_PAYLOAD + 68 * 1024  # with the longest topic, and some properties
OVERSIZED = bytes(MAX_PAYLOAD + 1)  # stands in for a payload that was skipped


class ProtocolError(ConnectionError):
    """The bytes are not MQTT."""


class Receipts:
    """The last `WINDOW` QoS 1 messages, so that one which comes again is not read again.

    A receipt is the packet's id, which brokers reuse, beside a hash of its size and last bytes.
    """

    def __init__(self, saved: bytes = b"") -> None:
        self._ring = from_bytes("i", saved) if len(saved) == 4 * WINDOW else ints(WINDOW)
        self._next = 0

    def add(self, receipt: int) -> None:
        self._ring[self._next] = receipt
        self._next = self._next + 1 if self._next + 1 < RING else 0

    def holds(self, receipt: int) -> bool:
        for index in range(RING):  # noqa: SIM110 (a generator is not compiled to a C loop)
            if self._ring[index] == receipt:
                return True
        return False

    def save(self) -> bytes:
        """Oldest first."""
        data = to_bytes(self._ring)
        return data[4 * self._next :] + data[: 4 * self._next]


class Reader:
    """Frames one connection's bytes, however they are cut, and holds one packet at most.

    `feed` returns the messages, but for those on topics that start with `ignored`. Other packets gather
    in `packets`, and the PUBACKs that we owe in `take_acks`.
    """

    def __init__(self, has_properties: bool, receipts: Receipts, ignored: str = "") -> None:
        self._ignored = ignored.encode()
        self.packets: list[bytes] = []
        self._has_properties = has_properties
        self._receipts = receipts
        self._acks = bytearray()
        self._partial = b""
        self._to_skip = 0

    def feed(self, data: bytes, now: float) -> list[Message]:
        """Raises `ProtocolError`, but only once the messages before the fault have been returned."""
        messages: list[Message] = []
        if self._to_skip:
            skipped = min(self._to_skip, len(data))
            self._to_skip -= skipped
            if self._to_skip:
                return messages
            data = data[skipped:]
        data = self._partial + data
        start = 0
        try:
            while True:
                end = self._take_packet(data, start, now, messages)
                if end == start:
                    break
                start = end
        except ProtocolError:
            if start == 0:
                raise
        self._partial = data[start:]
        return messages

    def take_acks(self) -> bytes:
        acks = bytes(self._acks)
        self._acks.clear()
        return acks

    def _take_packet(self, data: bytes, start: int, now: float, messages: list[Message]) -> int:
        """Returns where the next packet starts, or `start` if this one is not whole yet."""
        size = len(data)
        body = self._read_length(data, start + 1, size)
        if body < 0:
            return start
        length = self._length
        first = data[start]
        is_publish = first >> 4 == PUBLISH
        if length > MAX_PACKET and not is_publish:
            raise ProtocolError("a control packet is too large")
        end = body + min(length, MAX_PACKET)
        if end > size:
            return start
        if not is_publish:
            self.packets.append(data[start:end])
            return end
        self._take_publish(data, first, body, end, length > MAX_PACKET, now, messages)
        self._to_skip = max(0, body + length - size)
        return min(body + length, size)

    def _take_publish(
        self, data: bytes, flags: int, body: int, end: int, cut: bool, now: float, messages: list[Message]
    ) -> None:
        view = data
        qos = flags >> 1 & 3
        if qos > 1 or end - body < 2:
            raise ProtocolError("a PUBLISH is malformed, or above the QoS we asked for")
        topic_end = body + 2 + (view[body] << 8 | view[body + 1])
        payload = topic_end + 2 * qos
        if self._has_properties:
            payload = self._read_length(view, payload, end)
            payload += self._length if payload >= 0 else 0
        if payload < 0 or (payload > end and not cut):
            raise ProtocolError("a PUBLISH is shorter than its header")
        if qos:
            self._acks.append(PUBACK_BYTE)
            self._acks.append(2)
            self._acks.append(view[topic_end])
            self._acks.append(view[topic_end + 1])
            digest = (end - body) & 0x7FFF
            for index in range(max(body, end - 16), end):
                digest = (31 * digest + view[index]) & 0x7FFF
            receipt = digest << 16 | view[topic_end] << 8 | view[topic_end + 1]
            if flags & 8 and self._receipts.holds(receipt):
                return
            self._receipts.add(receipt)
        if self._ignored and data.startswith(self._ignored, body + 2, topic_end):
            return
        topic = view[body + 2 : topic_end].decode("utf-8", "replace")
        content = OVERSIZED if cut or end - payload > LARGEST_PAYLOAD else view[payload:end]
        messages.append(Message.of(topic, content, now, flags & 1 != 0))

    def _read_length(self, data: bytes, at: int, end: int) -> int:
        """Puts a variable-length integer in `_length`. Returns where it ends, or -1 if it passes `end`."""
        self._length = 0
        for place in range(4):
            if at + place >= end:
                return -1
            self._length |= (data[at + place] & 127) << 7 * place
            if data[at + place] < 128:
                return at + place + 1
        raise ProtocolError("a length has more than four bytes")
