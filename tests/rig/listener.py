"""What an operator upstream hears."""

import json
import re
import threading
from contextlib import suppress

import msgspec

from edgeclust.runtime.mqtt.visitor import BrokerError, Visitor
from tests.rig.daemon import NODE
from tests.rig.waiting import wait_for


class Listener:
    """Keeps all that a broker sends on `filters`. `latest` is by topic, less `edgeclust/<node>/`."""

    def __init__(self, link, filters):
        self.messages, self.latest, self.events = [], {}, []
        self._visitor = Visitor(link, filters)
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self):
        self._visitor.__enter__()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join()
        self._visitor.__exit__()

    def json(self, name):
        return json.loads(self.latest.get(name) or "{}")

    def opened(self, kind="anomaly"):
        return [event for event in self.events if (event["kind"], event["state"]) == (kind, "open")]

    def wait_state(self, state):
        wait_for(f"status {state}", lambda: self.json("status").get("state") == state)

    def wait_problem(self, words):
        wait_for(f"the problem {words!r}", lambda: words in " ".join(self.json("status").get("problems", ())))

    def wait_healthy(self):
        wait_for("no problems", lambda: self.json("status").get("problems") == [])

    def wait_opened(self, *numbers):
        """Until these freezers, and no others, have opened one anomaly each."""
        names = sorted(f"site/freezer-{number}" for number in numbers)
        wait_for(f"incidents on {names}", lambda: {event["device"] for event in self.opened()} >= set(names))
        assert sorted({event["id"]: event["device"] for event in self.opened()}.values()) == names

    def wait_closed(self):
        """Returns the first close."""
        return wait_for("a close", lambda: [event for event in self.events if event["state"] == "closed"])[0]

    def wait_readings(self, count):
        wait_for(f"{count} readings", lambda: self.json("status").get("readings", 0) >= count)

    def _listen(self):
        with suppress(BrokerError):
            while self._open:
                for message in self._visitor.receive(0.05):
                    name = message.topic.removeprefix(f"edgeclust/{NODE}/")
                    if re.fullmatch("edgeclust/[^/]+/event", message.topic):
                        self.events.append(msgspec.json.decode(message.payload))
                    self.messages.append(message)
                    self.latest[name] = message.payload
