"""Files that commands write."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from edgeclust.errors import EdgeclustError, UsageError

STDOUT = Path("-")


@contextmanager
def writing(path: Path, *, source: Path | None = None) -> Iterator[TextIO]:
    """An earlier file is replaced only by a whole new one, and never if it is the `source` being read."""
    if path == STDOUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # it is a file's content, whatever the locale
        yield sys.stdout
        return
    if source and _is_same_file(path, Path("/dev/stdin") if str(source) == "-" else source):
        raise UsageError(f"{path} is the file being read; write to another")
    draft = None
    failure: type[EdgeclustError] = UsageError
    try:
        # A link or a device, such as /dev/stdout, must stay what it is.
        if not path.is_symlink() and (path.is_file() or not path.exists()):
            draft = path.with_name(f".{path.name}.{os.getpid()}")
        with (draft or path).open("w", encoding="utf-8", newline="") as out:
            failure = EdgeclustError
            yield out
        if draft:
            draft.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise failure(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.is_file() and one.samefile(other)
    except OSError:
        return False
