"""The daemon's own engine, store, outbox and ceiling on a simulated clock, with no sockets."""

import importlib
import json
import random
from collections import Counter
from pathlib import Path

import psutil

from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Message, Publication
from edgeclust.runtime.health import engine_status
from edgeclust.runtime.memory import Ceiling
from edgeclust.runtime.mqtt.reader import Receipts
from edgeclust.runtime.post import Post
from edgeclust.runtime.state.keeper import LAZY_DELAY, Keeper, restore
from edgeclust.runtime.state.outbox import RANKS, Outbox
from edgeclust.runtime.state.store import Store
from edgeclust.runtime.uplink import status_publication
from edgeclust.settings.load import build

DAY = 86400
FRAMING = 8  # bytes of a QoS 1 PUBLISH besides its topic and payload
PING = 2
POOL = 4000


class Pumps:
    """Payloads of a pump with four features, which idles and works by turns, or overheats."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._idle, self._working, self._hot = (
            [self._payload(*state) for _ in range(POOL)] for state in [(0, 0), (1, 0), (1, 40)]
        )

    def round(self, topics: list[str], step: int, now: float, hot: set[str]) -> list[Message]:
        draws, idle, working = self._rng.choices(range(POOL), k=len(topics)), self._idle, self._working
        return [
            Message(
                topic,
                (self._hot if topic in hot else working if (step + 7 * n) % 50 < 25 else idle)[draw],
                now,
            )
            for n, (topic, draw) in enumerate(zip(topics, draws, strict=True))
        ]

    def _payload(self, working: int, heat: float) -> bytes:
        gauss = self._rng.gauss
        values = {
            "temperature": gauss(40 + 6 * working + heat, 0.3),
            "pressure": gauss(1 + 3 * working, 0.05),
            "current": gauss(0.5 + 7 * working, 0.1),
            "vibration": gauss(0.2 + 2 * working, 0.04),
        }
        return json.dumps({name: round(value, 3) for name, value in values.items()}).encode()


class Box:
    """`sent` counts the bytes that upstream got by kind, and `retained` is what it still holds."""

    def __init__(self, folder: Path, **settings: object) -> None:
        importlib.import_module("edgeclust.runtime.daemon")  # for its memory
        chosen = build({"node": "box", "timezone": "UTC"}, settings)
        self.ceiling = Ceiling(chosen.limits.memory_mb)
        self.engine = Engine(chosen, self.ceiling.engine_budget)
        self.store = Store(folder)
        clock = restore(self.engine, self.store)
        self.start = self._status_at = clock.now()
        self.outbox = Outbox(self.store, self.ceiling.outbox_budget)
        self.online = True
        self.sent: Counter[str] = Counter()
        self.events: Counter[str] = Counter()
        self.retained: set[str] = set()
        self._post = Post(self.engine, self.outbox, self.store, clock)
        self._keeper = Keeper(self.store, self.engine, self.outbox, clock, self._put_receipts)

    def turn(self, messages: list[Message], now: float) -> None:
        """In the order of the daemon's own turn."""
        events = self.engine.handle(messages) + self.engine.advance(now)
        self.events.update(f"{event.kind} {event.state}" for event in events)
        self._post.events(events, now)
        self._keeper.advance(now, at_once=bool(events))
        if self.online:
            self._publish(now)
        while self._keeper.due <= now or (events and self._keeper.due <= now + LAZY_DELAY):
            self._keeper.advance(max(now, self._keeper.due), at_once=False)

    def written(self) -> int:
        """All that the process handed to the kernel, or what the kernel wrote, if that is more."""
        counts = psutil.Process().io_counters()
        return max(counts.write_chars, counts.write_bytes)

    def _publish(self, now: float) -> None:
        settings = self.engine.settings
        if now >= self._status_at:
            self._status_at = now + settings.publish.status_interval
            self._accept(status_publication(settings.node, engine_status(self.engine, "online", now)))
            self.sent["pings"] += PING * round(settings.publish.status_interval / settings.upstream.keepalive)
        while self.outbox or self._post.updates_due() <= now:
            self._post.updates(now)
            while letter := self.outbox.oldest(*RANKS, but=()):
                self._accept(letter.publication)
                self.outbox.remove(letter)

    def _accept(self, publication: Publication) -> None:
        topic = publication.topic
        self.sent[topic.split("/")[2]] += FRAMING + len(topic) + len(publication.payload)
        if "/summary/" in topic:
            (self.retained.add if publication.payload else self.retained.discard)(topic)

    def _put_receipts(self) -> None:
        """As if every message had come at QoS 1."""
        self.store.put("receipts", random.randbytes(len(Receipts().save())))
