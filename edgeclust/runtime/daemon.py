"""The daemon's loop, and the wiring of its parts.

The order of a turn is the promise that no incident is lost: read, detect, commit, and only then
acknowledge and publish.
"""

import logging
import math
import signal
from collections.abc import Callable
from contextlib import closing

from msgspec.structs import replace

from edgeclust import __version__
from edgeclust.engine.engine import Engine
from edgeclust.errors import EdgeclustError
from edgeclust.records.events import Event
from edgeclust.records.messages import Publication
from edgeclust.runtime.health import Health
from edgeclust.runtime.intake import Intake
from edgeclust.runtime.logs import setup_logging
from edgeclust.runtime.memory import Ceiling
from edgeclust.runtime.mqtt.link import Link, check_files
from edgeclust.runtime.mqtt.reader import Receipts
from edgeclust.runtime.post import Post, is_passing
from edgeclust.runtime.remote.control import Control
from edgeclust.runtime.state import state_dir
from edgeclust.runtime.state.keeper import Keeper, restore
from edgeclust.runtime.state.outbox import Outbox
from edgeclust.runtime.state.store import Store
from edgeclust.runtime.systemd import Service
from edgeclust.runtime.uplink import Uplink
from edgeclust.runtime.waiter import Waiter
from edgeclust.runtime.window import Window, parts
from edgeclust.settings.schema import Settings
from edgeclust.text import counted

log = logging.getLogger(__name__)

