"""A file as lines of text, gzipped or not, in whatever encoding."""

import codecs
import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes

from edgeclust.errors import UsageError

HEAD_BYTES = 1 << 16
MAX_LINE = 1 << 22  # characters, well above the longest payload that is read
GZIP = b"\x1f\x8b"
# A table has too few letters to tell one code page from another, so only the commonest is a candidate.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class Source:
    """A file that can be read any number of times. A pipe, or `-`, is first copied to a temporary file."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.name = "standard input" if str(path) == "-" else str(path)
        self._path = path
        self._readers: list[IO[bytes]] = []
        with self._plain_errors():
            if str(path) == "-":
                self._keep(sys.stdin.buffer)
            elif not path.is_file():
                with path.open("rb") as pipe:
                    self._keep(pipe)
            self.size = self._path.stat().st_size
        with self._bytes() as stream:
            head = stream.read(HEAD_BYTES)
        self.encoding = _checked(encoding) if encoding else _detected(head)

    @property
    def position(self) -> int:
        """How many of the file's `size` bytes the oldest open reader has taken."""
        return self._readers[0].tell() if self._readers else 0

    @contextmanager
    def lines(self, errors: str = "backslashreplace") -> Iterator[Iterator[str]]:
        """Each line with its ending as a newline. One longer than `MAX_LINE` comes in pieces."""
        with self._bytes() as stream, io.TextIOWrapper(stream, self.encoding, errors) as text:
            yield iter(partial(text.readline, MAX_LINE), "")

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        with self._plain_errors(), self._path.open("rb") as raw:
            self._readers.append(raw)
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek().startswith(GZIP) else raw
            finally:
                self._readers.remove(raw)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, UnicodeError, zlib.error) as error:
            raise UsageError(f"cannot read {self.name}: {getattr(error, 'strerror', 0) or error}") from None

    def _keep(self, pipe: IO[bytes]) -> None:
        self._copy = tempfile.NamedTemporaryFile(prefix="edgeclust-")  # noqa: SIM115  lives as long as self
        shutil.copyfileobj(pipe, self._copy)
        self._copy.flush()
        self._path = Path(self._copy.name)


def _checked(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise UsageError(f"--encoding: {encoding!r} is unknown; try utf-8, cp1252 or utf-16") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _detected(head: bytes) -> str:
    whole_lines = head if len(head) < HEAD_BYTES or b"\0" in head else head.rpartition(b"\n")[0] or head
    best = from_bytes(whole_lines, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    return _checked(best.encoding if best else "utf-8")
