"""A detector to feed by hand, and signals to feed it."""

from datetime import UTC, datetime
from math import pi, sin
from random import Random

from edgeclust.detect.detector import Detector, restore
from edgeclust.detect.policy import Policy
from edgeclust.records.events import Incident, Trace
from edgeclust.timeline import Timeline

HOUR = 3600
DAY = 86400
MONDAY = datetime(2026, 1, 5, tzinfo=UTC).timestamp()


class Watch:
    """A signal is a function of the watch, which gives its time and its noise."""

    def __init__(self, period=60, zone="UTC", start=MONDAY, seed=0, **policy):
        self.period, self.start, self.now = period, start, start
        self.timeline = Timeline(zone)
        self.policy = Policy(**policy)
        self.detector = Detector("device", self.policy, self.timeline)
        self.random = Random(seed)
        self.step = 0
        self.scores = []

    @property
    def hour(self):
        return self.timeline.local(self.now) % DAY / HOUR

    @property
    def is_weekend(self):
        return (self.timeline.local(self.now) // DAY + 3) % 7 >= 5

    def noisy(self, value, deviation=0.1):
        return round(self.random.gauss(value, deviation), 3)

    def send(self, **values):
        events = []
        if self.detector.silent_at <= self.now:
            self.detector.mark_silent(events)
        numbers = [float(value) for value in values.values()]
        self.scores.append(self.detector.observe(self.now, self.now, tuple(values), numbers, events))
        self.now += self.period
        self.step += 1
        return events

    def play(self, signal, readings=0, days=0):
        count = readings or round(days * DAY / self.period)
        return [event for _ in range(count) for event in self.send(**signal(self))]

    def configure(self, **policy):
        self.policy = Policy(**policy)
        self.detector.configure(self.policy)

    def restart(self):
        self.detector = restore("device", self.policy, self.timeline, self.detector.save())

    def accept(self, opened, closed=None, **trace):
        events = []
        times = [0.0] * max(map(len, trace.values()), default=0)
        self.detector.accept(Incident(opened, closed, Trace(times, trace)), self.now, events)
        return events


def learned(signal, days=8, **options):
    watch = Watch(**options)
    watch.play(signal, days=days - 2)
    assert watch.play(signal, days=2) == []
    return watch


def steady(level=-18.0, deviation=0.1):
    return lambda watch: {"temperature": watch.noisy(level, deviation)}


def pump(watch, dry=False, heat=0.0):
    running = dry or watch.step // 23 % 2
    return {
        "current": watch.noisy(0.3 + 6 * running, 0.05),
        "pressure": watch.noisy(1 + 2.5 * (running and not dry), 0.04),
        "temperature": watch.noisy(40 + 5 * running + heat, 0.3),
    }


def office(watch):
    busy = 8 <= watch.hour < 18 and not watch.is_weekend
    return {"power": watch.noisy(900 if busy else 120, 15)}


def outdoors(watch):
    weather = 3 * sin((watch.now - watch.start) / DAY * 0.9)
    return {"temperature": watch.noisy(10 + weather + 4 * sin(2 * pi * (watch.hour - 9) / 24), 0.05)}


def told(events):
    return [(event.kind, event.reason or event.state) for event in events]


ALGORITHMS = ["both", "sncstream", "dgstream"]
OPENED = [("anomaly", "open")]
RECOVERED = [("anomaly", "open"), ("anomaly", "recovered")]
