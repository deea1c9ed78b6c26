"""What a device holds once its models are full. The engine runs alone, so that weeks take seconds."""

import gc
from multiprocessing import get_context

import psutil

from edgeclust.constants import DAY
from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Message
from edgeclust.settings.load import build
from tools.benchmarks.machines import NOISE, Machines
from tools.sample_payloads import START

DEVICES = 1000
PERIOD = 900
DAYS = 21


def ageing():
    """Resident memory of 1,000 devices of four features, after three weeks of four readings an hour."""
    yield "devices", "KB each"
    for name, noise in (("with three modes", NOISE), ("whose noise fills the network", 50 * NOISE)):
        with get_context("spawn").Pool(1) as fresh_process:
            yield name, fresh_process.apply(_bytes_each, [noise]) / 1000


def _bytes_each(noise):
    engine, machines = Engine(build({}), 1 << 30), Machines(DEVICES, noise=noise)
    machines.messages(1)
    before = _resident()
    for now in range(START, int(START + DAYS * DAY), PERIOD):
        engine.handle([Message(topic, payload, now) for topic, payload in machines.messages(1)])
        while engine.summaries_due() <= now:
            engine.summaries(now)
        engine.take_urgent()
        list(engine.take_history())
    return (_resident() - before) / DEVICES


def _resident():
    gc.collect()
    return psutil.Process().memory_info().rss
