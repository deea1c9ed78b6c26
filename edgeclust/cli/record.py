"""`edgeclust record`: a broker's messages, as a capture."""

import argparse
import gzip
import math
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from edgeclust.cli.listening import add_seconds, listening
from edgeclust.cli.options import add_settings, load_settings
from edgeclust.cli.output import STDOUT
from edgeclust.errors import EdgeclustError, UsageError
from edgeclust.files.capture import capture_line
from edgeclust.ingest.limits import MAX_PAYLOAD
from edgeclust.records.messages import Message
from edgeclust.text import counted, printable

END_TOPIC = "$record/end"  # never read, but it moves a replay's clock on
QUIET_END = 60.0  # seconds without a message in which a device could have been reported silent
TOO_LARGE = b" " * (MAX_PAYLOAD + 1)  # for a payload that was not received whole; JSON would escape zeros

Output = BinaryIO | gzip.GzipFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="the capture; compressed if it ends in .gz; - for standard output",
    )
    add_seconds(parser, "until Ctrl-C")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    add_settings(parser, "broker", "topic")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    path: Path = args.file
    piped = path == STDOUT
    if not piped and not args.force and path.is_file() and path.stat().st_size:
        raise UsageError(f"{path} exists; choose another name, or replace it with --force")
    with listening(settings.broker, args.seconds or math.inf, progress=not piped) as batches:
        try:
            with _open(path) as output:
                count = write_batches(batches, output)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise EdgeclustError(f"cannot write {path}: {error.strerror}") from None
    print(f"Recorded {counted(count, 'message')} to {printable(str(path))}.", file=sys.stderr)
    return 0


def _open(path: Path) -> AbstractContextManager[Output]:
    if path == STDOUT:
        return nullcontext(sys.stdout.buffer)
    try:
        return gzip.open(path, "wb", compresslevel=4) if path.suffix == ".gz" else path.open("wb")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def write_batches(batches: Iterator[list[Message]], output: Output) -> int:
    """Flushes whenever the broker is quiet, so that the file can be read while it grows."""
    count, last, unflushed = 0, math.inf, False
    for batch in batches:
        for message in batch:
            if len(message.payload) > MAX_PAYLOAD:
                message = Message(message.topic, TOO_LARGE, message.time, message.retain)
            output.write(capture_line(message))
            last = message.time
        count += len(batch)
        if unflushed and not batch:
            output.flush()
        unflushed = bool(batch)
    if time.time() - last > QUIET_END:
        output.write(capture_line(Message(END_TOPIC, b"", time.time())))
    return count
