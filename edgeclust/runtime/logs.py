"""The daemon's log: to the journal or standard error, and never a flood."""

import logging
import os
import sys
import time
from contextlib import suppress

from edgeclust.runtime.allowance import Allowance
from edgeclust.settings.remote import LogSettings
from edgeclust.text import printable

BURST = 30
LINES_PER_SECOND = 0.1
MAX_LINE = 2000


class RateLimit(logging.Filter):
    """Limits each logging call on its own, so a noisy one cannot hide another. The code bounds the table."""

    def __init__(self) -> None:
        super().__init__()
        self._allowances: dict[tuple[str, int], Allowance] = {}
        self._left_out: dict[tuple[str, int], int] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        call = (record.pathname, record.lineno)
        if not self._allowances.setdefault(call, Allowance(BURST, LINES_PER_SECOND)).take(time.monotonic()):
            self._left_out[call] = self._left_out.get(call, 0) + 1
            return False
        if left_out := self._left_out.pop(call, 0):
            record.msg, record.args = f"{record.getMessage()} (and {left_out} more like it)", ()
        return True


class OneLine(logging.Formatter):
    """Text from outside cannot forge a line or drive a terminal. A traceback keeps its lines."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record)[:MAX_LINE])


def setup_logging(settings: LogSettings) -> None:
    """May be called again to change the level. Upper-case keys of `extra` become journal fields."""
    logger = logging.getLogger("edgeclust")
    logger.setLevel(settings.level.upper())
    if not logger.handlers:
        handler = _handler()
        handler.addFilter(RateLimit())
        logger.addHandler(handler)


def _handler() -> logging.Handler:
    handler: logging.Handler
    if _stderr_is_journal():
        with suppress(ImportError):  # standard error reaches the journal too, only without fields
            from systemd.journal import JournalHandler

            handler = JournalHandler(SYSLOG_IDENTIFIER="edgeclust")
            handler.setFormatter(OneLine())
            return handler
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S"))
    return handler


def _stderr_is_journal() -> bool:
    """Children inherit the variable, so it counts only if it names our own standard error."""
    if "JOURNAL_STREAM" not in os.environ:
        return False
    stream = os.fstat(sys.stderr.fileno())
    return os.environ["JOURNAL_STREAM"] == f"{stream.st_dev}:{stream.st_ino}"
