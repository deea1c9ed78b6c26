"""`edgeclust inspect`: how messages are read. It learns and publishes nothing."""

import argparse
import math
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
from rich.table import Table
from rich.text import Text

from edgeclust.cli.listening import add_seconds, listening
from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.terminal import cell, console, table
from edgeclust.errors import UsageError
from edgeclust.ingest import limits, reasons
from edgeclust.ingest.ingest import Ingest
from edgeclust.ingest.survey import MAX_TOPICS, Seen, Skipped, Survey, values_of
from edgeclust.records.messages import Reading
from edgeclust.runtime.mqtt.filters import covers
from edgeclust.runtime.mqtt.visitor import BrokerError
from edgeclust.settings.links import BrokerSettings
from edgeclust.settings.schema import Settings
from edgeclust.text import counted, duration, number
from edgeclust.timeline import Timeline

DEFAULT_SECONDS = 30.0
BUDGET = 256 << 20
BATCH = 256
SHOWN_DEVICES = 200
SHOWN_TOPICS = 4  # for each reason
SHOWN_LENGTH = 120  # of a topic
HINTS = {
    reasons.RETAINED: "old news; read when sent again",
    reasons.FIRST_COUNT: "a rate takes two counts",
    reasons.NO_BIRTH: "read after the node's next birth",
    reasons.TOO_LARGE: f"over {limits.MAX_PAYLOAD >> 10} KiB or {limits.MAX_RECORDS} records",
    reasons.TOO_DEEP: f"over {limits.MAX_DEPTH} levels",
    reasons.TOO_MANY_FEATURES: f"over {limits.MAX_FEATURES}; a rule can ignore some",
}

Outcomes = Sequence[Reading | Skipped]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a capture, or - (default: listen to the broker)"
    )
    add_seconds(parser, f"{DEFAULT_SECONDS:g}; with --json, until Ctrl-C")
    parser.add_argument("--json", action="store_true", help="print a line for each reading and each skip")
    parser.add_argument("--all", action="store_true", help="list every device and skipped topic")
    add_settings(parser, "broker", "topic")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    if args.file and (args.seconds or vars(args)["setting:broker.url"]):
        raise UsageError("--broker and --seconds are for listening; give them or a FILE, not both")
    survey = Survey(Ingest(settings, Timeline(settings.timezone), BUDGET))
    if args.file:
        steps = _from_capture(survey, args.file, vars(args)["setting:broker.topics"])
    else:
        span = args.seconds or (math.inf if args.json else DEFAULT_SECONDS)
        steps = _from_broker(survey, settings.broker, span, progress=not args.json)
    lost = None
    try:
        for outcomes in steps:
            if args.json:
                _print_lines(outcomes)
    except BrokerError as error:
        if not survey.messages:
            raise
        lost = error  # what came before is still worth showing
    last = survey.advance(math.inf)
    if args.json:
        _print_lines(last)
    else:
        _print_tables(survey, settings, everything=args.all, live=not args.file)
    if lost:
        raise lost
    return 0


def _from_capture(survey: Survey, file: Path, filters: list[str] | None) -> Iterator[Outcomes]:
    from edgeclust.files.capture import read_capture

    messages = read_capture(file)
    if filters:
        messages = (one for one in messages if any(covers(wanted, one.topic) for wanted in filters))
    while batch := list(islice(messages, BATCH)):
        yield survey.handle(batch)


def _from_broker(survey: Survey, broker: BrokerSettings, span: float, progress: bool) -> Iterator[Outcomes]:
    with listening(broker, span, progress=progress) as batches:
        for batch in batches:
            yield survey.handle(batch) if batch else survey.advance(time.time())


def _print_lines(outcomes: Outcomes) -> None:
    lines = [
        {"device": one.device, "time": one.time, "values": values_of(one)}
        if isinstance(one, Reading)
        else one
        for one in outcomes
    ]
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(lines))
    sys.stdout.buffer.flush()


def _print_tables(survey: Survey, settings: Settings, *, everything: bool, live: bool) -> None:
    out = console()
    if survey.devices:
        out.print(_devices(survey.devices, None if everything else SHOWN_DEVICES))
    if survey.skipped:
        out.print(_skips(survey, None if everything else SHOWN_TOPICS))
    out.print(
        f"{counted(survey.messages, 'message')}: {counted(survey.readings, 'reading')} of "
        f"{counted(len(survey.devices), 'device')}, {survey.skipped.total():,} skipped."
    )
    if live and not survey.messages:
        topics = " ".join(settings.broker.topics)
        out.print(
            cell(f"Nothing came on {topics}. Check the filter and the broker's ACL, or raise --seconds.")
        )
    elif live and reasons.RETAINED in survey.skipped:
        out.print("Some devices may report less often than this; raise --seconds to see them.")


def _devices(devices: dict[str, Seen], most: int | None) -> Table:
    made = table("device", "format", ">readings", ">every", "features, with their last values", title="Read")
    for name in sorted(devices)[:most]:
        seen = devices[name]
        features = (
            cell(feature) + cell(f"={number(value)}", "dim") for feature, value in seen.values.items()
        )
        made.add_row(
            cell(name, "bold"),
            cell(seen.format),
            f"{seen.readings:,}",
            _every(seen.interval()),
            Text("  ").join(features),
        )
    if made.row_count < len(devices):
        made.caption = f"and {len(devices) - made.row_count:,} more; --all lists them"
    return made


def _skips(survey: Survey, most: int | None) -> Table:
    made = table("why", ">messages", "topics", title="Skipped")
    for reason, count in survey.skipped.most_common():
        topics = survey.skipped_topics[reason]
        lines = [
            cell(topic if len(topic) <= SHOWN_LENGTH else f"{topic[:SHOWN_LENGTH]}…")
            for topic, _ in topics.most_common(most)
        ]
        if len(topics) == MAX_TOPICS:
            lines.append(cell("and many more; --json lists them", "dim"))
        elif len(lines) < len(topics):
            lines.append(cell(f"and {len(topics) - len(lines)} more; --all lists them", "dim"))
        why = [cell(reason), *([cell(HINTS[reason], "dim")] if reason in HINTS else [])]
        made.add_row(Text("\n").join(why), f"{count:,}", Text("\n").join(lines))
    return made


def _every(interval: float | None) -> str:
    if interval is None:
        return ""
    return duration(interval) if interval >= 10 else f"{number(interval, 2)} s"
