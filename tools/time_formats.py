"""Times the way from a message to a reading, for each format, beside plain JSON of the same size.

Run it with the project's Python: .venv/bin/python -m tools.time_formats
It fails if a JSON or bare-number format costs more than twice as much as plain JSON.
"""

import argparse
import gc
import random
import sys
import time
import tracemalloc
from collections import deque
from itertools import count, repeat
from string import ascii_lowercase

from edgeclust import is_compiled
from edgeclust.engine.engine import Engine
from edgeclust.ingest.ingest import Ingest
from edgeclust.records.messages import Message, Reading
from edgeclust.settings.schema import Settings
from tools.sample_payloads import FIELDS, HELD_TO_TARGET, OTHERS, PERIOD, START, Format, encoded, plain

MESSAGES = 4000  # timed in each run
BUDGET = 1 << 30
MOST = 2.0  # times plain JSON


def traffic(form: Format, devices: int, names: tuple[str, ...] = FIELDS) -> tuple[list[Message], ...]:
    """The messages to warm up on, and those to time."""
    rng = random.Random(1)
    warm: list[Message] = []
    timed: list[Message] = []
    for step in count():
        if len(timed) >= MESSAGES:
            break
        for n in range(devices):
            now = START + PERIOD * (step + n / devices)
            values = {name: round(rng.uniform(10, 99), 3) for name in names}
            for topic, payload in form(n, int(now), values):
                (warm if step < 4 else timed).append(Message(topic, encoded(payload), now))
    return warm, timed


def of_size(size: float, seed: int) -> tuple[str, ...]:
    """Names for an object of numbers that is about `size` bytes long."""
    fields = max(1, round(size / 19))
    rng, length = random.Random(seed), max(1, round((size - 1) / fields) - 10)
    return tuple("".join(rng.choices(ascii_lowercase, k=length)) for _ in range(fields))


def plain_loads(devices: int, size: float) -> list[tuple[list[Message], ...]]:
    """Several, since names that collide in the decoder's cache would make plain JSON look slow."""
    return [traffic(plain, devices, of_size(size, seed)) for seed in range(3)]


def read_all(ingest: Ingest, messages: list[Message], readings: list[Reading]) -> None:
    """Without a loop in Python, which the engine does not have either."""
    deque(map(ingest.read, messages, repeat(readings)), maxlen=0)


def cost(warm: list[Message], timed: list[Message]) -> float:
    """Nanoseconds of CPU time for each message, with the flushes that joining needs."""
    ingest = Engine(Settings(timezone="UTC"), BUDGET).ingest
    read_all(ingest, warm, [])
    readings: list[Reading] = []
    batches = [timed[start : start + 20] for start in range(0, len(timed), 20)]
    made = 0
    start = time.process_time_ns()
    for batch in batches:
        read_all(ingest, batch, readings)
        made += len(readings)
        readings.clear()
    spent = time.process_time_ns() - start
    if made < len(timed) / 5:
        sys.exit(f"messages like {timed[0]} gave only {made} readings")
    return spent / len(timed)


def best(runs: int, *loads: tuple[list[Message], ...]) -> list[float]:
    """The loads take turns, so that a busy moment of the machine hits them alike."""
    return [
        min(column) for column in zip(*([cost(*load) for load in loads] for _ in range(runs)), strict=True)
    ]


def bytes_per_device(form: Format, devices: int = 1000) -> float:
    warm, _ = traffic(form, devices)
    ingest = Engine(Settings(timezone="UTC"), BUDGET).ingest
    tracemalloc.start()
    read_all(ingest, [Message(one.topic.encode().decode(), one.payload, one.time) for one in warm], [])
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / devices


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", help="only these formats (default: all, and how cost scales)")
    parser.add_argument("--runs", type=int, default=15, help="the least time of so many is reported")
    args = parser.parse_args()
    print(f"{'Compiled' if is_compiled() else 'Not compiled'}; 100 devices with 4 measurements each.\n")
    print("| format | bytes | ns a message | plain JSON, ns | ratio |\n| --- | ---: | ---: | ---: | ---: |")
    missed = []
    for name, form in (HELD_TO_TARGET | OTHERS).items():
        if args.formats and name not in args.formats:
            continue
        load = traffic(form, 100)
        size = sum(len(message.payload) for message in load[1]) / len(load[1])
        own, *bases = best(args.runs, load, *plain_loads(100, size))
        base = min(bases)
        print(f"| {name} | {size:.0f} | {own:.0f} | {base:.0f} | {own / base:.1f} |", flush=True)
        if name in HELD_TO_TARGET and own > MOST * base:
            missed.append(name)
    if not args.formats:
        print("\n| JSON devices | features | ns a message |\n| ---: | ---: | ---: |")
        for devices, features in ((1, 4), (100, 4), (10_000, 4), (100, 20), (100, 100)):
            own = min(best(args.runs, *plain_loads(devices, 19 * features)))
            print(f"| {devices:,} | {features} | {own:.0f} |", flush=True)
        whole, apart = bytes_per_device(plain), bytes_per_device(HELD_TO_TARGET["bare number"])
        print(f"\nBytes a device: {whole:,.0f} with JSON, {apart:,.0f} with a topic for each field.")
    if missed:
        print(f"\nOver {MOST:g} times plain JSON: {', '.join(missed)}")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
