"""The socket in the state directory through which commands on the box look at the daemon."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from msgspec import Struct, msgpack

from edgeclust.engine.engine import Engine
from edgeclust.records.events import Incident
from edgeclust.records.status import NodeView
from edgeclust.records.views import DeviceDetail, DeviceState
from edgeclust.runtime.state.store import Store

log = logging.getLogger(__name__)

BRIEF, WHOLE = b"b", b"w"
MAX_VISITORS = 8
PATIENCE = 20.0
ITEMS_PER_PART = 20


class Part(Struct, frozen=True):
    """An answer comes in parts, so that it holds up no message and needs little memory. `view` ends it."""

    states: tuple[DeviceState, ...] = ()
    details: tuple[DeviceDetail, ...] = ()
    incidents: tuple[Incident, ...] = ()
    view: NodeView | None = None


def address(directory: int) -> str:
    """By way of the open directory, since a socket's path may have only 107 bytes."""
    return f"/proc/self/fd/{directory}/status.sock"


def parts(question: bytes, engine: Engine, store: Store, view: Callable[[], NodeView]) -> Iterator[Part]:
    names = iter(sorted(engine.devices))
    while some := list(islice(names, ITEMS_PER_PART)):
        present = [name for name in some if name in engine.devices]
        if question == WHOLE:
            yield Part(details=tuple(map(engine.detail, present)))
        else:
            yield Part(states=tuple(map(engine.state, present)))
    if question == WHOLE:
        # An open incident comes twice, and with more of its readings from the engine.
        for incidents in store.incidents(), engine.open_incidents():
            while found := tuple(islice(incidents, ITEMS_PER_PART)):
                yield Part(incidents=found)
    yield Part(view=view())


@dataclass
class _Visit:
    deadline: float
    parts: Iterator[Part] | None = None
    unsent: bytes = b""


class Window:
    """Whoever may enter the state directory may look. Nothing here changes the daemon."""

    def __init__(self, directory: int, answer: Callable[[bytes], Iterator[Part]]) -> None:
        self._path = Path(address(directory))
        self._answer = answer
        self._visits: dict[socket.socket, _Visit] = {}
        self._door: socket.socket | None = None
        try:
            self._path.unlink(missing_ok=True)
            self._door = socket.create_server(str(self._path), family=socket.AF_UNIX)
            self._door.setblocking(False)
            self._path.chmod(0o660)
        except OSError as error:
            log.warning("`edgeclust status` will not work: its socket cannot be made (%s)", error)

    def readers(self) -> list[int]:
        asking = [sock.fileno() for sock, visit in self._visits.items() if not visit.parts]
        return [*asking, self._door.fileno()] if self._door and len(self._visits) < MAX_VISITORS else asking

    def writers(self) -> list[int]:
        return [sock.fileno() for sock, visit in self._visits.items() if visit.parts]

    def advance(self, ready: list[int], now: float) -> None:
        if self._door and self._door.fileno() in ready:
            with suppress(OSError):
                sock, _ = self._door.accept()
                sock.setblocking(False)
                self._visits[sock] = _Visit(now + PATIENCE)
        for sock, visit in list(self._visits.items()):
            try:
                if sock.fileno() in ready:
                    self._serve(sock, visit)
                    visit.deadline = now + PATIENCE
                elif now > visit.deadline:
                    raise TimeoutError
            except Exception as error:
                if not isinstance(error, StopIteration | OSError):
                    log.exception("A question from the box could not be answered")
                sock.close()
                del self._visits[sock]

    def close(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _serve(self, sock: socket.socket, visit: _Visit) -> None:
        if not visit.parts:
            visit.parts = self._answer(sock.recv(1))
        if not visit.unsent:
            data = msgpack.encode(next(visit.parts))
            visit.unsent = len(data).to_bytes(4) + data
        visit.unsent = visit.unsent[sock.send(visit.unsent) :]
