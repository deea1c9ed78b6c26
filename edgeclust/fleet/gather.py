"""Reads what the nodes have retained on a broker."""

import time
from collections.abc import Iterator

from edgeclust.fleet.census import Census
from edgeclust.runtime.mqtt.visitor import BrokerError, Visitor
from edgeclust.settings.links import LinkSettings
from edgeclust.wire.topics import topic

# Mosquitto queues 1,000 packets for a client. On a slow line it silently drops the rest of a subscription.
PORTION = 600
DEVICES_IF_UNTOLD = 30
QUIET = 0.4  # seconds without anything new, for brokers that send retained messages in their own time
LONGEST_LINGER = 20.0
BESIDES_STATUS = ("summary/#", "config/reported")


def gather(link: LinkSettings) -> Census:
    """First every status, which names the nodes; then the rest, a few nodes at a time."""
    census = Census()
    with Visitor(link) as visitor:
        _fetch(visitor, [topic("+", "status")], census)
        _linger(visitor, census)
        for nodes in list(_portions(census)):
            _fetch(visitor, [topic(node, name) for node in nodes for name in BESIDES_STATUS], census)
        visitor.subscribe([topic("+", "summary/#")], qos=0)  # for nodes that left no status
        _linger(visitor, census)
    return census


def _fetch(visitor: Visitor, filters: list[str], census: Census) -> None:
    # Retained messages come before the answer to the next subscription, so the last one marks their end.
    try:
        visitor.subscribe([*filters, topic("+", "event")], qos=0)
    except BrokerError as error:
        if isinstance(error.__context__, TimeoutError):
            raise BrokerError(
                f"{error}. Mosquitto does that when its queue overflows: "
                "set max_queued_messages above the number of nodes, and of devices on one node"
            ) from None
        raise
    for message in visitor.receive(0):
        census.take(message)


def _portions(census: Census) -> Iterator[list[str]]:
    portion: list[str] = []
    size = 0
    for node, heard in census.nodes.items():
        devices = heard.status.devices if heard.status else 0
        packets = 3 + (devices if devices > 0 else DEVICES_IF_UNTOLD)  # with settings, and two answers
        if portion and size + packets > PORTION:
            yield portion
            portion, size = [], 0
        portion.append(node)
        size += packets
    if portion:
        yield portion


def _linger(visitor: Visitor, census: Census) -> None:
    latest = time.monotonic() + LONGEST_LINGER
    deadline = time.monotonic() + QUIET
    while (left := min(deadline, latest) - time.monotonic()) > 0:
        before = census.retained_topics()
        for message in visitor.receive(left):
            census.take(message)
        if census.retained_topics() > before:
            deadline = time.monotonic() + QUIET
