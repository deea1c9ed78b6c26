"""A lasting connection to a broker: it comes back by itself, with its subscriptions."""

import logging
import math
import random
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import SimpleQueue

from msgspec import json

from edgeclust.errors import EdgeclustError
from edgeclust.records.messages import Message
from edgeclust.runtime.mqtt.diagnosis import diagnose
from edgeclust.runtime.mqtt.reader import Receipts
from edgeclust.runtime.mqtt.session import Identity, Session, Subscription
from edgeclust.runtime.mqtt.stream import CONNECT_TIMEOUT, Stream, open_stream, tls_context
from edgeclust.runtime.secrets import read_secret
from edgeclust.runtime.state.store import Store
from edgeclust.settings.addresses import parse_url
from edgeclust.settings.links import LinkSettings

log = logging.getLogger(__name__)

FIRST_RETRY = 0.2
LONGEST_RETRY = 30.0
RETRY_GROWTH = 1.5
SUSPICIOUS_SHORT_LIVES = 3
KEEP_ALIVE_LOOKS = 10  # in each keepalive

Attempt = SimpleQueue[Stream | OSError | EdgeclustError]


def check_files(settings: LinkSettings) -> None:
    """Raises `UsageError` for a password or certificate that cannot be read."""
    if settings.password_file:
        read_secret(settings.password_file, "password_file")
    if parse_url(settings.url).tls:
        tls_context(settings)


class Link:
    """Never blocks or raises: a failure becomes `problem`, and the next attempt.

    `ready` means connected and subscribed. `wake` is called from another thread when `advance` has work
    to do. Subscriptions outlive the process, so the store keeps their filters until they are given up.
    """

    def __init__(self, name: str, wake: Callable[[], None], receipts: Receipts, store: Store) -> None:
        self.name = name
        self.session: Session | None = None
        self.ready = False
        self.problem = ""
        self.since = -math.inf  # when `ready` last changed
        self.due = -math.inf
        self.settings = LinkSettings()
        self._wake = wake
        self._store = store
        self._filters_key = f"filters at the {name}"
        self._receipts = receipts
        self._identity = Identity("")
        self._wanted: list[Subscription] = []
        self._subscribed: list[Subscription] | None = None
        self._asked: dict[int, str] = {}
        self._attempt: Attempt | None = None
        self._deadline = math.inf
        self._retry = FIRST_RETRY
        self._short_lives = 0

    @property
    def awaits_answers(self) -> bool:
        return bool(self._asked) or not self.ready

    @property
    def subscribing(self) -> bool:
        return bool(self._asked)

    @property
    def connecting(self) -> bool:
        return not self.ready and (self.session is not None or self._attempt is not None)

    def readers(self) -> list[int]:
        return [self.session.stream.socket.fileno()] if self.session else []

    def writers(self) -> list[int]:
        return self.readers() if self.session and self.session.stream.unsent else []

    def configure(self, settings: LinkSettings, identity: Identity, wanted: Iterable[Subscription]) -> None:
        if (settings, identity) != (self.settings, self._identity):
            self.close()
            self.settings, self._identity = settings, identity
            self.retry_now()
        self._wanted = list(wanted)

    def retry_now(self) -> None:
        if not self.ready and not self.connecting:
            self.due, self._retry = -math.inf, FIRST_RETRY

    def advance(self, now: float) -> None:
        """Call it by `due`, and after each `receive` while it `awaits_answers`."""
        try:
            if self.session:
                self._tend(self.session, now)
            elif self._attempt:
                self._adopt(self._attempt, now)
            elif now >= self.due:
                self._attempt, self.due = SimpleQueue(), math.inf
                threading.Thread(target=self._open, args=[self.settings, self._attempt], daemon=True).start()
        except (OSError, EdgeclustError) as error:
            self._fail(error, now)

    def receive(self, now: float) -> list[Message]:
        try:
            return self.session.receive(now) if self.session else []
        except OSError as error:
            self._fail(error, now)
            return []

    def flush(self, now: float) -> None:
        """Sends what waits, and acknowledges what was received."""
        try:
            if self.session:
                self.session.flush()
        except OSError as error:
            self._fail(error, now)

    def hang_up(self) -> None:
        """Closes so that the broker drops our will."""
        if self.session:
            with suppress(OSError):
                self.session.say_goodbye()
        self.close()

    def close(self) -> None:
        if self.session:
            self.session.close()
        self.session = self._attempt = self._subscribed = None
        self.ready = False
        self._asked.clear()

    def _open(self, settings: LinkSettings, attempt: Attempt) -> None:
        """In a thread, since a name can take long to look up."""
        try:
            attempt.put(open_stream(settings))
        except (OSError, EdgeclustError) as error:
            attempt.put(error)
        except Exception as error:  # without an outcome we would never try again
            attempt.put(EdgeclustError(repr(error)))
        self._wake()

    def _adopt(self, attempt: Attempt, now: float) -> None:
        if attempt.empty():
            return
        if isinstance(outcome := attempt.get(), Exception):
            raise outcome
        self._attempt = None
        self.session = Session(outcome, self.settings, self._identity, self._receipts)
        self.due, self._deadline = now + self.settings.keepalive / KEEP_ALIVE_LOOKS, now + CONNECT_TIMEOUT

    def _tend(self, session: Session, now: float) -> None:
        if now >= self.due:
            self.due = now + self.settings.keepalive / KEEP_ALIVE_LOOKS
            session.keep_alive()
        if not session.connected:
            if now > self._deadline:
                raise TimeoutError
            return
        if self._subscribed != self._wanted:
            self._subscribe(session)
        if self._asked:
            self._note_answers(session)
        if not self._asked and not self.ready:
            self.ready, self.since = True, now
            log.info("Connected to the %s at %s", self.name, self.settings.url)

    def _subscribe(self, session: Session) -> None:
        self.problem = ""
        wanted = {each.filter for each in self._wanted}
        held = set(json.decode(self._store.get(self._filters_key) or b"[]"))
        self._store.put(self._filters_key, json.encode(sorted(held | wanted)))
        self._asked |= {session.unsubscribe(old): old for old in held - wanted}
        self._asked |= {session.subscribe(each): each.filter for each in self._wanted}
        self._subscribed = self._wanted

    def _note_answers(self, session: Session) -> None:
        for mid in self._asked.keys() & session.answers.keys():
            topic_filter, refusal = self._asked.pop(mid), session.answers.pop(mid)
            if refusal:
                self._complain(f"the {self.name} does not let us read {topic_filter}; check its ACL")
        if not self._asked:
            self._store.put(self._filters_key, json.encode(sorted(each.filter for each in self._wanted)))

    def _fail(self, error: OSError | EdgeclustError, now: float) -> None:
        why = diagnose(error, self.settings, self.ready)
        if self.ready:
            lasted, self.since = now - self.since > LONGEST_RETRY, now
            self._short_lives = 0 if lasted else self._short_lives + 1
            if lasted:  # a broker that drops us at once is not hammered
                self._retry = FIRST_RETRY
            if self._short_lives >= SUSPICIOUS_SHORT_LIVES:
                why += f", again; does another client have our id, {self._identity.client_id}?"
        what = "lost" if self.ready else "cannot connect to"
        self._complain(f"{what} the {self.name} at {self.settings.url}: {why}")
        self.close()
        self.due = now + self._retry * random.uniform(0.75, 1.0)  # so that a fleet does not return as one
        self._retry = min(self._retry * RETRY_GROWTH, LONGEST_RETRY)

    def _complain(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            log.warning("%s%s", problem[0].upper(), problem[1:])
