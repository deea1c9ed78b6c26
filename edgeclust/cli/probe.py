"""`edgeclust check --brokers`: tries what the daemon will do on each broker, and says what stops it."""

import time
from collections.abc import Iterator
from typing import Literal

from edgeclust.cli.terminal import cell, console
from edgeclust.errors import EdgeclustError
from edgeclust.records.messages import Publication
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.runtime.secrets import read_key
from edgeclust.settings.schema import Settings
from edgeclust.wire.topics import ROOT, control_filters, topic

LISTEN_SECONDS = 3.0
STYLES = {"ok": "green", "unsure": "yellow", "failed": "red"}

Finding = tuple[Literal["ok", "unsure", "failed"], str]


def probe_brokers(settings: Settings) -> bool:
    """Prints a line for each step, and returns whether none failed. A running daemon is not disturbed."""
    failures = set()
    for role, findings in ("broker", _try_reading(settings)), ("upstream", _try_writing(settings)):
        try:
            for finding in findings:
                _show(role, finding)
        except EdgeclustError as error:
            if str(error) not in failures:  # both roles are often one broker's
                _show(role, ("failed", str(error)))
            failures.add(str(error))
    return not failures


def _show(role: str, finding: Finding) -> None:
    verdict, text = finding
    console().print(cell(f"{verdict:6}", STYLES[verdict]), cell(f"{role:8} {text}"), soft_wrap=True)


def _try_reading(settings: Settings) -> Iterator[Finding]:
    link = settings.broker
    filters = ", ".join(link.topics)
    ours = f"{ROOT}/", f"{settings.home_assistant.prefix}/device/{ROOT}_"
    with Visitor(link, link.topics) as visitor:
        yield "ok", f"connected to {link.url}, and subscribed to {filters}"
        heard = _first_topic(visitor, ignoring=ours)
    if heard is not None:
        yield "ok", f"heard a message on {heard}"
    else:
        # Mosquitto grants any subscription, and applies its ACL to each message.
        causes = "the sensors are quiet, or the broker's ACL hides them from this login"
        yield "unsure", f"heard nothing on {filters} in {LISTEN_SECONDS:g} s: {causes}"


def _try_writing(settings: Settings) -> Iterator[Finding]:
    link = settings.upstream_link
    # To a subscriber, an empty summary of a device that does not exist is no news.
    trial = Publication(topic(settings.node, "summary/$probe"), b"")
    granted = f"may publish to {topic(settings.node, 'summary/#')}"
    with Visitor(link) as visitor:
        yield "ok", f"connected to {link.url}"
        if link.protocol == "5":
            visitor.publish(trial)
            yield "ok", granted
        else:
            visitor.subscribe([trial.topic])
            visitor.publish(trial)
            if _first_topic(visitor) is not None:
                yield "ok", granted
            else:
                yield (
                    "unsure",
                    f"a message to {trial.topic} did not come back: the ACL denies writing or reading it",
                )
        if settings.remote.enabled:
            visitor.subscribe(control_filters(settings.node))
            signed = read_key(settings.remote.key_file)
            yield (
                "ok",
                f"subscribed to settings and requests, which {'must be' if signed else 'are not'} signed",
            )


def _first_topic(visitor: Visitor, ignoring: tuple[str, ...] = ()) -> str | None:
    deadline = time.monotonic() + LISTEN_SECONDS
    while (left := deadline - time.monotonic()) > 0:
        for message in visitor.receive(left):
            if not message.topic.startswith(ignoring):
                return message.topic
    return None
