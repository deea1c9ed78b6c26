"""`edgeclust replay`: the engine over a table or a capture."""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec

from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.output import writing
from edgeclust.cli.table_options import add_table_options, open_table, print_notes
from edgeclust.errors import UsageError
from edgeclust.files.capture import is_capture
from edgeclust.files.replay import Replay, Step
from edgeclust.files.scores import ScoreFile
from edgeclust.files.source import Source
from edgeclust.report.thinning import Tracks

TRIAL_FACTORS = (0.5, 0.7, 1.5, 2)  # of the sensitivity, for the report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a CSV table or a capture; - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print every event as JSON, one a line")
    parser.add_argument("--scores", type=Path, metavar="OUT.csv", help="write each reading's score")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a web page of what was found")
    add_table_options(parser, devices=True)
    add_settings(parser, "node")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    source = Source(args.file, args.encoding)
    table = None if is_capture(source) else open_table(args, source)
    if not table and (args.ignore or args.device_column or args.time_column):
        raise UsageError(
            f"{source.name} is a capture and has no columns; [ingest] settings choose what is read"
        )
    if args.scores and args.scores == args.report:
        raise UsageError("--scores and --report name the same file")
    trials = [settings.detect.sensitivity * factor for factor in TRIAL_FACTORS] if args.report else []
    replay = Replay(settings, scored=bool(args.scores or args.report), sensitivities=trials)
    steps = replay.play_table(table) if table else replay.play_capture(source)
    tracks = Tracks()
    gc.set_threshold(100_000)  # rows hold no cycles, and searching them costs a third of the time
    with ExitStack() as stack:
        scores = args.scores and ScoreFile(stack.enter_context(writing(args.scores, source=args.file)))
        page = args.report and stack.enter_context(writing(args.report, source=args.file))
        for step in _with_progress(steps, source, wanted=not (args.json and sys.stdout.isatty())):
            if args.json and step.events:
                sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(step.events))
            if scores:
                scores.write(step.scored, step.places)
            if page:
                tracks.add(step.scored)
        if scores:
            scores.finish()
        notes = [*(table.notes if table else ()), *replay.notes()]
        clock = table.clock if table else replay.capture_clock()
        if page:
            from edgeclust.report.devices import replay_page

            page.write(replay_page(Path(source.name).name, replay, tracks, clock, notes))
    print_notes(notes)
    if not args.json and Path("-") not in (args.scores, args.report):
        from edgeclust.cli.findings import print_findings

        print_findings(replay, table, clock)
    return 0


def _with_progress(steps: Iterator[Step], source: Source, *, wanted: bool) -> Iterator[Step]:
    if not wanted or not sys.stderr.isatty():
        yield from steps
        return
    from rich.progress import Progress

    from edgeclust.cli.terminal import console

    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Replaying", total=None)
        for step in steps:
            if position := source.position:  # it has none while sorted rows are replayed
                progress.update(task, completed=position, total=source.size)
            yield step
