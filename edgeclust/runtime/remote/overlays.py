"""The remote overlay that is in force: which one wins, and keeping it across restarts."""

import logging
from collections.abc import Iterable
from typing import Protocol

import msgspec

from edgeclust.errors import UsageError
from edgeclust.records.control import Desired, Heading, Reported, Revision
from edgeclust.records.events import Incident
from edgeclust.runtime.mqtt.filters import covers
from edgeclust.settings.load import Table, as_table
from edgeclust.settings.overlay import lay_over
from edgeclust.settings.schema import Settings
from edgeclust.wire.lenient import decode_or_none

log = logging.getLogger(__name__)

STORE_KEY = "overlay"
MAX_EPOCH_STEP = 1000  # so that no mistyped epoch can use them all up
# Brokers hang up on a filter they dislike, which would put the node out of reach of the next overlay.
MAX_FILTER_LEVELS = 32


class Shelf(Protocol):
    """The part of the store that is needed here."""

    def get(self, key: str, /) -> bytes | None: ...

    def put(self, key: str, value: bytes, /) -> None: ...

    def incidents(self, device: str | None, /) -> Iterable[Incident]: ...


class Overlays:
    """`settings` are those in force. `report` answers the last overlay that came, or the stored one."""

    def __init__(self, local: Settings, shelf: Shelf) -> None:
        self._shelf = shelf
        self._accepted = _stored(shelf)
        self.settings = local
        self.rebase(local)

    @property
    def version(self) -> int:
        """Of the overlay in force, and 0 without one."""
        return self._accepted.version if self._accepted and self._in_force else 0

    def rebase(self, local: Settings) -> None:
        """An overlay that new local settings forbid is kept, but is out of force until they allow it."""
        self._local = local
        self._in_force = False
        settings, error = local, ""
        if self._accepted and local.remote.enabled:
            try:
                settings = _fit(local, self._accepted.settings)
                self._in_force = True
            except UsageError as problem:
                error = f"the stored overlay no longer fits the local settings: {problem}"
                log.warning("Using the local settings alone: %s", error)
        self._enforce(settings)
        self.report = self.answer(self._accepted or Heading(version=0), error)

    def offer(self, desired: Desired) -> None:
        """Applies it whole or not at all. One that is delivered again changes nothing."""
        try:
            self._check_order(desired)
            settings = _fit(self._local, desired.settings)
        except UsageError as problem:
            log.warning("Rejected remote settings, version %s: %s", desired.revision, problem)
            self.report = self.answer(desired, str(problem))
            return
        if self._accepted is None or desired.revision != self._accepted.revision:
            self._shelf.put(STORE_KEY, msgspec.json.encode(desired))
            log.info("Applied remote settings, version %s", desired.revision)
        self._accepted, self._in_force = desired, True
        self._enforce(settings)
        self.report = self.answer(desired, "")

    def answer(self, heading: Heading, error: str) -> Reported:
        overlay: Table = self._accepted.settings if self._accepted and self._in_force else {}
        return Reported(
            version=heading.version,
            epoch=heading.epoch,
            transaction=heading.transaction,
            status="rejected" if error else "applied",
            error=error,
            newest=self._newest(),
            overlay=overlay,
            settings=as_table(self.settings),
        )

    def _newest(self) -> Revision:
        return self._accepted.revision if self._accepted else Revision()

    def _check_order(self, desired: Desired) -> None:
        newest = self._newest()
        if desired.revision < newest:
            raise UsageError(
                f"version {desired.revision} is older than version {newest}; "
                "`edgeclust push --reset-version` starts the count again"
            )
        if desired.revision == newest and self._accepted and desired.settings != self._accepted.settings:
            raise UsageError(f"version {newest} was already used for other settings")
        if desired.epoch > newest.epoch + MAX_EPOCH_STEP:
            raise UsageError(f"epoch {desired.epoch} is too far ahead of epoch {newest.epoch}")

    def _enforce(self, settings: Settings) -> None:
        if settings != self.settings:  # the daemon reconfigures when it sees a new object
            self.settings = settings


def _fit(local: Settings, overlay: Table) -> Settings:
    settings = lay_over(local, overlay)
    allowed = local.broker.topics
    for wanted in (each for each in settings.broker.topics if each not in allowed):
        if wanted.count("/") >= MAX_FILTER_LEVELS:
            raise UsageError(f"broker.topics: {wanted!r:.100} has more than {MAX_FILTER_LEVELS} levels")
        if not any(covers(wide, wanted) for wide in allowed):
            raise UsageError(
                f"broker.topics: {wanted!r} reaches beyond the local topics ({', '.join(allowed):.200}), "
                "which an overlay can only narrow"
            )
    return settings


def _stored(shelf: Shelf) -> Desired | None:
    saved = shelf.get(STORE_KEY)
    desired = decode_or_none(saved, Desired) if saved else None
    if saved and desired is None:
        log.warning("The stored overlay is damaged, and is left out")
    return desired
