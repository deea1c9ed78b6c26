import logging
import time

import pytest

from edgeclust.runtime.logs import BURST, setup_logging
from edgeclust.settings.remote import LogSettings


@pytest.fixture
def log(monkeypatch):
    logger = logging.getLogger("edgeclust")
    monkeypatch.setattr(logger, "handlers", [])
    level = logger.level
    yield logger.getChild("test")
    logger.setLevel(level)


def test_a_noisy_line_is_cut_off_counted_and_hides_no_other(log, capsys, monkeypatch):
    def complain(count):
        for number in range(count):
            log.warning("bad payload %d, 100%% junk", number)

    setup_logging(LogSettings())
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    complain(BURST + 70)
    log.warning("something else")
    monkeypatch.setattr(time, "monotonic", lambda: 60.0)
    complain(1)
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == BURST + 2
    assert lines[-2].endswith("something else")
    assert lines[-1].endswith("bad payload 0, 100% junk (and 70 more like it)")


def test_outside_text_stays_on_its_line_and_the_level_can_change(log, capsys):
    setup_logging(LogSettings())
    log.debug("unseen")
    setup_logging(LogSettings(level="debug"))
    log.debug("device %s", "a\nforged\x1b[2J")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith(r"device a\nforged\x1b[2J")
