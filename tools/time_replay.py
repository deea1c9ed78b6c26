"""Times `edgeclust replay` and its report page: python -m tools.time_replay [--rows N]"""

import argparse
import random
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from tests.report.browser import chromium, drawn
from tools.command_cost import cost_of

START = datetime(2024, 3, 10)


def write_table(path, rows, *, german=False):
    """A freezer read every second, which thaws once."""
    chance = random.Random(1)
    with path.open("w") as out:
        out.write("time;temperature;power;pressure\n".replace(";", ";" if german else ","))
        for row in range(rows):
            moment, running = START + timedelta(seconds=row), row % 1800 < 600
            thawed = 0.7 < row / rows < 0.701
            means = (-18 - running + 9 * thawed, 3 + 90 * running, 1013)
            cells = ",".join(f"{chance.gauss(mean, 0.3):.2f}" for mean in means)
            if german:
                out.write(f"{moment:%d.%m.%Y %H:%M:%S};{cells.replace(',', ';').replace('.', ',')}\n")
            else:
                out.write(f"{moment.isoformat()},{cells}\n")
    return path


def replay(label, rows, *arguments):
    seconds, mib = cost_of("replay", *arguments)
    print(f"{label:36} {seconds:6.2f} s CPU {rows / seconds:10,.0f} rows/s {mib:5.0f} MiB")


def open_page(path):
    with chromium() as browser:
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        started = time.monotonic()

        def tell(label):
            metrics = {one["name"]: one["value"] for one in session.send("Performance.getMetrics")["metrics"]}
            print(
                f"{label:36} {metrics['TaskDuration']:6.2f} s CPU {time.monotonic() - started:6.2f} s in all"
            )

        page.goto(path.as_uri())
        tell(f"page of {path.stat().st_size / 1e6:.1f} MB, first screen")
        drawn(page)
        tell("every chart")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, page = write_table(folder / "long.csv", rows), folder / "page.html"
        replay("300 rows", 300, write_table(folder / "short.csv", 300))
        replay(f"{rows:,} rows", rows, table)
        replay("with --scores", rows, table, "--scores", folder / "scores.csv")
        replay("day-first dates, decimal commas", rows, write_table(folder / "de.csv", rows, german=True))
        replay("with --report", rows, table, "--report", page)
        open_page(page)


if __name__ == "__main__":
    main()
