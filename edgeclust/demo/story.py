"""What happens in the demo, and when. All that is said of a device comes from the daemon."""

import time
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import NamedTuple

import msgspec

from edgeclust.demo.devices import DEVICES
from edgeclust.demo.site import Site
from edgeclust.records.events import Event
from edgeclust.records.messages import Publication
from edgeclust.records.views import DeviceDetail
from edgeclust.runtime.local import node_detail

READINGS_PER_SECOND = 50
READINGS_PER_SCENE = 10


class Fault(NamedTuple):
    device: str
    steps: range
    what: str


FAULTS = (
    Fault("cellar/pump", range(550, 650), "The well runs dry."),
    Fault("kitchen/freezer", range(850, 950), "The freezer's compressor fails."),
    Fault("loft/fan", range(1150, 1250), "A bearing of the fan wears out."),
)
LAST_STEP = 1450
LEARNED = "It has learned each device's normal modes."


class Scene(NamedTuple):
    """`news` has the narrator's sentences and the daemon's events since the last scene."""

    seconds: float
    news: list[str | Event]
    devices: tuple[DeviceDetail, ...]


def scenes(site: Site) -> Iterator[Scene]:
    """Plays the devices for as long as it is read. A slow machine slows the story, and skips none of it."""
    step, started, learned = 0, time.monotonic(), False

    def is_broken(name: str) -> bool:
        return any(fault.device == name and step in fault.steps for fault in FAULTS)

    devices = {name: run(Random(name), partial(is_broken, name)) for name, run in DEVICES.items()}
    while True:
        news: list[str | Event] = []
        for _ in range(READINGS_PER_SCENE):
            news += _narration(step)
            site.visitor.publish(*(Publication(n, msgspec.json.encode(next(d))) for n, d in devices.items()))
            step += 1
            while (wait := started + step / READINGS_PER_SECOND - time.monotonic()) > 0:
                news += _events(site, wait)
        news += _events(site, 0)
        details = node_detail(site.settings).devices
        if not learned and (learned := sum(one.state.warm_up >= 1 for one in details) == len(DEVICES)):
            news.append(LEARNED)
        yield Scene(time.monotonic() - started, news, details)


def _events(site: Site, wait: float) -> list[Event]:
    heard = site.visitor.receive(wait)
    return [msgspec.json.decode(one.payload, type=Event) for one in heard if one.topic.endswith("/event")]


def _narration(step: int) -> list[str]:
    lines = {
        0: f"{len(DEVICES)} simulated devices start to publish. edgeclust is told nothing of them.",
        LAST_STEP: "That was the tour. On your own broker: edgeclust run --broker mqtt://HOST",
    }
    for fault in FAULTS:
        lines |= {fault.steps.start: fault.what, fault.steps.stop: "It is repaired."}
    return [lines[step]] if step in lines else []
