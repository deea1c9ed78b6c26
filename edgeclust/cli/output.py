"""Files that commands write."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from edgeclust.errors import EdgeclustError, UsageError


@contextmanager
def writing(path: Path, *, source: Path | None = None) -> Iterator[TextIO]:
    """An earlier file is replaced only by a whole new one, and never if it is the `source` being read."""
    if str(path) == "-":
        yield sys.stdout
        return
    if source and source.is_file() and path.is_file() and path.samefile(source):
        raise UsageError(f"{path} is the file being read; write to another")
    direct = path.is_symlink() or (path.exists() and not path.is_file())  # such as /dev/stdout
    draft = path if direct else path.with_name(f".{path.name}.{os.getpid()}")
    failure: type[EdgeclustError] = UsageError
    try:
        with draft.open("w", encoding="utf-8", newline="") as out:
            failure = EdgeclustError
            yield out
        if not direct:
            draft.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise failure(f"cannot write {path}: {error.strerror}") from None
    finally:
        if not direct and draft.exists():
            draft.unlink()
