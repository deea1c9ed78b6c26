"""`edgeclust cluster`: one algorithm over a table of points."""

import argparse
import gc
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from edgeclust.cli.cluster_passes import Tally, label_static, label_stream
from edgeclust.cli.cluster_table import print_clusters
from edgeclust.cli.output import STDOUT, writing
from edgeclust.cli.table_options import add_table_options, open_table, print_notes
from edgeclust.clustering import ALGORITHMS, Clusterer
from edgeclust.clustering.parameters import GridParameters, NetworkParameters, half_life_for
from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.files.capture import is_capture
from edgeclust.files.source import Source
from edgeclust.files.table import Table
from edgeclust.settings.load import parse_assignment
from edgeclust.settings.spelling import suggestion

PARAMETERS = {"sncstream": NetworkParameters, "dgstream": GridParameters}
PLOT_FORMATS = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV table; - for standard input")
    parser.add_argument(
        "--algorithm", type=str.lower, choices=ALGORITHMS, default="sncstream", help="(default: sncstream)"
    )
    parser.add_argument(
        "--every",
        type=_count,
        metavar="N",
        help="read the file as a stream: old rows fade, and each N rows are labelled once they are learned",
    )
    parser.add_argument(
        "--labels", type=Path, metavar="OUT.csv", help="write each row's cluster, or -1 for an outlier"
    )
    parser.add_argument(
        "--plot", type=Path, metavar="OUT.png", help="draw the points, the outliers and the network or grid"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the algorithm, such as contrast=2 for fewer clusters; may be repeated",
    )
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.plot:
        _check_plot(args.plot, args.labels)
    table = _table(args)
    model = _model(args, len(table.names))
    points = table.points()
    batches = label_stream(model, points, args.every) if args.every else label_static(model, points)
    tally = Tally(args.every, keeps_sample=bool(args.plot))
    gc.set_threshold(100_000)  # rows hold no cycles, and searching them costs a third of the time
    with ExitStack() as stack:
        labels = args.labels and stack.enter_context(writing(args.labels, source=args.file))
        plot = args.plot and stack.enter_context(writing(args.plot, source=args.file))
        if labels:
            labels.write("label\n")
        for batch in batches:
            tally.add(batch)
            if labels:
                labels.write("\n".join(map(str, batch.labels.tolist())) + "\n")
        if plot:
            from edgeclust.cli.cluster_plot import draw

            draw(model, table.names, tally).savefig(plot.buffer, format=args.plot.suffix[1:].lower())
    print_notes(table.notes)
    if args.labels != STDOUT:
        print_clusters(model, table.names, tally)
    return 0


def _table(args: argparse.Namespace) -> Table:
    source = Source(args.file, args.encoding)
    try:
        return open_table(args, source)
    except UsageError:
        if is_capture(source):
            raise UsageError(f"{source.name} holds JSON or messages; `cluster` reads only tables") from None
        raise


def _model(args: argparse.Namespace, dimensions: int) -> Clusterer:
    options: dict[str, Any] = {"half_life": half_life_for(args.every)} if args.every else {}
    for assignment in args.set:
        options |= parse_assignment(assignment)
    known = PARAMETERS[args.algorithm].__struct_fields__
    for name in options.keys() - known:
        hint = suggestion(name, known) or f"; it has {', '.join(known)}"
        raise UsageError(f"--set: {args.algorithm} has no parameter {name!r}{hint}")
    try:
        return ALGORITHMS[args.algorithm](dimensions, **options)
    except ValueError as error:
        raise UsageError(f"--set: {error}") from None


def _check_plot(path: Path, labels: Path | None) -> None:
    """Before the work, which may be long."""
    if path == labels:
        raise UsageError("--labels and --plot name the same file")
    if path.suffix.lower() not in PLOT_FORMATS:
        raise UsageError(f"--plot: the name must end in {', '.join(PLOT_FORMATS)}, unlike {path}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise EdgeclustError("--plot needs matplotlib: pip install matplotlib") from None


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of rows, such as 1000")
    return int(text)
