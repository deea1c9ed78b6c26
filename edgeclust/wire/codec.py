"""Events and summaries as MQTT messages, and back."""

import msgpack
import msgspec

from edgeclust.records.events import Event
from edgeclust.records.messages import Publication
from edgeclust.records.summaries import Summary
from edgeclust.wire.topics import device_topic, topic


def event_publication(event: Event) -> Publication:
    return Publication(topic(event.node, "event"), msgspec.json.encode(event))


def summary_publication(node: str, summary: Summary, encoding: str) -> Publication:
    if encoding == "json":
        payload = msgspec.json.encode(summary)
    else:
        payload = msgpack.packb(msgspec.to_builtins(summary))
    return Publication(device_topic(node, "summary", summary.device), payload, retain=True)


def summary_removal(node: str, device: str) -> Publication:
    return Publication(device_topic(node, "summary", device), b"", retain=True)


def decode_summary(payload: bytes) -> Summary:
    """Either encoding: no MessagePack map starts with a brace. Raises `msgspec.DecodeError`."""
    decode = msgspec.json.decode if payload.startswith(b"{") else msgspec.msgpack.decode
    return decode(payload, type=Summary)
