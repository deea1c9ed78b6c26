"""Settings and requests over MQTT: who is heard, how often, and the answers. It touches no socket."""

import logging
import secrets
from typing import TypeVar

import msgspec

from edgeclust.engine.engine import Engine
from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.records.control import MAX_CONTROL_BYTES, Call, Desired, Heading, Reported, Request, Response
from edgeclust.records.messages import Message, Publication
from edgeclust.runtime.allowance import Allowance
from edgeclust.runtime.remote.overlays import Overlays, Shelf
from edgeclust.runtime.remote.requests import Errand, carry_out
from edgeclust.runtime.secrets import read_key
from edgeclust.settings.schema import Settings
from edgeclust.wire.lenient import decode_or_none
from edgeclust.wire.signing import is_signed, is_trusted, sign
from edgeclust.wire.topics import control_filters, topic

log = logging.getLogger(__name__)

CHALLENGE_SECONDS = 60.0
MAX_OPERATION_LENGTH = 64
DEVICES_PER_REQUEST = 200  # a request on every device counts as one more for each so many

Record = TypeVar("Record")


class Control:
    """Takes the messages on `filters` from the upstream link. `settings` is a new object when it changes."""

    def __init__(self, local_settings: Settings, store: Shelf) -> None:
        self._key = _key_of(local_settings)
        self._store = store
        self._overlays = Overlays(local_settings, store)
        self._waiting: Desired | None = None
        self._challenge = ""
        self._challenge_until = float("-inf")
        # Apart, so that strangers' messages do not use up the operator's share.
        self._overlay_allowance = Allowance(30, 0.5)
        self._request_allowance = Allowance(100, 5.0)
        self._refusal_allowance = Allowance(30, 0.5)

    @property
    def settings(self) -> Settings:
        return self._overlays.settings

    @property
    def version(self) -> int:
        return self._overlays.version

    @property
    def filters(self) -> tuple[str, ...]:
        return control_filters(self.settings.node) if self.settings.remote.enabled else ()

    def reload(self, local_settings: Settings) -> None:
        """Raises `UsageError`, and changes nothing, if the key file is bad."""
        key = _key_of(local_settings)
        if key != self._key or not local_settings.remote.enabled:
            self._waiting = None
        self._key = key
        self._overlays.rebase(local_settings)

    def announce(self) -> list[Publication]:
        """For each new connection, and after a reload."""
        return [self._reported(self._overlays.report)] if self.settings.remote.enabled else []

    def handle(self, message: Message, engine: Engine, now: float) -> list[Publication]:
        if not self.settings.remote.enabled:
            return []
        if message.topic == self._topic("config/desired"):
            # An empty payload only clears the broker's copy. It has no version, so it replaces nothing.
            return self._take_overlay(message, now) if message.payload else []
        branch, _, operation = message.topic.rpartition("/")
        if branch != self._topic("request") or len(operation) > MAX_OPERATION_LENGTH:
            return []
        if message.retain:
            log.warning("Ignored a retained request on %s", message.topic)
            return []
        response = self._take_request(operation, message, engine, now)
        return [self._publication(f"response/{operation}", response)] if response else []

    def advance(self, now: float) -> list[Publication]:
        """Applies the overlay that waits, if one does. Of a flood, only the newest is kept."""
        if self._waiting is None or not self._overlay_allowance.take(now):
            return []
        desired, self._waiting = self._waiting, None
        self._overlays.offer(desired)
        return self.announce()

    def _take_overlay(self, message: Message, now: float) -> list[Publication]:
        try:
            desired = self._open(message, Desired)
        except UsageError as problem:
            if not self._refusal_allowance.take(now):
                return []
            log.warning("Refused remote settings: %s", problem)
            heading = _glimpse(message.payload, Heading) or Heading(version=0)
            return [self._reported(self._overlays.answer(heading, str(problem)))]
        if self._waiting is None or desired.revision >= self._waiting.revision:
            self._waiting = desired
        return self.advance(now)

    def _take_request(self, operation: str, message: Message, engine: Engine, now: float) -> Response | None:
        try:
            request = self._open(message, Request)
        except UsageError as problem:
            return self._refuse(operation, message, str(problem), now)
        sweeps = operation != "list" and (operation == "summaries" or "*" in (request.device or ""))
        if not self._request_allowance.take(now, 1 + sweeps * len(engine.devices) / DEVICES_PER_REQUEST):
            return self._refuse(operation, message, "too many requests are coming; try again shortly", now)
        if self._key and not self._spend_challenge(request.challenge, now):
            error = "the request is replayed or lacks the current challenge"
            return Response(
                transaction=request.transaction, status="error", error=error, challenge=self._challenge
            )
        try:
            data = carry_out(operation, Errand(request, engine, self._store.incidents, now))
        except EdgeclustError as problem:
            return Response(transaction=request.transaction, status="error", error=str(problem))
        return Response(transaction=request.transaction, status="ok", data=data)

    def _refuse(self, operation: str, message: Message, error: str, now: float) -> Response | None:
        if not self._refusal_allowance.take(now):
            return None
        log.warning("Refused the request %s: %s", operation, error)
        call = _glimpse(message.payload, Call) or Call()
        return Response(transaction=call.transaction, status="error", error=error)

    def _spend_challenge(self, offered: str, now: float) -> bool:
        """A random word, good once and briefly, stops replays with no clock to trust and nothing to store."""
        expired = now > self._challenge_until
        met = not expired and offered == self._challenge
        if met or expired:
            self._challenge = secrets.token_hex(16)
            self._challenge_until = now + CHALLENGE_SECONDS
        return met

    def _open(self, message: Message, kind: type[Record]) -> Record:
        if len(message.payload) > MAX_CONTROL_BYTES:
            raise UsageError(f"the message is larger than {MAX_CONTROL_BYTES // 1024} KiB")
        if not is_trusted(self._key, message.topic, message.payload):
            raise UsageError(
                "the signature is wrong: it was made with another key or for another topic, "
                "or the message was altered"
                if is_signed(message.payload)
                else "this node takes only signed messages"
            )
        try:
            return msgspec.json.decode(message.payload or b"{}", type=kind)
        except RecursionError:
            raise UsageError("the message is nested too deeply") from None
        except (msgspec.DecodeError, UnicodeError) as problem:
            raise UsageError(f"the message cannot be read: {problem!s:.200}") from None

    def _reported(self, report: Reported) -> Publication:
        return self._publication("config/reported", report, retain=True)

    def _publication(self, name: str, answer: Reported | Response, *, retain: bool = False) -> Publication:
        """Answers are signed too, so that nobody else can tell the operator that all is well."""
        full_topic = self._topic(name)
        payload = sign(self._key, full_topic, msgspec.json.encode(answer))
        return Publication(full_topic, payload, retain=retain)

    def _topic(self, name: str) -> str:
        return topic(self.settings.node, name)


def _key_of(settings: Settings) -> bytes | None:
    return read_key(settings.remote.key_file) if settings.remote.enabled else None


def _glimpse(payload: bytes, kind: type[Record]) -> Record | None:
    """Enough of a refused message for its sender to recognise the answer."""
    return decode_or_none(payload, kind) if len(payload) <= MAX_CONTROL_BYTES else None
