"""The daemon's loop, and the wiring of its parts.

The order of a turn is the promise that no incident is lost: read, detect, commit, and only then
acknowledge and publish.
"""

import logging
import math
import select
import signal
import time
from collections.abc import Callable
from contextlib import closing, suppress

from msgspec.structs import replace

from edgeclust import __version__
from edgeclust.engine.engine import Engine
from edgeclust.errors import EdgeclustError
from edgeclust.records.events import Event
from edgeclust.records.messages import Publication
from edgeclust.records.status import LinkState, NodeView, Status
from edgeclust.runtime import state_dir
from edgeclust.runtime.control import Control
from edgeclust.runtime.discovery import Discovery
from edgeclust.runtime.health import engine_status
from edgeclust.runtime.intake import Intake
from edgeclust.runtime.keeper import Keeper, restore
from edgeclust.runtime.link import Link, check_files
from edgeclust.runtime.logs import setup_logging
from edgeclust.runtime.memory import MIB, Ceiling
from edgeclust.runtime.outbox import Outbox
from edgeclust.runtime.reader import Receipts
from edgeclust.runtime.store import Store
from edgeclust.runtime.systemd import Service
from edgeclust.runtime.uplink import Uplink, status_publication
from edgeclust.runtime.waiter import Waiter
from edgeclust.runtime.window import Window, parts
from edgeclust.settings.schema import Settings
from edgeclust.wire.codec import event_publication, summary_publication, summary_removal

log = logging.getLogger(__name__)

TICK = 1.0
MESSAGES_PER_TICK = 20_000  # in a flood, memory is checked this often
STALL = 30.0  # a process that stood still for this long has not been listening
STATUS_DELAY = 2.0  # after a change that should not wait for the next regular status
GOODBYE_SECONDS = 2.0


