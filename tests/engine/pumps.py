"""Simulated pumps, and an engine that knows them."""

import json
import random

from edgeclust.engine.engine import Engine
from edgeclust.records.messages import Message
from edgeclust.settings.load import build

START = 1_800_000_000.0
PERIOD = 10.0
LEARNED = 500
BUDGET = 64 << 20


def new_engine(budget=BUDGET, **settings):
    return Engine(build({"node": "shed", "timezone": "UTC"}, settings), budget)


def at(step):
    return START + PERIOD * step


def traffic(pumps, steps, heat=0.0, seed=0):
    """Each pump runs for 20 readings and rests for 20."""
    rng, messages = random.Random(f"{seed} {steps}"), []
    for step in steps:
        running = step // 20 % 2
        for pump in pumps:
            values = {
                "bearing": round(35 + 5 * running + heat + rng.gauss(0, 0.2), 2),
                "amps": round(0.3 + 6 * running + rng.gauss(0, 0.05), 2),
            }
            messages.append(Message(f"well/pump-{pump}", json.dumps(values).encode(), at(step)))
    return messages


def trained(pumps, **options):
    engine = new_engine(**options)
    assert engine.handle(traffic(pumps, range(LEARNED))) == []
    return engine


def fever(pumps, steps=range(LEARNED, LEARNED + 5)):
    return traffic(pumps, steps, heat=50)


def told(events):
    return [(event.device, event.kind, event.state) for event in events]
