"""The node's status and problems, and when they are sent."""

import math
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from edgeclust import __version__, is_compiled
from edgeclust.engine.engine import Engine
from edgeclust.records.status import MAX_LISTED_INCIDENTS, LinkState, NodeView, OpenIncident, Status
from edgeclust.runtime.intake import Intake
from edgeclust.runtime.memory import MIB, Ceiling
from edgeclust.runtime.mqtt.link import Link
from edgeclust.runtime.remote.control import Control
from edgeclust.runtime.state.keeper import Keeper
from edgeclust.runtime.uplink import Uplink, status_publication
from edgeclust.text import counted

STATUS_DELAY = 2.0  # after a change that should not wait for the next regular status
CONFIRM_INTERVAL = 10.0  # regular ones in between go at QoS 0, since the next comes so soon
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


@dataclass
class Health:
    engine: Engine
    intake: Intake
    uplink: Uplink
    keeper: Keeper
    ceiling: Ceiling
    control: Control
    started: float
    _send_at: float = -math.inf
    _confirm_at: float = -math.inf
    _problems: tuple[str, ...] = ()

    def due(self) -> float:
        """Whoever sees "online" may count on being heard, so it waits for an attempt to subscribe."""
        return self._send_at if self.uplink.link.ready and not self.intake.link.connecting else math.inf

    def send_soon(self, now: float, within: float = STATUS_DELAY) -> None:
        self._send_at, self._confirm_at = min(self._send_at, now + within), now

    def advance(self, now: float) -> None:
        if now >= self.due():
            settings = self.engine.settings
            self._send_at = now + settings.publish.status_interval
            confirmed = now >= self._confirm_at
            self._confirm_at = now + CONFIRM_INTERVAL if confirmed else self._confirm_at
            self.uplink.send_first(status_publication(settings.node, self._status(now), qos=int(confirmed)))

    def check(self, now: float) -> str:
        """Call it every second. Returns a line for `systemctl status`."""
        if (problems := self._find_problems(now)) != self._problems:
            self._problems = problems
            self.send_soon(now)
        return "; ".join([f"Watching {counted(len(self.engine.devices), 'device')}", *problems])

    def view(self, now: float) -> NodeView:
        links = self._link_state("broker", self.intake.link), self._link_state("upstream", self.uplink.link)
        return NodeView(node=self.engine.settings.node, status=self._status(now), links=links)

    def _link_state(self, role: Literal["broker", "upstream"], link: Link) -> LinkState:
        since = self.engine.timeline.stamp(max(self.started, link.since))
        url = link.settings.url
        return LinkState(role=role, url=url, connected=link.ready, since=since, problem=link.problem)

    def _status(self, now: float) -> Status:
        return replace(
            engine_status(self.engine, "online", now),
            settings_version=self.control.version,
            uptime=int(now - self.started),
            memory_mb=round(self.ceiling.resident / MIB, 1),
            outbox=len(self.uplink.outbox),
            dropped=dict(self.uplink.outbox.dropped),
            problems=self._find_problems(now),
        )

    def _find_problems(self, now: float) -> tuple[str, ...]:
        links = self.intake.link.problem, self.uplink.link.problem
        parts = self.intake.problem(now), self.uplink.problem(now), self.ceiling.problem(now)
        return tuple(filter(None, [*links, *parts, *self.keeper.problems(now)]))
