"""Files with a known fault in them."""

import csv
import io
import random
from datetime import UTC, datetime, timedelta

START = datetime(2024, 3, 1, tzinfo=UTC)
ROWS, FAULT = 900, range(700, 760)


def freezer_rows(device="freezer", *, faulty=True, seed=1, rows=ROWS):
    """A reading a minute. The compressor cycles, and during the fault the freezer is far too warm."""
    chance = random.Random(seed)
    for row in range(rows):
        temperature = -18 + chance.gauss(0, 0.3) + 15 * (faulty and row in FAULT)
        power = chance.gauss(90 if row % 30 < 10 else 3, 0.5)
        yield [(START + timedelta(minutes=row)).isoformat(), device, round(temperature, 2), round(power, 1)]


def table_text(rows, header=("time", "device", "temperature", "power")):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return out.getvalue()