def run_daemon(load_settings: Callable[[], Settings]) -> None:
    """Returns after SIGTERM or SIGINT. `load_settings` is called again on SIGHUP."""
    waiter = Waiter(signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    settings = _checked(load_settings())
    setup_logging(settings.log)
    ceiling = Ceiling(settings.limits.memory_mb)
    folder = state_dir.state_dir(settings)
    state_dir.make(folder)
    with state_dir.opened(folder) as directory:
        state_dir.lock(folder, directory)
        with closing(Store(folder)) as store:
            daemon = Daemon(settings, ceiling, store, directory, waiter)
            while not waiter.signals - {signal.SIGHUP}:
                if waiter.signals:
                    waiter.signals.discard(signal.SIGHUP)
                    daemon.reload(load_settings)
                daemon.turn()
            daemon.stop()


def _checked(settings: Settings) -> Settings:
    check_files(settings.broker)
    check_files(settings.upstream_link)
    return settings


class Daemon:
    def __init__(
        self, local: Settings, ceiling: Ceiling, store: Store, directory: int, waiter: Waiter
    ) -> None:
        self._service = Service()
        self._ceiling, self._store, self._waiter = ceiling, store, waiter
        self._control = Control(local, store)
        self._settings = self._control.settings
        self._engine = engine = Engine(self._settings, ceiling.engine_budget)
        self._clock = restore(engine, store)
        self._started = self._turned = self._clock.now()
        engine.set_listening(False, self._started)
        self._receipts = Receipts(store.get("receipts") or b"")
        self._intake = Intake(Link("broker", waiter.wake, self._receipts, store))
        self._outbox = Outbox(store, ceiling.outbox_budget)
        self._uplink = Uplink(Link("upstream broker", waiter.wake, Receipts(), store), self._outbox)
        self._links = (self._intake.link, self._uplink.link)
        self._keeper = Keeper(store, engine, self._outbox, self._clock, self._put_values)
        self._discovery = Discovery(engine, self._outbox, store)
        self._window = Window(directory, lambda question: parts(question, engine, store, self._view))
        self._due = self._tick_at = self._status_at = -math.inf
        self._tick_after = 0
        self._sensor_socket = -1
        self._problems: tuple[str, ...] = ()
        self._configure_links()
        log.info(
            "edgeclust %s runs as node %s, and knows %d devices from %s",
            *(__version__, local.node, len(engine.devices), store.path.parent),
        )
        self._service.ready()

    def turn(self) -> None:
        """Most turns only read a batch that causes nothing, and skip the rest."""
        engine = self._engine
        ready = self._waiter.wait(self._due - self._clock.now())
        now = self._clock.now()
        if now - self._turned > STALL:
            engine.set_listening(False, self._turned)
        self._turned = now
        events = []
        if ready.pop(self._sensor_socket, None):
            events = engine.handle(self._intake.receive(now))
        if events or ready or now >= self._due or engine.messages >= self._tick_after or self._is_unsettled():
            self._attend(events, ready, now)
        pause = self._intake.acknowledge(now)
        if pause:
            time.sleep(max(0.0, min(pause, self._due - now)))
        elif self._sensor_socket >= 0 and not self._intake.link.session:
            self._due = now

    def reload(self, load_settings: Callable[[], Settings]) -> None:
        self._service.reloading()
        try:
            self._control.reload(self._as_far_as_reloadable(_checked(load_settings())))
        except EdgeclustError as error:
            log.error("Kept the old settings: %s", error)
        else:
            log.info("Reloaded the settings")
            self._send_now(self._control.announce(), self._clock.now())
            self._due = -math.inf
        self._service.ready()

    def stop(self) -> None:
        self._service.stopping()
        now = self._clock.now()
        self._post(self._engine.finish(), now)
        self._keeper.save_all(now)
        self._window.close()
        self._hang_up(self._intake.link)
        self._uplink.send_now(status_publication(self._settings.node, Status(state="offline")), now)
        deadline = now + GOODBYE_SECONDS
        while (now := self._clock.now()) < deadline:
            self._uplink.receive(now)
            self._uplink.take_new_session()
            self._uplink.drain(now)
            if self._uplink.is_drained():
                self._hang_up(self._uplink.link)
                break
            time.sleep(0.005)
        self._keeper.advance(now, at_once=True)
        log.info("Stopped")

    def _is_unsettled(self) -> bool:
        return self._engine.has_news() or self._intake.link.awaits_answers or self._engine.due() < self._due

    def _attend(self, events: list[Event], ready: dict[int, int], now: float) -> None:
        engine, uplink = self._engine, self._uplink
        self._intake.link.advance(now)
        engine.set_listening(self._intake.link.ready, now)
        answers = self._hear_upstream(now)
        if now >= self._tick_at or engine.messages >= self._tick_after:
            self._tick(now)
            answers += self._control.advance(now)
        if self._control.settings is not self._settings:
            self._apply(self._control.settings)
        events += engine.advance(now)
        self._post(events, now)
        self._keeper.advance(now, at_once=bool(events or answers))
        self._send_now(answers, now)
        self._send_status(now)
        if uplink.has_room():
            self._post_updates(now)
        uplink.drain(now)
        self._window.advance(ready, now)
        self._plan()

    def _hear_upstream(self, now: float) -> list[Publication]:
        messages = self._uplink.receive(now)
        answers = []
        if session := self._uplink.take_new_session():
            self._intake.link.retry_now()  # it is often the same broker, and the status waits for both
            self._intake.link.advance(now)
            self._status_at = now
            answers += self._control.announce()
            if not session.resumed:  # then it has lost what we retained, too
                self._discovery.announce()
                for name in self._engine.devices:
                    self._engine.resend_summary(name)
        for message in messages:
            self._discovery.hear(message)
            answers += self._control.handle(message, self._engine, now)
        return answers

    def _tick(self, now: float) -> None:
        self._tick_at = now + min(TICK, self._service.beat_interval)
        self._tick_after = self._engine.messages + MESSAGES_PER_TICK
        self._service.beat()
        self._clock.follow_wall()
        self._ceiling.enforce(self._engine, now)
        while self._engine.faults:
            name, error = self._engine.faults.popleft()
            log.error("The model of %s failed, and the others go on", name, exc_info=error)
        if (problems := self._find_problems(now)) != self._problems:
            self._problems = problems
            self._status_at = min(self._status_at, now + STATUS_DELAY)
        self._service.status("; ".join([f"Watching {len(self._engine.devices)} devices", *problems]))

    def _post(self, events: list[Event], now: float) -> None:
        for name in self._engine.take_forgotten():
            self._store.remove("device", name)
            self._outbox.add(summary_removal(self._settings.node, name))
            self._discovery.forget(name)
        if events:
            self._clock.follow_wall()
        for event in events:
            marked = replace(event, clock_unsynced=self._clock.is_unsynced())
            passing = event.state == "notice" and event.kind != "storm"
            self._outbox.add(event_publication(marked), "notices" if passing else "incidents")
            self._discovery.tell(event, now)
            if not passing:
                self._status_at = min(self._status_at, now + STATUS_DELAY)
                fields = {"DEVICE": event.device, "INCIDENT": event.id}
                log.info("%s %s: %s: %s", event.kind, event.state, event.device, event.message, extra=fields)

    def _post_updates(self, now: float) -> None:
        settings = self._settings
        for summary in self._engine.summaries(now):
            self._outbox.add(summary_publication(settings.node, summary, settings.publish.summary_format))
        self._discovery.advance(now)

    def _send_now(self, publications: list[Publication], now: float) -> None:
        for publication in publications:
            self._uplink.send_now(publication, now)

    def _send_status(self, now: float) -> None:
        if now >= self._status_at and self._can_send_status():
            self._status_at = now + self._settings.publish.status_interval
            self._uplink.send_now(status_publication(self._settings.node, self._status(now)), now)

    def _can_send_status(self) -> bool:
        return self._uplink.link.ready and not self._intake.link.connecting

    def _plan(self) -> None:
        """What to wait for, and until when."""
        uplink, sensors = self._uplink, self._intake.link
        dues = [self._tick_at, self._engine.due(), self._keeper.due, sensors.due, uplink.link.due, uplink.due]
        if self._can_send_status():
            dues.append(self._status_at)
        if uplink.has_room():
            dues += [self._engine.summaries_due(), self._discovery.due]
        self._due = min(dues)
        interests = self._window.interests()
        for link in self._links:
            if link.session:
                stream = link.session.stream
                interests[stream.socket] = select.POLLIN | (select.POLLOUT if stream.unsent else 0)
        self._sensor_socket = sensors.session.stream.socket.fileno() if sensors.session else -1
        self._waiter.watch(interests)

    def _find_problems(self, now: float) -> tuple[str, ...]:
        found = [link.problem for link in self._links]
        found += [self._intake.problem(now), self._uplink.problem(now), self._ceiling.problem(now)]
        return tuple(filter(None, found + self._keeper.problems(now)))

    def _status(self, now: float) -> Status:
        return replace(
            engine_status(self._engine, "online", now),
            settings_version=self._control.version,
            uptime=int(now - self._started),
            memory_mb=round(self._ceiling.resident() / MIB, 1),
            outbox=len(self._outbox),
            dropped=dict(self._outbox.dropped),
            problems=self._find_problems(now),
        )

    def _view(self) -> NodeView:
        links = [
            LinkState(
                role="broker" if link is self._intake.link else "upstream",
                url=link.settings.url,
                connected=link.ready,
                since=self._engine.timeline.stamp(max(self._started, link.since)),
                problem=link.problem,
            )
            for link in self._links
        ]
        return NodeView(node=self._settings.node, status=self._status(self._clock.now()), links=tuple(links))

    def _put_values(self) -> None:
        self._store.put("node", self._settings.node.encode())
        self._store.put("receipts", self._receipts.save())

    def _apply(self, settings: Settings) -> None:
        self._settings = settings
        self._engine.configure(settings)
        self._configure_links()
        self._status_at = -math.inf

    def _configure_links(self) -> None:
        setup_logging(self._settings.log)
        self._discovery.configure(self._settings)
        self._intake.configure(self._settings)
        self._uplink.configure(self._settings, [*self._control.filters, *self._discovery.filters])
        for link in self._links:
            link.advance(self._clock.now())

    def _as_far_as_reloadable(self, new: Settings) -> Settings:
        old = self._settings
        kept = replace(
            new, node=old.node, state=old.state, limits=replace(new.limits, memory_mb=old.limits.memory_mb)
        )
        if kept != new:
            log.warning("A change of node, state.dir or limits.memory_mb takes effect at the next restart")
        return kept

    def _hang_up(self, link: Link) -> None:
        if link.session:
            with suppress(OSError):
                link.session.say_goodbye()
        link.close()
