"""The ceiling on the whole process: shared out ahead, and checked against what is really resident."""

import logging
import math

import psutil

from edgeclust.engine.engine import Engine
from edgeclust.errors import UsageError

log = logging.getLogger(__name__)

MIB = 2**20
RESERVE = 12 * MIB  # sockets, TLS, SQLite, the largest payload while it is parsed, libraries loaded late
SMALLEST_BUDGET = 3 * MIB
OUTBOX_SHARE = 0.12
ALLOCATOR_SHARE = 0.08  # what fragmentation and headers take
HEADROOM = 4 * MIB
SQUEEZE = 0.9
SHEDDING_SHOWN = 3600.0
LOSSES = ("readings of newcomers turned away", "devices dropped")


class Ceiling:
    """Make it once the daemon's modules are loaded, and before its state is."""

    def __init__(self, limit_mb: int) -> None:
        self._process = psutil.Process()
        self._limit = limit_mb * MIB
        self.resident = self._measure()  # as of the last check
        fixed = self.resident + RESERVE
        free = self._limit - fixed
        if free < SMALLEST_BUDGET:
            least = math.ceil((fixed + SMALLEST_BUDGET) / MIB) + 1
            raise UsageError(f"limits.memory_mb: {limit_mb} is too low to start; it takes {least} or more")
        self.outbox_budget = int(OUTBOX_SHARE * free)
        self.engine_budget = int((1 - OUTBOX_SHARE - ALLOCATOR_SHARE) * free)
        self._mark = self._limit - HEADROOM
        self._losses = 0
        self._lost_at = -math.inf

    def enforce(self, engine: Engine, now: float) -> None:
        """Freed memory is reused but stays resident, so only further growth calls for shedding again."""
        self.resident = resident = self._measure()
        if resident > self._mark:
            log.warning("At %d of %d MiB, so devices get less room", resident // MIB, self._limit // MIB)
            self._mark = resident + MIB // 2
            engine.set_budget(max(int(SQUEEZE * engine.roster.used), SMALLEST_BUDGET // 2))
        if (losses := sum(engine.roster.shed[kind] for kind in LOSSES)) > self._losses:
            if not self.problem(now):
                log.warning("Memory is full, so some devices go unwatched; raise limits.memory_mb")
            self._losses, self._lost_at = losses, now

    def problem(self, now: float) -> str:
        recent = now - self._lost_at < SHEDDING_SHOWN
        return "memory is full, so some devices go unwatched; raise limits.memory_mb" if recent else ""

    def _measure(self) -> int:
        return int(self._process.memory_info().rss)
