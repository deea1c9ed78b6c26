"""Scores the detector on public data, with each choice of models. Prints the tables of docs/detection.md.

.venv/bin/python -m tools.score_detection FOLDER [--seeds 8] [--sensitivity 1.0] [--algorithm both]

docs/detection.md lists what the folder holds.
"""

import argparse
from pathlib import Path

import numpy as np

from edgeclust.detect.policy import Policy
from tools.detection.faults import KINDS, failing_freezer, plant, pumps_running_dry, wrong_time_of_day
from tools.detection.measures import average_precision, nab_score, running_z_score, starts
from tools.detection.series import Series, read, read_all, watch
from tools.markdown import print_table

ALGORITHMS = ("both", "sncstream", "dgstream", "none")
LEARNING = 400  # rows that are not scored
RANKED = {
    "SKAB": "skab/*[0-9].csv.gz",
    "motes": "wsn/*.csv.gz",
    "SMD": "smd/*.csv.gz",
    "GECCO": "gecco2017.csv.gz",
    "Shuttle": "shuttle.csv.gz",
}
DEAD_MOTES = {"9", "10", "11", "12", "14", "16"}

Figures = dict[str, str]


class Data:
    def __init__(self, folder: Path) -> None:
        anomaly, fleet = folder / "anomaly", folder / "fleet"
        self.nab = read_all(anomaly, "nab/*/*.csv.gz")
        self.ranked = {name: read_all(anomaly, pattern) for name, pattern in RANKED.items()}
        (house,) = read(fleet / "appliances_energy.csv.gz")
        self.rooms = [house.only(f"T{n}", f"RH_{n}").rounded(2) for n in range(1, 10)]
        nodes = [node.only("T_air", "T_soil", "H_air", "H_soil") for node in read_all(fleet, "asnx_*.csv.gz")]
        self.healthy = self.rooms + nodes + [mote for mote in self.ranked["motes"] if not mote.labels.any()]
        self.motes = read(fleet / "ulb_no5.csv.gz", "node")
        (lab,) = read(fleet / "intel_lab_temperature.csv.gz")
        lab = lab._replace(times=30 * lab.times)
        self.held_out = [lab.only(name) for name in lab.names]
        self.held_out += read(anomaly / "skab/anomaly-free.csv.gz") + read(fleet / "occupancy.csv.gz")


def labelled(data: Data, policy: Policy) -> Figures:
    nab = nab_score([(series.labels, starts(watch(series, policy).alarms)) for series in data.nab])
    skab = data.ranked["SKAB"]
    truth = np.concatenate([series.labels[LEARNING:] for series in skab])
    alarms = np.concatenate([watch(series, policy).alarms[LEARNING:] for series in skab])
    motes = [mote for mote in data.ranked["motes"] if mote.labels.any()]
    found = sum(mote.labels[starts(watch(mote, policy).alarms)].any() for mote in motes)
    ended_ill = {mote.name for mote in data.motes if watch(mote, policy).alarms[-1]}
    return {
        "NAB standard score": f"{nab:.1f}",
        "SKAB F1": f"{2 * (truth & alarms).sum() / (truth.sum() + alarms.sum()):.3f}",
        "SKAB false-alarm rate": f"{alarms[~truth].mean():.1%}",
        "mote events found": f"{found} of {len(motes)}",
        "dead batteries in alarm at the end; other motes": (
            f"{len(ended_ill & DEAD_MOTES)} of {len(DEAD_MOTES)}; {len(ended_ill - DEAD_MOTES)}"
        ),
    }


def ranking(data: Data, policy: Policy) -> Figures:
    ratios = {}
    for name, group in data.ranked.items():
        ours = theirs = 0.0
        for series in group:
            if (labels := series.labels[LEARNING:]).any():
                ours += average_precision(labels, watch(series, policy).scores[LEARNING:])
                theirs += average_precision(labels, running_z_score(series.values)[LEARNING:])
        ratios[name] = ours / theirs
    ratios["geometric mean"] = float(np.exp(np.log(list(ratios.values())).mean()))
    return {f"ranking against a z-score: {name}": f"{ratio:.2f}×" for name, ratio in ratios.items()}


def quietness(name: str, group: list[Series], policy: Policy) -> Figures:
    alarms = [watch(series, policy).alarms for series in group]
    rows = sum(map(len, alarms))
    incidents, alarmed = sum(len(starts(one)) for one in alarms), sum(one.sum() for one in alarms)
    return {
        f"{name}: incidents in 10,000 readings; time": f"{1e4 * incidents / rows:.2f}; {alarmed / rows:.2%}"
    }


def planted(data: Data, policy: Policy, seeds: int) -> Figures:
    caught: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    shares = []
    for seed in range(seeds):
        random, hits = np.random.default_rng(seed), []
        for room in data.rooms:
            faulty, faults = plant(room, random)
            opened = starts(watch(faulty, policy).alarms)
            for kind, row in faults:
                hits.append(bool(((opened >= row) & (opened < row + KINDS[kind])).any()))
                caught[kind].append(hits[-1])
        shares.append(np.mean(hits))
    overall = f"{np.mean(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"
    by_kind = {f"planted: {kind}": f"{np.mean(hits):.0%}" for kind, hits in caught.items()}
    return {"planted faults found (range over seeds)": overall} | by_kind


def simulated(policy: Policy, seeds: int) -> Figures:
    false, delays = 0, []
    for seed in range(seeds):
        series = failing_freezer(np.random.default_rng(seed))
        opened, failure = starts(watch(series, policy).alarms), starts(series.labels)[0]
        false += int(((opened > 2 * 86400) & (opened < failure)).sum())
        delays.append(min(opened[opened >= failure] - failure, default=np.inf) / 60)
    figures = {
        "freezer: false incidents after day 2": str(false),
        "freezer: minutes to report, median and worst": f"{np.median(delays):.0f}, {max(delays):.0f}",
    }
    for name, make in ("pumps running dry", pumps_running_dry), ("wrong time of day", wrong_time_of_day):
        group = make(np.random.default_rng(0))
        found = sum(series.labels[starts(watch(series, policy).alarms)].any() for series in group)
        figures[name] = f"{found} of {len(group)}"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=8, help="for what is planted or simulated")
    parser.add_argument("--sensitivity", type=float, action="append", help="may be repeated")
    parser.add_argument("--algorithm", choices=ALGORITHMS, action="append", help="none: statistics alone")
    args = parser.parse_args()
    data, columns = Data(args.folder), {}
    for algorithm in args.algorithm or ALGORITHMS:
        for sensitivity in args.sensitivity or [1.0]:
            policy = Policy(algorithm=algorithm, sensitivity=sensitivity)
            columns[f"{algorithm} {sensitivity:g}" if args.sensitivity else algorithm] = (
                labelled(data, policy)
                | ranking(data, policy)
                | quietness("healthy sensors", data.healthy, policy)
                | quietness("held-out sensors", data.held_out, policy)
                | planted(data, policy, args.seeds)
                | simulated(policy, args.seeds)
            )
    figures = next(iter(columns.values()))
    rows = ((figure, *(column[figure] for column in columns.values())) for figure in figures)
    print_table("Detection", ["", *columns], rows)


if __name__ == "__main__":
    main()
