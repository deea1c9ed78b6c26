"""The status, as far as the engine and the store can tell it."""

from typing import Literal

from msgspec.structs import replace

from edgeclust import __version__, is_compiled
from edgeclust.engine.engine import Engine
from edgeclust.records.status import MAX_LISTED_INCIDENTS, OpenIncident, Status
from edgeclust.runtime.store import Store

COMPILED = is_compiled()


def engine_status(engine: Engine, state: Literal["online", "offline"], now: float) -> Status:
    opened = sorted(engine.open_events(), key=lambda event: event.time, reverse=True)
    return Status(
        state=state,
        time=engine.timeline.stamp(now),
        version=__version__,
        compiled=COMPILED,
        remote=engine.settings.remote.enabled,
        interval=engine.settings.publish.status_interval,
        messages=engine.messages,
        readings=engine.readings,
        devices=len(engine.devices),
        open_incidents=len(opened),
        open=tuple(
            OpenIncident(event.id, event.device, event.kind, event.time, event.message)
            for event in opened[:MAX_LISTED_INCIDENTS]
        ),
        memory_limit_mb=engine.settings.limits.memory_mb,
        skipped=dict(engine.skipped),
        shed=dict(engine.roster.shed),
    )


def stored_status(engine: Engine, store: Store) -> Status:
    """Of a daemon that is not running. Its time is that of the last save."""
    outbox = sum(1 for _ in store.rows("outbox"))
    problems = (f"the store is damaged ({store.damage})",) if store.damage else ()
    return replace(engine_status(engine, "offline", engine.now), outbox=outbox, problems=problems)
