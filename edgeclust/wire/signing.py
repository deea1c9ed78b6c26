"""Signatures on control messages.

The signature is the last member of the JSON object, and covers the topic and the exact bytes before
it. So it is checked before anything is parsed, and a message for one node is void for another.
"""

import hmac

OPENING = b',"signature":"'
CLOSING = b'"}'
TAIL_LENGTH = len(OPENING) + 64 + len(CLOSING)


def sign(key: bytes | None, topic: str, payload: bytes) -> bytes:
    """Adds an HMAC-SHA256 to a JSON object that has members. Without a key, nothing is added."""
    if key is None:
        return payload
    digest = hmac.digest(key, topic.encode() + b"\0" + payload, "sha256")
    return payload[:-1] + OPENING + digest.hex().encode() + CLOSING


def is_trusted(key: bytes | None, topic: str, payload: bytes) -> bool:
    """Whether `sign` made this payload with this key for this topic. Without a key, all are trusted."""
    return key is None or hmac.compare_digest(payload, sign(key, topic, payload[:-TAIL_LENGTH] + b"}"))


def is_signed(payload: bytes) -> bool:
    """Whether it bears a signature, right or wrong."""
    return payload[-TAIL_LENGTH:].startswith(OPENING)
