"""The experiments on what is found."""

import numpy as np

from edgeclust.clustering import ALGORITHMS, SNCStream
from edgeclust.clustering.parameters import half_life_for
from tools.evaluate_clustering import data, measures
from tools.evaluate_clustering.peers import installed
from tools.evaluate_clustering.runs import WINDOW, mean, run
from tools.evaluate_clustering.shapes import SHAPES, generate
from tools.evaluate_clustering.streams import rbf
from tools.markdown import print_table

KINDS = tuple(ALGORITHMS.values())
HALF_LIFE = half_life_for(WINDOW)
SEEDS = range(101, 106)  # not those on which the constants were chosen
SWEEP_ROWS = 10_000
PEER_ROWS = 5000
PEER_SECONDS = 4


def _stream(kind, stream, **options):
    return run(kind(half_life=HALF_LIFE, **options), *stream, window=WINDOW)


def shapes(args):
    sets = data.load(args.data, data.SHAPE_SETS)
    results = {name: [run(kind(), *one) for kind in KINDS] for name, one in sets.items()}
    if results:
        results["mean"] = list(map(mean, zip(*results.values(), strict=True)))
    rows = (
        (
            name,
            f"{pair[0].classes:.0f}",
            *(f"{r.ari:.2f} / {r.purity:.2f} / {r.f1:.2f} / {r.clusters:.0f}" for r in pair),
        )
        for name, pair in results.items()
    )
    header = ["set", "classes", *(kind.title for kind in KINDS)]
    print_table("Public shape sets: ARI / purity / F1 / clusters", header, rows)


def generated(_):
    scores = {
        name: [np.mean([run(kind(), *generate(name, seed)).ari for seed in SEEDS]) for kind in KINDS]
        for name in SHAPES
    }
    rows = [(name, *pair) for name, pair in scores.items() if min(pair) < 0.95]
    rows.append((f"mean of all {len(scores)} kinds", *np.mean(list(scores.values()), axis=0)))
    title = f"Generated shapes, {len(SEEDS)} seeds each: ARI, of the kinds under 0.95"
    header = ["kind", *(kind.title for kind in KINDS)]
    print_table(title, header, ((name, *(f"{ari:.2f}" for ari in pair)) for name, *pair in rows))


def streams(args):
    sets = {f"RBF {size}-d": [rbf(size, seed) for seed in SEEDS] for size in data.DIMENSIONS}
    sets |= {name: [one] for name, one in data.load(args.data, data.REAL_STREAMS).items()}

    def rows():
        for name, variants in sets.items():
            for kind in KINDS:
                r = mean([_stream(kind, one) for one in variants])
                scores = f"{r.cmm:.3f}", *(f"{score:.2f}" for score in (r.ari, r.purity, r.f1))
                costs = f"{r.learning:.1f} + {r.labelling:.1f}", f"{r.kibibytes:.0f}"
                yield name, kind.title, *scores, f"{r.clusters:.1f} of {r.classes:.1f}", *costs

    header = ["stream", "", "CMM", "ARI", "purity", "F1", "clusters", "µs to learn + label", "KiB"]
    print_table("Streams", header, rows())


def _sweep(args, name, values, cell=lambda r: f"{r.cmm:.2f} / {r.ari:.2f}", shown="CMM / ARI"):
    rows = (
        (title, *(cell(_stream(SNCStream, stream, **{name: value})) for value in values))
        for title, stream in data.streams(args.data, SWEEP_ROWS).items()
    )
    print_table(f"By `{name}`: {shown}", ["stream", *values], rows)


def distances(args):
    _sweep(args, "distance", ["l2", "l1", "fractional", "cosine", "mahalanobis"])


def omega(args):
    _sweep(args, "omega", [1, 2, 4, 8, 12, 20])


def period(args):
    _sweep(args, "period", [1, 16, 50, 500], lambda r: f"{r.cmm:.2f} / {r.learning:.1f}", "CMM / µs to learn")


def rewiring(_):
    def row(distance, every):
        points, classes = rbf(5, length=SWEEP_ROWS)
        models = [
            SNCStream(half_life=HALF_LIFE, distance=distance, rewiring=how) for how in ("dissipation", "full")
        ]
        results = [run(model, points, classes, window=every) for model in models]
        kept, exact = (set(model.picture(()).edges) for model in models)
        cells = [f"{r.ari:.3f} / {r.labelling * every / 1000:.1f}" for r in results]
        return distance, every, *cells, f"{len(kept & exact) / len(kept | exact):.1%}"

    rows = (row(distance, every) for distance in ("l2", "fractional") for every in (100, 1000))
    header = ["distance", "points between answers", "dissipation", "full", "edges in common"]
    print_table("Rewiring on RBF 5-d: ARI / ms for an answer", header, rows)


def peers(args):
    contenders = installed(args.moa)

    def scores(points, classes, window):
        """Ours; then each peer at its defaults and at its best setting for this set."""
        k = measures.count(classes[-(window or 0) :])
        how = {"window": window, "labelled": WINDOW}
        ours = [[run(kind(half_life=window and HALF_LIFE), points, classes, **how)] for kind in KINDS]
        return ours + [
            [run(make(one, k), points, classes, seconds=PEER_SECONDS, **how) for one in settings]
            for make, settings in contenders.values()
        ]

    def best(results):
        return max(filter(None, results), key=lambda r: r.ari, default=None)

    def ari(results):
        return [result.ari if result else 0 for result in (results[0], best(results))]

    names = [*(kind.title for kind in KINDS), *contenders]
    if sets := data.load(args.data, data.SHAPE_SETS):
        by_model = list(zip(*(scores(*one, None) for one in sets.values()), strict=True))
        rows = []
        for name, by_set in zip(names, by_model, strict=True):
            default, tuned = np.mean(list(map(ari, by_set)), axis=0)
            cost = mean(list(filter(None, map(best, by_set))))
            slow = sum(results.count(None) for results in by_set)
            size = f"{cost.kibibytes:.0f}" if cost.kibibytes else ""
            rows.append((name, f"{default:.2f}", f"{tuned:.2f}", f"{cost.learning:.1f}", size, slow))
        header = ["", "default ARI", "tuned ARI", "µs to learn", "KiB", "runs too slow"]
        print_table("Peers on the public shape sets", header, rows)
    rows = (
        (name, *(f"{r.cmm:.2f} / {r.ari:.2f}" if r else "too slow" for r in map(best, scores(*one, WINDOW))))
        for name, one in data.streams(args.data, PEER_ROWS).items()
    )
    print_table("Tuned peers on streams: CMM / ARI", ["stream", *names], rows)
