import math
import socket
import sys

import pytest

from edgeclust.errors import UsageError
from edgeclust.runtime.systemd import Service


@pytest.fixture
def manager(tmp_path, monkeypatch):
    """The socket that systemd would listen on."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listening:
        listening.bind(str(tmp_path / "notify"))
        listening.settimeout(10)
        monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
        monkeypatch.setenv("WATCHDOG_USEC", "600000000")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        yield listening


def test_each_change_is_told_once(manager):
    service = Service()
    service.ready()
    for _ in range(3):
        service.status("3 devices\nSTOPPING=1")
        service.beat()
    service.reloading()
    service.stopping()
    told = [manager.recv(1000).decode().splitlines()[0] for _ in range(5)]
    assert told == ["READY=1", r"STATUS=3 devices\nSTOPPING=1", "WATCHDOG=1", "RELOADING=1", "STOPPING=1"]
    assert service.beat_interval == 150


def test_the_watchdog_of_another_process_is_not_ours(manager, monkeypatch):
    monkeypatch.setenv("WATCHDOG_PID", "0")
    assert Service().beat_interval == math.inf


def test_the_library_is_needed_only_under_systemd(manager, monkeypatch):
    monkeypatch.setitem(sys.modules, "systemd.daemon", None)
    with pytest.raises(UsageError, match="python3-systemd"):
        Service()
    monkeypatch.delenv("NOTIFY_SOCKET")
    Service().ready()
