"""MQTT packets as bytes, to send at a socket's speed or to feed a reader."""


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
