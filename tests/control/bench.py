"""A `Control` and a real engine, with no broker between them and the test."""

import json
import random

from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Message
from edgeclust.runtime.remote.control import Control
from edgeclust.settings.load import build
from edgeclust.wire.signing import sign

START = 1_800_000_000.0


class Shelf(dict):
    """Stands in for the store."""

    def __init__(self):
        self.writes = 0
        self.history = {}

    def put(self, key, value):
        self[key] = value
        self.writes += 1

    def incidents(self, device):
        return [past for past in reversed(self.history.values()) if device in (None, past.opened.device)]


def local(**tables):
    return build({"node": "shed", "remote": {"enabled": True}}, tables)


class Bench:
    def __init__(self, shelf=None, **tables):
        self.shelf = Shelf() if shelf is None else shelf
        self.control = Control(local(**tables), self.shelf)
        self.engine = Engine(self.control.settings, 50_000_000)
        self.now = START
        self.random = random.Random(1)

    @property
    def sensitivity(self):
        return self.control.settings.detect.sensitivity

    def message(self, name, body, key=None, retain=False):
        topic = f"edgeclust/shed/{name}"
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        return Message(topic, sign(key, topic, payload), self.now, retain)

    def deliver(self, message):
        answers = self.control.handle(message, self.engine, self.now)
        return json.loads(answers[0].payload) if answers else None

    def push(self, version, overlay, key=None, **more):
        return self.deliver(
            self.message("config/desired", {"version": version, "settings": overlay, **more}, key)
        )

    def ask(self, operation, **body):
        return self.deliver(self.message(f"request/{operation}", body))

    def feed(self, device, count, temperature=-18.0):
        """Returns the events, with any that a request caused before."""
        events = self.engine.advance(self.now)
        for _ in range(count):
            self.now += 10
            values = {"temperature": self.random.gauss(temperature, 0.3), "power": self.random.gauss(80, 2)}
            events += self.engine.handle([Message(device, json.dumps(values).encode(), self.now)])
        self.shelf.history |= {past.opened.id: past for past in self.engine.take_history()}
        return [event for event in events if event.state != "notice"]


def sensitivity(value):
    return {"detect": {"sensitivity": value}}
