"""A node as commands on its own box see it: from the running daemon, or else from its store."""

import socket
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from edgeclust.engine.engine import Engine
from edgeclust.errors import EdgeclustError
from edgeclust.records.status import NodeDetail, NodeView, Status
from edgeclust.runtime.health import engine_status
from edgeclust.runtime.state.keeper import restore
from edgeclust.runtime.state.state_dir import InUseError, lock, opened, state_dir
from edgeclust.runtime.state.store import FILE_NAME, Store
from edgeclust.runtime.window import BRIEF, WHOLE, Part, address, parts
from edgeclust.settings.schema import Settings

PATIENCE = 10.0


def node_view(settings: Settings) -> NodeView:
    return _view(_ask(settings, BRIEF))


def node_detail(settings: Settings) -> NodeDetail:
    answer = _ask(settings, WHOLE)
    incidents = {found.opened.id: found for part in answer for found in part.incidents}
    return NodeDetail(
        view=_view(answer),
        devices=tuple(detail for part in answer for detail in part.details),
        incidents=tuple(sorted(incidents.values(), key=lambda found: found.opened.time)),
    )


def _view(answer: list[Part]) -> NodeView:
    if not answer or not (view := answer[-1].view):
        raise EdgeclustError("the daemon broke off its answer; see its log")
    states = [state for part in answer for state in (*part.states, *(one.state for one in part.details))]
    return replace(view, devices=tuple(states))


def _ask(settings: Settings, question: bytes) -> list[Part]:
    folder = state_dir(settings)
    with opened(folder) as directory:
        try:
            return list(_from_daemon(directory, question))
        except (FileNotFoundError, ConnectionError):
            pass
        except OSError as error:
            raise EdgeclustError(f"the daemon in {folder} does not answer: {error}") from None
        try:
            lock(folder, directory, shared=True)
        except InUseError:
            raise EdgeclustError(
                f"a daemon is using {folder}, but does not answer yet; see its log"
            ) from None
        return _from_store(folder, settings, question)


def _from_daemon(directory: int, question: bytes) -> Iterator[Part]:
    with socket.socket(socket.AF_UNIX) as sock, sock.makefile("rb") as answer:
        sock.settimeout(PATIENCE)
        sock.connect(address(directory))
        sock.sendall(question)
        while (size := int.from_bytes(answer.read(4))) and len(data := answer.read(size)) == size:
            yield msgpack.decode(data, type=Part)


def _from_store(folder: Path, settings: Settings, question: bytes) -> list[Part]:
    if not (folder / FILE_NAME).exists():
        raise EdgeclustError(f"no daemon has run in {folder}; name its folder with --state-dir or --config")
    with closing(Store(folder)) as store:
        engine = Engine(settings, sys.maxsize)
        restore(engine, store)
        node = (store.get("node") or settings.node.encode()).decode()
        view = NodeView(node=node, status=_stored_status(engine, store))
        return list(parts(question, engine, store, lambda: view))


def _stored_status(engine: Engine, store: Store) -> Status:
    """Its time is that of the last save."""
    outbox = sum(1 for _ in store.rows("outbox"))
    problems = (f"the store is damaged ({store.damage})",) if store.damage else ()
    return replace(engine_status(engine, "offline", engine.now), outbox=outbox, problems=problems)
