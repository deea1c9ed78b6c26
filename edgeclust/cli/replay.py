"""`edgeclust replay`: the engine over a table or a capture."""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TextIO

import msgspec

from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.output import STDOUT, writing
from edgeclust.cli.table_options import add_table_options, open_table, print_notes
from edgeclust.errors import UsageError
from edgeclust.files.capture import is_capture
from edgeclust.files.replay import Replay, Step
from edgeclust.files.scores import ScoreFile
from edgeclust.files.source import Source
from edgeclust.files.table import Table
from edgeclust.report.thinning import Tracks
from edgeclust.settings.schema import Settings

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
    _check_outputs(args)
    source = Source(args.file, args.encoding)
    table = _table_of(source, args, settings)
    trials = [settings.detect.sensitivity * factor for factor in TRIAL_FACTORS] if args.report else []
    replay = Replay(settings, scored=bool(args.scores or args.report), sensitivities=trials)
    steps = replay.play_table(table) if table else replay.play_capture(source)
    steps = _with_progress(steps, source, wanted=not (_has_raw_output(args) and sys.stdout.isatty()))
    tracks = Tracks()
    gc.set_threshold(100_000)  # rows hold no cycles, and searching them costs a third of the time
    with _output(args.report, args.file) as page:  # opened first, so that a bad path costs no wait
        with _output(args.scores, args.file) as out:
            scores = out and ScoreFile(out)
            for step in steps:
                if args.json and step.events:
                    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(step.events))
                if scores:
                    scores.write(step.scored, step.places)
                if page:
                    tracks.add(step.scored)
            if scores:
                scores.finish()
        notes = [*(table.notes if table else ()), *replay.notes()]
        if page:
            from edgeclust.report.devices import replay_page

            page.write(replay_page(Path(source.name).name, replay, tracks, notes))
    print_notes(notes)
    if not _has_raw_output(args):
        from edgeclust.cli.findings import print_findings

        print_findings(replay, table)
    return 0


def _check_outputs(args: argparse.Namespace) -> None:
    paths = [path.resolve() for path in (args.scores, args.report, args.json and STDOUT) if path]
    if len(set(paths)) < len(paths):
        raise UsageError("--json, --scores and --report each need a place of their own to write to")
    if args.config and args.config.resolve() in paths:
        raise UsageError(f"{args.config} holds the settings; write to another file")


def _has_raw_output(args: argparse.Namespace) -> bool:
    return args.json or STDOUT in (args.scores, args.report)


def _output(path: Path | None, source: Path) -> AbstractContextManager[TextIO | None]:
    return writing(path, source=source) if path else nullcontext()


def _table_of(source: Source, args: argparse.Namespace, settings: Settings) -> Table | None:
    if not is_capture(source):
        return open_table(args, source, settings.ingest.missing)
    if args.ignore or args.device_column or args.time_column or args.missing:
        raise UsageError(
            f"{source.name} is a capture and has no columns; [ingest] settings choose what is read"
        )
    return None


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
