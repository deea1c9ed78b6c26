"""A year of 1,000 devices, of which three a day are replaced, with passing names and upstream outages."""

import random
import resource
from pathlib import Path

from edgeclust.runtime.memory import MIB
from tools.soak.simulation import DAY, Box, Pumps

COUNT = 365
DEVICES = 1000
ROUNDS_A_DAY = 48
REPLACED_A_DAY = 3
FAULTS_A_DAY = 5
PASSERS_A_ROUND = 1
OFFLINE_DAYS_A_MONTH = 3
SETTLED_AFTER = 90  # days: by then as many devices expire as come
MOST_GROWTH = 0.03


def run(folder: Path, rng: random.Random, days: int) -> bool:
    pumps, box = Pumps(rng), Box(folder, publish={"summary_interval": DAY})
    topics = [f"plant/pump-{number}" for number in range(DEVICES)]
    resident = []
    print("   day  MiB resident  devices  retained  store MB  written MB a day")
    for day in range(1, days + 1):
        for place in rng.sample(range(DEVICES), REPLACED_A_DAY):
            topics[place] = f"plant/pump-{place}-{day}"
        box.online = day % 30 not in range(10, 10 + OFFLINE_DAYS_A_MONTH)
        faulty = set(rng.sample(topics, FAULTS_A_DAY))
        for step in range((day - 1) * ROUNDS_A_DAY, day * ROUNDS_A_DAY):
            now = box.start + step * DAY / ROUNDS_A_DAY
            passers = [f"beacon/{rng.getrandbits(48):012x}" for _ in range(PASSERS_A_ROUND)]
            box.turn(
                pumps.round(topics + passers, step, now, faulty if step % ROUNDS_A_DAY < 6 else set()), now
            )
            box.ceiling.enforce(box.engine, now)
        resident.append(box.ceiling.resident / MIB)
        if day % 30 == 0 or day == days:
            size = sum(path.stat().st_size for path in folder.iterdir())
            print(
                f"{day:6} {resident[-1]:13.1f} {len(box.engine.devices):8} {len(box.retained):9} "
                f"{size / 1e6:9.1f} {box.written() / day / 1e6:17.1f}",
                flush=True,
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    growth = max(resident) / max(resident[:SETTLED_AFTER]) - 1
    limit = box.engine.settings.limits.memory_mb
    print(f"  peak {peak:.1f} of {limit} MiB; growth after day {SETTLED_AFTER}: {growth:.1%}")
    print(f"  {box.engine.readings:,} readings; events {dict(box.events)}")
    print(f"  shed {dict(box.engine.roster.shed)}; dropped {dict(box.outbox.dropped)}")
    return peak <= limit and growth <= MOST_GROWTH
