"""A short visit to a broker, for commands. It never touches a running daemon's session."""

import secrets
import select
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from msgspec.structs import replace

from edgeclust.errors import EdgeclustError
from edgeclust.records.messages import Message, Publication
from edgeclust.runtime.mqtt.diagnosis import diagnose
from edgeclust.runtime.mqtt.filters import Coverage
from edgeclust.runtime.mqtt.reader import Receipts
from edgeclust.runtime.mqtt.session import Identity, Session, Subscription
from edgeclust.runtime.mqtt.stream import CONNECT_TIMEOUT, open_stream
from edgeclust.settings.links import LinkSettings

LONGEST_WAIT = 1.0


class BrokerError(EdgeclustError):
    """The broker could not be reached, turned us away, or went away."""


class DeniedError(BrokerError):
    """The broker's access rules refused a subscription or a publish."""


class Visitor:
    """A clean session under a random id. A message's time is the wall clock's."""

    def __init__(self, link: LinkSettings, filters: Iterable[str] = (), *, retained: bool = True) -> None:
        self._link = link
        self._coverage = Coverage(filters)
        self._retained = retained
        self._inbox: list[Message] = []
        self._connected = False

    def __enter__(self) -> Self:
        identity = Identity(f"edgeclust{secrets.token_hex(7)}")  # as long as every broker must take
        try:
            with self._diagnosed():
                stream = open_stream(self._link)
                self._session = Session(stream, self._link, identity, Receipts())
                deadline = time.monotonic() + CONNECT_TIMEOUT
                while not self._session.connected:
                    self._exchange_until(deadline)
            self._connected = True
            self.subscribe(self._coverage.filters)
        except BaseException:
            if hasattr(self, "_session"):
                self._session.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._session.say_goodbye()
        self._session.close()

    def subscribe(self, filters: Iterable[str], qos: int = 1) -> None:
        """Returns once the broker has answered. Messages that come meanwhile are kept for `receive`."""
        session = self._session
        self._await(
            {
                session.subscribe(Subscription(name, self._retained, qos)): f"subscribe to {name}"
                for name in filters
            }
        )

    def unsubscribe(self, filters: Iterable[str]) -> None:
        for name in filters:
            self._session.unsubscribe(name)

    def publish(self, *publications: Publication) -> None:
        """Returns once the broker has accepted them. Only MQTT 5 tells of a denial."""
        step = self._session.max_in_flight
        for start in range(0, len(publications), step):
            self._await({self._send(one): f"publish to {one.topic}" for one in publications[start:][:step]})

    def receive(self, timeout: float) -> list[Message]:
        """Returns as soon as there are messages, and with none once `timeout` seconds have passed."""
        deadline = time.monotonic() + timeout
        with self._diagnosed():
            while not self._inbox:
                self._exchange(deadline - time.monotonic())
                if time.monotonic() >= deadline:
                    break
        messages, self._inbox = self._inbox, []
        return self._coverage.narrow(messages)

    def _send(self, publication: Publication) -> int:
        try:
            return self._session.publish(replace(publication, qos=1))
        except ValueError as error:
            raise BrokerError(f"cannot publish to {publication.topic}: {error}") from None

    def _await(self, asked: dict[int, str]) -> None:
        deadline = time.monotonic() + CONNECT_TIMEOUT
        with self._diagnosed():
            while asked:
                self._exchange_until(deadline)
                answers, self._session.answers = self._session.answers, {}
                for mid, refusal in answers.items():
                    if (wish := asked.pop(mid, None)) and refusal:
                        raise DeniedError(
                            f"{self._link.url} does not let us {wish} ({refusal.lower()}); check its ACL"
                        )

    def _exchange_until(self, deadline: float) -> None:
        if time.monotonic() >= deadline:
            raise TimeoutError
        self._exchange(deadline - time.monotonic())

    def _exchange(self, timeout: float) -> None:
        session = self._session
        session.keep_alive()
        session.flush()
        poll = select.poll()
        poll.register(session.stream.socket, select.POLLIN | (select.POLLOUT if session.stream.unsent else 0))
        poll.poll(0 if session.answers else 1000 * min(max(timeout, 0), LONGEST_WAIT))
        self._inbox += session.receive(time.time())

    @contextmanager
    def _diagnosed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            what = "lost" if self._connected else "cannot connect to"
            why = diagnose(error, self._link, self._connected)
            raise BrokerError(f"{what} {self._link.url}: {why}") from None
