"""The operator's end of remote control: finds nodes, sends them overlays and requests, and awaits answers."""

import secrets
import time
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.records.control import MAX_VERSION, Desired, Heading, Reported, Request, Response, Revision
from edgeclust.records.messages import Publication
from edgeclust.records.status import Status
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.settings.load import Table
from edgeclust.settings.spelling import suggestion
from edgeclust.wildcards import matches
from edgeclust.wire.lenient import decode_or_none
from edgeclust.wire.signing import is_signed, is_trusted, sign
from edgeclust.wire.topics import split, topic

FILTERS = [topic("+", name) for name in ("status", "config/reported", "config/desired", "response/+")]
QUIET_SECONDS = 0.5  # MQTT does not say when the last retained message has been sent
MAX_CHALLENGES = 5  # another operator's request uses up the one that we were given
UNVERIFIED = "its answer is not signed with this key, so it has another key or none, or the answer is forged"

Record = TypeVar("Record")


class Delivery(NamedTuple):
    """What became of an overlay for one node."""

    result: Literal["applied", "rejected", "waiting", "unverified", "not sent"]
    revision: Revision | None = None
    detail: str = ""


class Operator:
    """Works through a visitor subscribed to `FILTERS`. With a key, it believes only what is signed."""

    def __init__(self, visitor: Visitor, key: bytes | None, timeout: float) -> None:
        self._visitor = visitor
        self._key = key
        self._timeout = timeout
        self._latest: dict[str, bytes] = {}
        self._survey()

    def nodes(self, patterns: Iterable[str]) -> list[str]:
        """Those with a status on the broker that match. Each pattern must match one."""
        known = sorted(
            node for (node, name) in map(split, self._latest) if name == "status" and self._status(node)
        )
        if not known:
            raise EdgeclustError("no node has a status on this broker, or its ACL hides them from this login")
        chosen: set[str] = set()
        for pattern in patterns:
            if not (found := [node for node in known if matches(pattern, node)]):
                hint = suggestion(pattern, known) or f"; choose with --node from {', '.join(known):.500}"
                raise UsageError(f"no node on this broker is named {pattern!r}{hint}")
            chosen.update(found)
        return sorted(chosen)

    def reported(self, node: str) -> Reported:
        if report := self._trusted(topic(node, "config/reported"), Reported):
            return report
        signed_otherwise = self._key and self._latest.get(topic(node, "config/reported"))
        raise EdgeclustError(
            self._obstacle(node) or (UNVERIFIED if signed_otherwise else "it has not reported")
        )

    def push(self, nodes: list[str], overlay: Table, *, reset_version: bool = False) -> dict[str, Delivery]:
        deliveries = self._push({node: self._newest(node) for node in nodes}, overlay, reset_version)
        # The broker may have lost the retained report; the node's refusal then tells the version to beat.
        behind = {
            node: self._newest(node)
            for node, (result, revision, _) in deliveries.items()
            if result == "rejected" and revision and revision <= self.reported(node).newest
        }
        return deliveries | self._push(behind, overlay, reset_version)

    def ask(self, node: str, operation: str, request: Request) -> object:
        """The answer's data. Raises `EdgeclustError` if the node refuses, or cannot be heard."""
        if obstacle := self._obstacle(node) or ("" if self._is_online(node) else "it is offline"):
            raise EdgeclustError(obstacle)
        for _ in range(MAX_CHALLENGES):
            response = self._call(node, operation, replace(request, transaction=secrets.token_hex(8)))
            if not response.challenge:
                break
            request = replace(request, challenge=response.challenge)
        if response.status != "ok":
            raise EdgeclustError(response.error)
        return response.data

    def _push(self, newest: dict[str, Revision], overlay: Table, reset_version: bool) -> dict[str, Delivery]:
        transaction = secrets.token_hex(8)
        deliveries: dict[str, Delivery] = {}
        awaited: dict[str, Revision] = {}
        publications = []
        for node, last in newest.items():
            if obstacle := self._obstacle(node):
                deliveries[node] = Delivery("not sent", None, obstacle)
                continue
            afresh = reset_version or last.version == MAX_VERSION
            revision = Revision(last.epoch + 1, 1) if afresh else Revision(last.epoch, last.version + 1)
            desired = Desired(
                version=revision.version, epoch=revision.epoch, transaction=transaction, settings=overlay
            )
            publications.append(self._signed(topic(node, "config/desired"), desired, retain=True))
            if self._is_online(node):
                awaited[topic(node, "config/reported")] = revision
            else:
                deliveries[node] = Delivery(
                    "waiting", revision, "it is offline; the broker keeps this for it"
                )
        self._visitor.publish(*publications)
        answers = self._await(awaited, Reported, lambda report: report.transaction == transaction)
        for name, revision in awaited.items():
            deliveries[split(name)[0]] = self._delivery(revision, *answers.get(name, (None, False)))
        return deliveries

    def _delivery(self, revision: Revision, report: Reported | None, trusted: bool) -> Delivery:
        if report is None:
            return Delivery("waiting", revision, f"{self._silence()}; the broker keeps this for it")
        if not trusted:
            return Delivery("unverified", revision, f"{UNVERIFIED}. It says: {report.error or report.status}")
        return Delivery(report.status, revision, report.error)

    def _call(self, node: str, operation: str, request: Request) -> Response:
        name = topic(node, f"response/{operation}")
        self._visitor.publish(self._signed(topic(node, f"request/{operation}"), request))
        answers = self._await([name], Response, lambda response: response.transaction == request.transaction)
        if name not in answers:
            raise EdgeclustError(self._silence())
        response, trusted = answers[name]
        if not trusted:
            raise EdgeclustError(f"{UNVERIFIED}. It says: {response.error or response.status}")
        return response

    def _await(
        self, names: Iterable[str], kind: type[Record], is_ours: Callable[[Record], bool]
    ) -> dict[str, tuple[Record, bool]]:
        """Each topic's answer, and whether it is trusted. One that is not does not end the wait."""
        answers: dict[str, tuple[Record, bool]] = {}
        unanswered = set(names)
        deadline = time.monotonic() + self._timeout
        while unanswered and time.monotonic() < deadline:
            for name, payload in self._receive(deadline):
                if name in unanswered and (answer := decode_or_none(payload, kind)) and is_ours(answer):
                    trusted = is_trusted(self._key, name, payload)
                    answers[name] = answer, trusted
                    if trusted:
                        unanswered.remove(name)
        return answers

    def _survey(self) -> None:
        quiet_at = time.monotonic() + QUIET_SECONDS
        deadline = quiet_at + self._timeout
        while time.monotonic() < min(quiet_at, deadline):
            known = len(self._latest)
            self._receive(quiet_at)
            if len(self._latest) > known:
                quiet_at = time.monotonic() + QUIET_SECONDS

    def _receive(self, deadline: float) -> list[tuple[str, bytes]]:
        arrived = [(each.topic, each.payload) for each in self._visitor.receive(deadline - time.monotonic())]
        for name, payload in arrived:
            # What is forged never hides what was signed.
            if is_trusted(self._key, name, payload) or not is_trusted(
                self._key, name, self._latest.get(name, b"")
            ):
                self._latest[name] = payload
        return arrived

    def _newest(self, node: str) -> Revision:
        """To beat both the node's own, and one that still waits for it on the broker."""
        report = self._trusted(topic(node, "config/reported"), Reported)
        waiting = self._trusted(topic(node, "config/desired"), Heading)
        if report and waiting and report.status == "rejected" and report.revision == waiting.revision:
            waiting = None
        return max(report.newest if report else Revision(), waiting.revision if waiting else Revision())

    def _obstacle(self, node: str) -> str:
        status = self._status(node)
        if status and status.state == "online" and not status.remote:
            return "remote control is off; set remote.enabled = true in its own settings file"
        if self._key is None and is_signed(self._latest.get(topic(node, "config/reported"), b"")):
            return "it takes only signed messages; name its key with --key"
        return ""

    def _silence(self) -> str:
        return f"no answer in {self._timeout:g} s (it is cut off, or the broker's ACL is in the way)"

    def _is_online(self, node: str) -> bool:
        status = self._status(node)
        return status is not None and status.state == "online"

    def _status(self, node: str) -> Status | None:
        return decode_or_none(self._latest.get(topic(node, "status"), b""), Status)

    def _trusted(self, name: str, kind: type[Record]) -> Record | None:
        payload = self._latest.get(name, b"")
        return decode_or_none(payload, kind) if is_trusted(self._key, name, payload) else None

    def _signed(self, name: str, record: Desired | Request, *, retain: bool = False) -> Publication:
        return Publication(name, sign(self._key, name, msgspec.json.encode(record)), retain=retain)
