"""Summaries with only the keys that every publisher must send."""

import json
from random import Random

from edgeclust.fleet.census import Census
from edgeclust.records.messages import Message


def cooler(name, rng, degrees=-18.0, watts=110.0):
    degrees += rng.gauss(0, 0.4)
    idle = rng.uniform(0.55, 0.7)
    modes = [
        (idle, [rng.gauss(3, 0.2), degrees], [0.4, 0.6]),
        (1 - idle, [watts * rng.gauss(1, 0.03), degrees - 1], [4, 0.6]),
    ]
    clusters = [{"id": n, "weight": w, "center": c, "spread": s} for n, (w, c, s) in enumerate(modes)]
    return {"device": name, "features": ["power", "temperature"], "clusters": clusters}


def coolers(word, count, **how):
    rng = Random(f"{word} {count} {how}")
    return [cooler(f"site/{word}-{rng.randrange(10**9)}", rng, **how) for _ in range(count)]


def published(summaries, encode=lambda summary: json.dumps(summary).encode(), per_node=4):
    return [
        (f"edgeclust/node-{n // per_node}/summary/{summary['device']}", encode(summary))
        for n, summary in enumerate(summaries)
    ]


def census_of(messages, retain=True):
    census = Census()
    for topic, payload in messages:
        raw = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        census.take(Message(topic, raw, 0, retain))
    return census
