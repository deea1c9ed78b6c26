"""Long trials of the daemon: python -m tools.soak [kills|year|day]. It exits 1 if a target is missed.

kills   random kill -9 and broker restarts, on real processes: is an incident lost, or opened twice?
year    a simulated year of 1,000 devices that come and go: does memory stay flat?
day     simulated days of 100 devices at a reading a second: how much is written and sent?
"""

import argparse
import importlib
import random
import subprocess
import sys
import tempfile
from pathlib import Path

TRIALS = ("kills", "year", "day")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("trial", nargs="?", choices=TRIALS, help="default: each in turn")
parser.add_argument("--count", type=int, help="of kills (200), or of days (365, and 3)")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()

if not args.trial:  # each in its own process, whose memory is then its own
    codes = [subprocess.call([sys.executable, "-m", "tools.soak", trial, *sys.argv[1:]]) for trial in TRIALS]
    sys.exit(any(codes))
with tempfile.TemporaryDirectory() as folder:
    trial = importlib.import_module(f"tools.soak.{args.trial}")
    met = trial.run(Path(folder), random.Random(args.seed), args.count or trial.COUNT)
print(f"{args.trial}: {'met' if met else 'MISSED'}")
sys.exit(not met)
