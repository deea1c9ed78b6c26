"""What survives a restart, in SQLite. Changes wait in memory until `commit`."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from msgspec import msgpack

from edgeclust.errors import EdgeclustError
from edgeclust.records.events import Incident

FORMAT = 1
FILE_NAME = "state.db"
MAX_INCIDENTS = 2000
UNWRITTEN_HISTORY_BYTES = 2**20  # while the disk fails
PAGE_OF_INCIDENTS = 20
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: a table is gone
FAILURES = (sqlite3.Error, UnicodeDecodeError)  # the last: its message quotes a garbled schema

Table = Literal["value", "device", "outbox", "incident"]
TABLES: tuple[Table, ...] = ("value", "device", "outbox", "incident")
Key = str | int
Change = tuple[tuple[Table, Key], bytes | None]

READING = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -256;"  # so it needs no shared memory file
WRITING = """
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 2097152;
"""
SCHEMA = "".join(f"CREATE TABLE {table} (key PRIMARY KEY, data BLOB, crc INTEGER);" for table in TABLES)


class Store:
    """Opens the file read-only, and for writing at the first commit, so it can be read on a failed disk.

    Reading never raises: it gives what is whole, and sets `damage`.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.damage = ""
        self._changes: dict[tuple[Table, Key], bytes | None] = {}
        self._incidents: dict[str, bytes] = {}
        self._values: dict[str, bytes] = {}
        self._written: set[tuple[Table, Key]] = set()  # so that removing what never was costs nothing
        self._db: sqlite3.Connection | None = None
        self._writable = False
        self._open_to_read()
        self._values = dict(self.rows("value"))

    @property
    def changed(self) -> bool:
        return bool(self._changes or self._incidents)

    def get(self, key: str) -> bytes | None:
        return self._values.get(key)

    def put(self, key: str, value: bytes) -> None:
        if self._values.get(key) != value:
            self._values[key] = self._changes["value", key] = value

    def rows(self, table: Table) -> Iterator[tuple[Any, bytes]]:
        """As they were last committed, in the order of their last change."""
        for _, key, data in self._select(f"{table} ORDER BY rowid"):
            self._written.add((table, key))
            yield key, data

    def write(self, table: Table, key: Key, data: bytes) -> None:
        self._changes[table, key] = data

    def remove(self, table: Table, key: Key) -> None:
        self._changes.pop((table, key), None)
        if (table, key) in self._written:
            self._changes[table, key] = None

    def record(self, incident: Incident) -> None:
        """Replaces the incident's earlier self."""
        self._incidents.pop(incident.opened.id, None)
        self._incidents[incident.opened.id] = msgpack.encode(incident)

    def incidents(self, device: str | None = None) -> Iterator[Incident]:
        """Newest first, by their last change. Commits may come between two of them."""
        for _, data in self._history():
            incident = msgpack.decode(data, type=Incident)
            if device in (None, incident.opened.device):
                yield incident

    def commit(self, devices: Iterable[tuple[str, bytes]] = ()) -> None:
        """All or nothing, and on the card when it returns. After a `sqlite3.Error` the changes still wait."""
        changes: Iterable[Change] = chain(
            self._changes.items(),
            ((("device", name), data) for name, data in devices),
            ((("incident", key), data) for key, data in self._incidents.items()),
        )
        try:
            with self._open_to_write() as db:
                kept = {place: self._apply(db, *place, data) for place, data in changes}
                if self._incidents:
                    newest = "(SELECT rowid FROM incident ORDER BY rowid DESC LIMIT 1 OFFSET ?)"
                    db.execute(f"DELETE FROM incident WHERE rowid <= {newest}", [MAX_INCIDENTS])
        except sqlite3.Error as error:
            self._note(error)
            self._incidents = _newest(reversed(self._incidents.items()))
            self.close()  # SQLite would stay read-only once the disk is mended
            with suppress(EdgeclustError):
                self._open_to_read()
            raise
        self._written -= kept.keys()
        self._written |= {place for place, exists in kept.items() if exists and place[0] != "incident"}
        self._changes.clear()
        self._incidents.clear()

    def set_aside(self) -> Path:
        """Renames a damaged file and starts a new one, for which values and history wait to be committed."""
        readable = _newest(self._history())
        self.close()
        aside = self.path.with_name(f"damaged-{time.time_ns()}.db")
        for old, new in (self._log_file(), f"{aside}-wal"), (self.path, aside):
            with suppress(FileNotFoundError):
                old.rename(new)
        self.damage = ""
        self._written.clear()
        self._changes = {("value", key): value for key, value in self._values.items()}
        self._incidents = readable
        return aside

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db, self._writable = None, False

    def _open_to_read(self) -> None:
        if not self.path.exists():
            return
        # Neither way takes a lock or makes a file, which a read-only disk would refuse.
        options = "mode=ro&vfs=unix-none" if self._log_file().exists() else "immutable=1"
        try:
            self._db = sqlite3.connect(f"{self.path.absolute().as_uri()}?{options}", uri=True)
            found = self._db.executescript(READING).execute("PRAGMA user_version").fetchone()[0]
        except FAILURES as error:
            self.close()
            self._note(error)
            if not self.damage:
                raise EdgeclustError(f"cannot read {self.path}: {error}") from None
            return
        if found == 0 or found > FORMAT:  # 0: it was cut off while it was being made
            self.close()
        if found > FORMAT:
            raise EdgeclustError(
                f"{self.path} is in format {found}, from a newer edgeclust, and this one reads up to "
                f"{FORMAT}; upgrade edgeclust, or choose another state directory"
            )

    def _open_to_write(self) -> sqlite3.Connection:
        if self._db and self._writable:
            if not self.path.exists():  # SQLite would go on writing to it
                self.damage = "it was deleted"
                raise sqlite3.OperationalError(self.damage)
            return self._db
        self.close()  # first, since the last to close deletes the log, and a reader cannot tell it is not
        self._db = db = sqlite3.connect(self.path, timeout=0)
        if db.executescript(READING + WRITING).execute("PRAGMA user_version").fetchone()[0] == 0:
            db.executescript(f"BEGIN; {SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;")
        self._writable = True
        return db

    def _apply(self, db: sqlite3.Connection, table: Table, key: Key, data: bytes | None) -> bool:
        if data is None:
            db.execute(f"DELETE FROM {table} WHERE key = ?", [key])
        else:
            db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", [key, data, _checksum(key, data)])
        return data is not None

    def _history(self) -> Iterator[tuple[str, bytes]]:
        unwritten = dict(self._incidents)
        yield from reversed(unwritten.items())
        rows, before = "incident WHERE rowid < ? ORDER BY rowid DESC LIMIT ?", 2**62
        while page := list(self._select(rows, before, PAGE_OF_INCIDENTS)):
            if page[-1][0] >= before:  # it would come for ever
                self.damage = "its history is out of order"
                return
            before = page[-1][0]
            yield from ((key, data) for _, key, data in page if key not in unwritten)

    def _select(self, rows: str, *values: int) -> Iterator[tuple[int, Any, bytes]]:
        """SQLite does not notice a flipped bit inside a row, so each has a checksum."""
        query = f"SELECT rowid, key, data, crc FROM {rows}"
        try:
            for rowid, key, data, crc in self._db.execute(query, values) if self._db else ():
                if isinstance(data, bytes) and _checksum(key, data) == crc:
                    yield rowid, key, data
                else:
                    self.damage = "a record fails its checksum"
        except FAILURES as error:
            self.damage = str(error)

    def _note(self, error: Exception) -> None:
        if isinstance(error, UnicodeDecodeError):
            self.damage = "its schema is garbled"
        elif getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE:
            self.damage = str(error)

    def _log_file(self) -> Path:
        return Path(f"{self.path}-wal")


def _checksum(key: Key, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(str(key).encode()))


def _newest(newest_first: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """As many incidents as may wait in memory, oldest first."""
    kept, room = [], UNWRITTEN_HISTORY_BYTES
    for key, data in newest_first:
        if (room := room - len(data)) < 0:
            break
        kept.append((key, data))
    return dict(reversed(kept))
