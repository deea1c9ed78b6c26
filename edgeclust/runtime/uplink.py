"""Publishing upstream: the outbox at a polite rate, and what is only worth sending now."""

import logging
import math
from collections import deque
from collections.abc import Callable

import msgspec

from edgeclust.records.messages import Message, Publication
from edgeclust.records.status import Status
from edgeclust.runtime.allowance import Allowance
from edgeclust.runtime.mqtt.link import Link
from edgeclust.runtime.mqtt.session import TOO_LARGE, Identity, Session, Subscription
from edgeclust.runtime.state.outbox import Letter, Outbox
from edgeclust.runtime.waiter import pause
from edgeclust.settings.schema import Settings
from edgeclust.wire.topics import topic

log = logging.getLogger(__name__)

BURST = 200
PER_SECOND = 90.0  # AWS IoT Core takes 100
SHORT_BACKLOG = 20
MAX_FIRST = 200
FIRST_RETRY = 1.0
LONGEST_RETRY = 60.0
REFUSAL_SHOWN = 600.0
GOODBYE_SECONDS = 2.0
HOPELESS = (TOO_LARGE, "Payload format invalid", "Topic name invalid")  # no second try could do better
HANG_UPS_PER_UPDATE = 3


def status_publication(node: str, status: Status, qos: int = 1) -> Publication:
    payload = {"state": "offline"} if status.state == "offline" else status
    return Publication(topic(node, "status"), msgspec.json.encode(payload), qos, retain=True)


class Uplink:
    """An event that the broker refuses is kept, and tried again before later ones. Updates go on."""

    def __init__(self, link: Link, outbox: Outbox) -> None:
        self.link = link
        self.outbox = outbox
        self.due = math.inf
        self._session: Session | None = None
        self._unanswered: dict[int, Letter | Publication] = {}  # by packet id
        self._first: deque[Publication] = deque(maxlen=MAX_FIRST)
        self._suspects: deque[Letter | Publication | None] = deque(maxlen=HANG_UPS_PER_UPDATE)
        self._allowance = Allowance(BURST, PER_SECOND)
        self._retry = 0.0
        self._retry_at = -math.inf
        self._refusal = ""
        self._refused_topic = ""
        self._refused_at = -math.inf

    def configure(self, settings: Settings, filters: list[str]) -> None:
        link = settings.upstream_link
        client_id = settings.upstream.client_id or f"{link.client_id or f'edgeclust-{settings.node}'}-up"
        will = status_publication(settings.node, Status(state="offline"))
        # It lasts so that we can tell a broker that has lost its memory. At QoS 0 no request waits in it.
        wanted = [Subscription(name, retained=True, qos=0) for name in filters]
        self.link.configure(link, Identity(client_id, lasting=True, will=will), wanted)

    def receive(self, now: float) -> list[Message]:
        messages = self.link.receive(now)
        if session := self._session:
            for mid in list(self._unanswered.keys() & session.answers.keys()):
                self._settle(self._unanswered.pop(mid), session.answers.pop(mid), now)
        return messages

    def take_new_session(self, now: float) -> Session | None:
        """Gives each session once, when it is ready. What the last one left unanswered is sent again."""
        session = self.link.session if self.link.ready else None
        if session is self._session:
            return None
        if self._session:
            self._suspect(next(iter(self._unanswered.values()), None), now)
        self._session = session
        self._unanswered.clear()
        self._first.clear()
        self._retry_at = -math.inf
        return session

    def has_room(self) -> bool:
        """Updates are made only when they can go soon, so they are fresh."""
        return self._session is not None and self.outbox.count("updates") < SHORT_BACKLOG

    def send_first(self, *publications: Publication) -> None:
        """For what is only worth sending now: it goes before the outbox, and is lost with the link."""
        if self._session:
            self._first += publications

    def drain(self, now: float) -> None:
        """Call it only when the outbox's events are on disk, or could not be put there."""
        self.due = math.inf
        session = self._session
        while session and len(self._unanswered) < (1 if self._retry else session.max_in_flight):
            if self._first:
                self._publish(session, self._first.popleft(), now)
            elif not (letter := self._next_letter(now)):
                break
            elif self._allowance.take(now):
                self._publish(session, letter, now)
            else:
                self.due = now + 0.1
                break
        self.link.flush(now)

    def sign_off(self, node: str, clock: Callable[[], float]) -> None:
        """Sends "offline", and the outbox for a moment. If that is not enough, the will stands."""
        self.send_first(status_publication(node, Status(state="offline")))
        deadline = clock() + GOODBYE_SECONDS
        while (now := clock()) < deadline and self.link.session is self._session is not None:
            self.drain(now)
            if not self._unanswered and self.due == math.inf:
                self.link.hang_up()
                return
            pause(0.005)
            self.receive(now)

    def problem(self, now: float) -> str:
        return self._refusal if now - self._refused_at < REFUSAL_SHOWN else ""

    def _next_letter(self, now: float) -> Letter | None:
        """Events go first, so that no update which a broker hangs up on can keep them back."""
        if not self.outbox:
            return None
        sent = {each.number for each in self._unanswered.values() if isinstance(each, Letter)}
        event = self.outbox.oldest("notices", "incidents", but=sent) if now >= self._retry_at else None
        return event or self.outbox.oldest("updates", but=sent)

    def _publish(self, session: Session, item: Letter | Publication, now: float) -> None:
        try:
            mid = session.publish(_publication(item))
            if _publication(item).qos:
                self._unanswered[mid] = item
        except ValueError as error:
            self._complain(_publication(item).topic, str(error), now)
            if isinstance(item, Letter):
                self.outbox.drop(item)

    def _settle(self, item: Letter | Publication, refusal: str, now: float) -> None:
        if refusal:
            advice = "" if refusal in HOPELESS else "; check its ACL"
            self._complain(_publication(item).topic, refusal.lower() + advice, now)
        elif _publication(item).topic == self._refused_topic:
            self._refusal = ""
        if not isinstance(item, Letter):
            return
        if not refusal:
            self.outbox.remove(item)
            self._retry = self._retry if item.rank == "updates" else 0.0
        elif item.rank == "updates" or refusal in HOPELESS:
            self.outbox.drop(item)
        elif now >= self._retry_at:
            self._retry = min(max(2 * self._retry, FIRST_RETRY), LONGEST_RETRY)
            self._retry_at = now + self._retry

    def _suspect(self, unanswered: Letter | Publication | None, now: float) -> None:
        """An MQTT 3.1.1 broker can refuse only by hanging up, so an update gets a few tries."""
        self._suspects.append(unanswered)
        guilty = self._suspects.count(unanswered) == HANG_UPS_PER_UPDATE
        if guilty and isinstance(unanswered, Letter) and unanswered.rank == "updates":
            self._complain(unanswered.publication.topic, "it hangs up each time", now)
            self.outbox.drop(unanswered)

    def _complain(self, refused_topic: str, why: str, now: float) -> None:
        refusal = f"the upstream broker does not let us publish to {refused_topic}: {why}"
        if refusal != self.problem(now):
            log.warning("%s%s", refusal[0].upper(), refusal[1:])
        self._refusal, self._refused_topic, self._refused_at = refusal, refused_topic, now


def _publication(item: Letter | Publication) -> Publication:
    return item.publication if isinstance(item, Letter) else item
