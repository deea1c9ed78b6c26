"""A failing disk, a wrong clock, too much input and a broken model, each under the real daemon."""

import os
import resource
import signal
import subprocess
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest

from tests.rig import COMMAND, LEARNED, freezers, patched, thaw, wait_for

YEAR = 365 * 86400
QUICK_RETRY = patched("from edgeclust.runtime.state import keeper; keeper.RETRY_DELAY = 0.1")
FAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)


class Card:
    """A small file system on the state directory, in a mount namespace that ends with the test."""

    def __init__(self, site):
        self.folder = site.state_dir()
        self.folder.mkdir()
        script = 'mount -t tmpfs -o size=2m card "$0" && echo mounted && cat'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = site.enter_context(
            subprocess.Popen(["unshare", "-rm", "sh", "-c", script, self.folder], **pipes)
        )
        if not holder.stdout.readline():
            pytest.skip("this user may not make a mount namespace")
        self.enter = [
            "nsenter",
            f"--target={holder.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
            f"--wdns={Path.cwd()}",
        ]
        self.filler = Path(f"/proc/{holder.pid}/root{self.folder}/filler")

    def fill(self):
        with suppress(OSError):
            self.filler.write_bytes(bytes(4 << 20))

    def remount(self, mode):
        subprocess.run([*self.enter, "mount", "-o", f"remount,{mode}", "card", self.folder], check=True)


def goes_on_and_catches_up(site, broker, out, daemon, mend, command):
    """Of a daemon that knows three freezers, and cannot write."""
    broker.send(thaw(0))
    out.wait_opened(0)
    out.wait_problem("cannot write to")
    assert "detecting and publishing go on" in daemon.log()
    mend()
    daemon.wait_log("being saved again")
    out.wait_healthy()
    daemon.crash()
    site.daemon(broker, command=command)
    broker.send(thaw(0, LEARNED + 40) + thaw(1))
    out.wait_opened(0, 1)


def test_a_disk_whose_writes_fail(site, broker, out):
    daemon = site.trained(broker, out, 3, command=QUICK_RETRY)

    def limit(size):  # the log is shorter than the store
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(4096)
    goes_on_and_catches_up(site, broker, out, daemon, lambda: limit(resource.RLIM_INFINITY), COMMAND)


@pytest.mark.parametrize("when", ["before the first start", "while running", "before a restart"])
def test_a_full_disk(site, broker, out, when):
    card = Card(site)
    command = card.enter + QUICK_RETRY
    if when == "before the first start":
        card.fill()
    daemon = site.trained(broker, out, 3, command=command)
    if when == "before a restart":
        daemon.stop()
        card.fill()
        daemon = site.daemon(broker, command=command)
    elif when == "while running":
        card.fill()
    goes_on_and_catches_up(site, broker, out, daemon, card.filler.unlink, command)


@pytest.mark.parametrize("end", ["stop", "crash"])
def test_a_read_only_disk(site, broker, out, end):
    card = Card(site)
    command = card.enter + QUICK_RETRY
    getattr(site.trained(broker, out, 3, command=command), end)()
    card.remount("ro")
    daemon = site.daemon(broker, command=command)
    goes_on_and_catches_up(site, broker, out, daemon, lambda: card.remount("rw"), command)


def test_a_store_that_this_user_may_not_write(site, broker, out):
    site.trained(broker, out, 3).crash()
    command = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0) + QUICK_RETRY

    def allow(mode):
        for path in site.state_dir().iterdir():
            path.chmod(mode)
        site.state_dir().chmod(mode | 0o100)

    allow(0o400)
    daemon = site.daemon(broker, command=command)
    goes_on_and_catches_up(site, broker, out, daemon, lambda: allow(0o600), command)


class WallClock:
    """The daemon's, which a test can set while its monotonic clock runs on."""

    def __init__(self, site):
        if not FAKETIME:
            pytest.skip("libfaketime is not installed")
        self.file = site.folder / "clock"
        self.set(0)
        faked = {"FAKETIME_TIMESTAMP_FILE": self.file, "FAKETIME_NO_CACHE": "1", "DONT_FAKE_MONOTONIC": "1"}
        self.options = {"env": os.environ | faked | {"LD_PRELOAD": FAKETIME}}

    def set(self, years):
        self.ahead = years * YEAR
        new = self.file.with_suffix(".new")
        new.write_text(f"{self.ahead:+}\n")
        new.replace(self.file)

    def shows(self, record):
        shown = datetime.fromisoformat(record.get("time", "1970-01-02")).timestamp()
        return abs(shown - time.time() - self.ahead) < 600


@pytest.mark.parametrize("restart", [False, True], ids=["running", "across a restart"])
def test_clock_steps_of_years_upset_nothing(site, broker, out, restart):
    clock = WallClock(site)
    daemon = site.trained(broker, out, 4, **clock.options)
    for number, years in enumerate([20, -30, 0]):
        if restart:
            daemon.stop()
        clock.set(years)
        if restart:
            daemon = site.daemon(broker, **clock.options)
        wait_for("the new date", lambda: clock.shows(out.json("status")))
        broker.send(thaw(number))
        out.wait_opened(*range(number + 1))
        assert clock.shows(out.opened()[-1])
    status = out.json("status")
    assert (status["devices"], status["shed"], status["problems"]) == (4, {}, []) and status["uptime"] < 600
    assert not out.opened("silent") and "Lost" not in daemon.log()
    daemon.stop()  # a kill would leave libfaketime's files in /dev/shm


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_input_faster_than_we_can_read_is_said_and_then_caught_up(site, broker, out, protocol):
    slow_box = """
        import time
        from edgeclust.runtime import intake
        intake.BEHIND_AFTER, receive = 0.8, intake.Intake.receive
        def slowly(self, now):
            messages = receive(self, now)
            time.sleep(len(messages) / 15_000)
            return messages
        intake.Intake.receive = slowly
    """
    daemon = site.trained(broker, out, 10, f'broker.protocol="{protocol}"', command=patched(slow_box))
    burst = freezers(10, range(LEARNED)) * 2
    wait_for("the problem", lambda: broker.send(burst) or time.sleep(0.3) or out.json("status")["problems"])
    out.wait_problem("faster than we can read")
    broker.send(thaw(3))
    out.wait_opened(3)
    out.wait_healthy()
    assert "Lost" not in daemon.log()


def test_an_exception_in_one_model_spares_the_others(site, broker, out):
    breaks_on_signal = """
        import signal
        from edgeclust.records.messages import Reading
        from edgeclust.runtime import daemon
        make = daemon.Engine
        def breakable(*arguments):
            engine = make(*arguments)
            no_number = lambda: [Reading("site/freezer-0", engine.now, ("power",), [None])] * 3
            signal.signal(signal.SIGUSR1, lambda *_: engine.handle_readings(no_number()))
            return engine
        daemon.Engine = breakable
    """
    daemon = site.trained(broker, out, 2, command=patched(breaks_on_signal))
    daemon.send_signal(signal.SIGUSR1)
    daemon.wait_log("The model of site/freezer-0 failed, and the others go on")
    wait_for("the count", lambda: out.json("status")["skipped"] == {"error in the device's model": 3})
    broker.send(thaw(1) + freezers(1, range(LEARNED)) + thaw(0))
    out.wait_opened(0, 1)