TICK = 1.0
MESSAGES_PER_TICK = 20_000  # in a flood, memory is checked this often
STALL = 30.0  # a process that stood still for this long has not been listening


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
        self._clock = clock = restore(engine, store)
        self._turned = now = clock.now()
        engine.set_listening(False, now)
        self._receipts = Receipts(store.get("receipts") or b"")
        self._intake = Intake(Link("broker", waiter.wake, self._receipts, store))
        outbox = Outbox(store, ceiling.outbox_budget)
        self._uplink = Uplink(Link("upstream broker", waiter.wake, Receipts(), store), outbox)
        self._keeper = Keeper(store, engine, outbox, clock, self._put_values)
        self._post = Post(engine, outbox, store, clock)
        self._health = Health(engine, self._intake, self._uplink, self._keeper, ceiling, self._control, now)
        self._window = Window(
            directory, lambda question: parts(question, engine, store, lambda: self._health.view(clock.now()))
        )
        self._due = self._tick_at = -math.inf
        self._tick_after = 0
        self._readers: list[int] = []
        self._writers: list[int] = []
        self._apply(self._settings, now)
        log.info(
            "edgeclust %s runs as node %s, and knows %s from %s",
            *(__version__, local.node, counted(len(engine.devices), "device"), store.path.parent),
        )
        self._service.ready()

    def turn(self) -> None:
        """Most turns only read a batch that causes nothing, and skip the rest."""
        engine, intake = self._engine, self._intake
        left = self._due - self._clock.now()
        # Timers wait for a batch that is gathering, since they would cost a wake-up of their own.
        seconds = intake.pause if intake.pause and left > 0 else left
        sensors = intake.link.readers()
        ready = self._waiter.wait(sensors + self._readers, self._writers, seconds)
        now = self._clock.now()
        if now - self._turned > STALL:
            engine.set_listening(False, self._turned)
        self._turned = now
        events = engine.handle(intake.receive(now)) if ready or intake.pause else []
        others = [] if ready == sensors else ready
        if events or others or now >= self._due or self._is_unsettled():
            self._attend(events, others, now)
        session = intake.link.session
        intake.acknowledge(now)
        if intake.link.session is not session:  # it was lost, and its socket is closed
            self._writers, self._due = [], now

    def reload(self, load_settings: Callable[[], Settings]) -> None:
        self._service.reloading()
        try:
            self._control.reload(self._as_far_as_reloadable(_checked(load_settings())))
        except EdgeclustError as error:
            log.error("Kept the old settings: %s", error)
        else:
            log.info("Reloaded the settings")
            self._uplink.send_first(*self._control.announce())
            self._due = -math.inf
        self._service.ready()

    def stop(self) -> None:
        self._service.stopping()
        now = self._clock.now()
        self._post.events(self._engine.finish(), now)
        self._keeper.save_all(now)
        self._window.close()
        self._intake.link.hang_up()
        self._uplink.sign_off(self._settings.node, self._clock.now)
        self._keeper.advance(now, at_once=True)
        log.info("Stopped")

    def _is_unsettled(self) -> bool:
        engine = self._engine
        is_due = engine.messages >= self._tick_after or engine.due() < self._due
        return is_due or engine.has_news() or self._intake.link.awaits_answers

    def _attend(self, events: list[Event], ready: list[int], now: float) -> None:
        engine, uplink, sensors = self._engine, self._uplink, self._intake.link
        sensors.advance(now)
        engine.set_listening(sensors.ready, now)
        answers = self._hear_upstream(ready, now)
        if now >= self._tick_at or engine.messages >= self._tick_after:
            self._tick(now)
            answers += self._control.advance(now)
        if self._control.settings is not self._settings:
            self._apply(self._control.settings, now)
        events += engine.advance(now)
        self._post.events(events, now)
        # A filter is stored before the broker hears of it, or a crash could leave it subscribed for ever.
        subscribing = sensors.subscribing or uplink.link.subscribing
        self._keeper.advance(now, at_once=bool(events or answers or subscribing))
        uplink.send_first(*answers)
        if not all(map(is_passing, events)):
            self._health.send_soon(now)
        self._health.advance(now)
        if uplink.has_room():
            self._post.updates(now)
        uplink.drain(now)
        self._window.advance(ready, now)
        self._plan()

    def _hear_upstream(self, ready: list[int], now: float) -> list[Publication]:
        messages = self._uplink.receive(now) if ready else []
        self._uplink.link.advance(now)
        answers = []
        if session := self._uplink.take_new_session(now):
            self._intake.link.retry_now()  # it is often the same broker, and the status waits for both
            self._intake.link.advance(now)
            self._health.send_soon(now, 0)
            answers += self._control.announce()
            if not session.resumed:
                self._post.repeat_retained()
        for message in messages:
            self._post.discovery.hear(message)
            try:
                answers += self._control.handle(message, self._engine, now)
            except Exception:  # such as a question about a model that is broken
                log.exception("The message on %s could not be handled", message.topic)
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
        self._service.status(self._health.check(now))

    def _plan(self) -> None:
        """What to wait for, and until when."""
        uplink, sensors = self._uplink, self._intake.link
        dues = self._tick_at, self._engine.due(), self._keeper.due, self._health.due(), uplink.due
        updates = self._post.updates_due() if uplink.has_room() else math.inf
        self._due = min(*dues, updates, sensors.due, uplink.link.due)
        self._readers = uplink.link.readers() + self._window.readers()
        self._writers = sensors.writers() + uplink.link.writers() + self._window.writers()

    def _put_values(self) -> None:
        self._store.put("node", self._settings.node.encode())
        self._store.put("receipts", self._receipts.save())

    def _apply(self, settings: Settings, now: float) -> None:
        self._settings = settings
        setup_logging(settings.log)
        self._engine.configure(settings)
        self._post.discovery.configure(settings)
        self._intake.configure(settings)
        self._uplink.configure(settings, [*self._control.filters, *self._post.discovery.filters])
        self._intake.link.advance(now)
        self._uplink.link.advance(now)
        self._health.send_soon(now, 0)

    def _as_far_as_reloadable(self, new: Settings) -> Settings:
        old = self._settings
        state = replace(new.state, dir=old.state.dir)
        limits = replace(new.limits, memory_mb=old.limits.memory_mb)
        kept = replace(new, node=old.node, state=state, limits=limits)
        if kept != new:
            log.warning("A change of node, state.dir or limits.memory_mb takes effect at the next restart")
        return kept
