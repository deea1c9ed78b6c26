"""What each request does to the engine."""

import logging
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import NamedTuple

import msgspec

from edgeclust.engine.engine import Engine
from edgeclust.errors import UsageError
from edgeclust.records.control import DescribedMode, Description, Listing, Outcome, Request
from edgeclust.records.events import Incident
from edgeclust.settings.spelling import suggestion
from edgeclust.text import duration
from edgeclust.wildcards import matches

log = logging.getLogger(__name__)

PAGE_BYTES = 48 * 1024
RECENT_INCIDENTS = 10
MAX_WILDCARDS = 8
MAX_NAMES_TO_SUGGEST_FROM = 200

History = Callable[[str | None], Iterable[Incident]]  # of one device or of all, newest first
Answer = Listing | Description | Outcome


class Errand(NamedTuple):
    """A request, with all that it may act on."""

    request: Request
    engine: Engine
    history: History
    now: float


def carry_out(operation: str, errand: Errand) -> Answer:
    """Raises `UsageError` for a request that cannot be met."""
    if operation not in OPERATIONS:
        hint = suggestion(operation, OPERATIONS) or f"; there are {', '.join(OPERATIONS)}"
        raise UsageError(f"{operation!r} is not a request{hint}")
    answer = OPERATIONS[operation](errand)
    if isinstance(answer, Outcome):
        log.info("Request %s: %s", operation, answer.message)
    return answer


def _list(errand: Errand) -> Listing:
    names = [name for name in _matching(errand.engine, errand.request.device) if name > errand.request.after]
    page, size = [], 0
    for name in names:
        page.append(errand.engine.state(name))
        size += len(msgspec.json.encode(page[-1]))
        if size > PAGE_BYTES:
            break
    return Listing(page, more=len(page) < len(names))


def _describe(errand: Errand) -> Description:
    name = _one(errand)
    detail = errand.engine.detail(name)
    recent = [past.closed or past.opened for past in islice(errand.history(name), RECENT_INCIDENTS)]
    modes = msgspec.convert(detail.modes, tuple[DescribedMode, ...], from_attributes=True)
    return Description(detail.state, detail.features, modes, recent)


def _summaries(errand: Errand) -> Outcome:
    engine = errand.engine
    names = _chosen(errand) if errand.request.device else list(engine.devices)
    warm = [name for name in names if engine.devices[name].detector.warm]
    for name in warm:
        engine.resend_summary(name)
    cold = f"; {len(names) - len(warm)} still warming up" if len(warm) < len(names) else ""
    return Outcome(len(warm), f"sending summaries of {_named(warm)}{cold}")


def _mute(errand: Errand) -> Outcome:
    seconds = errand.request.seconds
    if seconds is None:
        raise UsageError("say for how many `seconds`; 0 ends a mute")
    names = _chosen(errand)
    for name in names:
        errand.engine.mute(name, errand.now + seconds)
    done = f"muted {_named(names)} for {duration(seconds)}" if seconds else f"unmuted {_named(names)}"
    return Outcome(len(names), done)


def _accept(errand: Errand) -> Outcome:
    incident = _incident(errand)
    opened = incident.opened
    if opened.kind == "limit":
        raise UsageError("that incident broke a hard limit, which is never learned away; change the limit")
    if opened.device not in errand.engine.devices:
        raise UsageError(f"{opened.device!r} has since been forgotten")
    errand.engine.accept(incident, errand.now)
    return Outcome(1, f"{opened.device} takes incident {opened.id} as normal: {opened.message}")


def _relearn(errand: Errand) -> Outcome:
    names = _chosen(errand)
    for name in names:
        if name in errand.engine.devices:  # making room for one may have shed another
            errand.engine.relearn(name)
    return Outcome(len(names), f"learning {_named(names)} afresh")


def _forget(errand: Errand) -> Outcome:
    names = _chosen(errand)
    for name in names:
        errand.engine.forget(name)
    return Outcome(len(names), f"forgot {_named(names)}")


OPERATIONS: dict[str, Callable[[Errand], Answer]] = {
    "list": _list,
    "describe": _describe,
    "summaries": _summaries,
    "mute": _mute,
    "accept": _accept,
    "relearn": _relearn,
    "forget": _forget,
}


def _incident(errand: Errand) -> Incident:
    """The one with the given id, or else the device's latest. An open one has the fresher readings."""
    wanted = errand.request.incident
    if not wanted and not errand.request.device:
        raise UsageError("name an `incident`, or a `device` for its latest one")
    name = _one(errand) if errand.request.device else None
    ongoing = sorted(errand.engine.open_incidents(), key=lambda found: found.opened.time, reverse=True)
    for incident in chain(ongoing, errand.history(name)):
        if name in (None, incident.opened.device) and (not wanted or wanted == incident.opened.id):
            return incident
    raise UsageError(f"no incident {wanted!r} is on record" if wanted else f"{name!r} has had no incident")


def _matching(engine: Engine, pattern: str | None) -> list[str]:
    if not pattern:
        return sorted(engine.devices)
    if pattern in engine.devices:
        return [pattern]
    if pattern.count("*") > MAX_WILDCARDS:
        raise UsageError(f"a pattern may hold at most {MAX_WILDCARDS} *")
    return sorted(name for name in engine.devices if matches(pattern, name))


def _chosen(errand: Errand) -> list[str]:
    pattern, devices = errand.request.device, errand.engine.devices
    if not pattern:
        raise UsageError("name a `device`, in which * stands for any text")
    if names := _matching(errand.engine, pattern):
        return names
    ending = [name for name in devices if name.endswith(f"/{pattern}")]
    near = suggestion(pattern, islice(devices, MAX_NAMES_TO_SUGGEST_FROM))
    hint = f"; did you mean {ending[0]!r}?" if ending else near
    raise UsageError(f"no device matches {pattern!r}{hint}")


def _one(errand: Errand) -> str:
    names = _chosen(errand)
    if len(names) > 1:
        raise UsageError(f"{errand.request.device!r} matches {len(names)} devices; name one")
    return names[0]


def _named(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names)} devices"
