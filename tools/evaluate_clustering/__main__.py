"""The evaluation of the SNCStream+ and DGStream papers. Prints the tables of docs/clustering-results.md.

python -m tools.evaluate_clustering [--data FOLDER] [--moa moa.jar] [EXPERIMENT ...]
"""

import argparse
import os
from pathlib import Path


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads would count as CPU time
    from tools.evaluate_clustering import quality, timing

    steps = [quality.shapes, quality.generated, quality.streams, quality.distances, quality.omega]
    steps += [quality.period, quality.rewiring, timing.speed, timing.endurance, timing.command, quality.peers]
    experiments = {step.__name__: step for step in steps}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("chosen", nargs="*", metavar="EXPERIMENT", help=f"of {', '.join(experiments)}")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the public sets, as data.py names them")
    parser.add_argument("--moa", type=Path, metavar="JAR", help="adds MOA's peers; needs Java and JPype")
    args = parser.parse_args()
    if unknown := set(args.chosen) - experiments.keys():
        parser.error(f"no such experiment: {', '.join(unknown)}")
    for name in args.chosen or experiments:
        experiments[name](args)


main()
