"""Events and summaries as MQTT messages."""

import msgpack
import msgspec
from msgspec.structs import replace

from edgeclust.records.events import Event
from edgeclust.records.messages import Publication
from edgeclust.records.summaries import Summary
from edgeclust.wire.topics import device_topic, topic

SUMMARY_BYTES = 500  # for up to four features, and in proportion for more
MODES_ALWAYS_SENT = 3


def event_publication(event: Event) -> Publication:
    return Publication(topic(event.node, "event"), msgspec.json.encode(event))


def summary_publication(node: str, summary: Summary, encoding: str) -> Publication:
    """The lightest modes are left out of a summary that would pass its size."""
    most_bytes = max(SUMMARY_BYTES, SUMMARY_BYTES * len(summary.features) // 4)
    while len(payload := _packed(summary)) >= most_bytes and len(summary.clusters) > MODES_ALWAYS_SENT:
        summary = replace(summary, clusters=summary.clusters[:-1])
    if encoding == "json":
        payload = msgspec.json.encode(summary)
    return Publication(device_topic(node, "summary", summary.device), payload, retain=True)


def summary_removal(node: str, device: str) -> Publication:
    return Publication(device_topic(node, "summary", device), b"", retain=True)


def _packed(summary: Summary) -> bytes:
    payload: bytes = msgpack.packb(msgspec.to_builtins(summary), use_single_float=True)
    return payload
