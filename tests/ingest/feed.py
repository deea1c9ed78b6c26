"""Feeds messages to `Ingest` as the engine does, on a clock that starts at `START`."""

import json
import math

from edgeclust.ingest.ingest import Ingest
from edgeclust.ingest.survey import Survey, values_of
from edgeclust.records.messages import Message, Reading
from edgeclust.settings.load import build
from edgeclust.timeline import Timeline

START = 1_900_000_800  # 2030-03-17T18:00:00Z


class Feed:
    def __init__(self, budget=16 << 20, timezone="UTC", **ingest):
        settings = build({"timezone": timezone, "ingest": ingest})
        self.ingest = Ingest(settings, Timeline(timezone), budget)
        self.survey = Survey(self.ingest)
        self.readings = []
        self.skipped = []

    def send(self, second, topic, payload, retain=False):
        """Text and bytes go as they are, and all else as JSON. Returns why it was skipped, or None."""
        if not isinstance(payload, bytes):
            payload = (payload if isinstance(payload, str) else json.dumps(payload)).encode()
        reason = None
        for outcome in self.survey.handle([Message(topic, payload, START + second, retain)]):
            if isinstance(outcome, Reading):
                self.readings.append(outcome)
            else:
                reason = outcome.skipped
                self.skipped.append([topic, reason])
        return reason

    def rows(self):
        """Ends the input, and gives each reading as its second, its device and its values."""
        self.readings += self.survey.advance(math.inf)
        return [[round(one.time - START, 3), one.device, values_of(one)] for one in self.readings]

    def values(self):
        return [values for _, _, values in self.rows()]

    def times(self):
        return [second for second, _, _ in self.rows()]
