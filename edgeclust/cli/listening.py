"""Listening to the sensors' broker for a while, as `inspect` and `record` do."""

import argparse
import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from edgeclust.cli.options import seconds
from edgeclust.cli.terminal import cell, console
from edgeclust.records.messages import Message
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.settings.links import BrokerSettings
from edgeclust.text import duration

BEAT = 0.2  # seconds; the longest that a stop or a joined reading waits


def add_seconds(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--seconds", type=seconds, metavar="N", help=f"how long to listen (default: {default})"
    )


@contextmanager
def listening(broker: BrokerSettings, span: float, *, progress: bool) -> Iterator[Iterator[list[Message]]]:
    """Connects, and gives batches of messages, some empty, until `span` seconds pass or a signal comes."""
    errors = console(stderr=True)
    stops: list[int] = []

    def batches() -> Iterator[list[Message]]:
        start, count = time.monotonic(), 0
        while not stops and (elapsed := time.monotonic() - start) < span:
            batch = visitor.receive(min(BEAT, span - elapsed))
            count += len(batch)
            status.update(f"{count:,} messages in {duration(elapsed)}")
            yield batch

    status = errors.status("")
    with Visitor(broker, broker.topics) as visitor:
        until = "until Ctrl-C" if span == math.inf else f"for {duration(span)}, or until Ctrl-C"
        errors.print(cell(f"Listening to {' '.join(broker.topics)} on {broker.url} {until}."))
        handlers = {
            number: signal.signal(number, lambda caught, _: stops.append(caught))
            for number in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            if progress and errors.is_terminal:
                status.start()
            yield batches()
        finally:
            status.stop()
            for number, handler in handlers.items():
                signal.signal(number, handler)
