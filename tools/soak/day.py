"""What 100 devices at one reading a second cost the card and the uplink, under default settings."""

import random
from pathlib import Path

from tools.soak.simulation import DAY, FRAMING, Box, Pumps

COUNT = 3
DEVICES = 100
FAULT_EVERY, FAULT_LASTS = 3600, 60  # seconds
MOST_WRITTEN = 100e6
LEAST_SAVING = 500


def run(folder: Path, rng: random.Random, days: int) -> bool:
    pumps, box, met = Pumps(rng), Box(folder), True
    topics = [f"plant/pump-{number}" for number in range(DEVICES)]
    print(f"{DEVICES} devices at a reading a second, and an incident every hour")
    for day in range(days):
        written, raw = box.written(), 0
        box.sent.clear()
        box.events.clear()
        for second in range(day * DAY, (day + 1) * DAY):
            hour, within = divmod(second, FAULT_EVERY)
            hot = {topics[hour % DEVICES]} if 0 <= within - FAULT_EVERY / 2 < FAULT_LASTS else set()
            messages = pumps.round(topics, second, box.start + second, hot)
            raw += sum([FRAMING + len(message.topic) + len(message.payload) for message in messages])
            box.turn(messages, box.start + second)
        written, sent = box.written() - written, box.sent.total()
        print(
            f"  day {day + 1}: wrote {written / 1e6:.1f} MB; sent {sent / 1e3:.0f} KB of {raw / 1e6:.0f} MB, "
            f"{raw / sent:,.0f}× fewer\n    bytes {dict(box.sent)}\n    events {dict(box.events)}"
        )
        met = met and written < MOST_WRITTEN and raw / sent >= LEAST_SAVING
    return met
