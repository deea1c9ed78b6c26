"""A private Mosquitto on loopback, for the demo and the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from edgeclust.errors import EdgeclustError

HOST = "127.0.0.1"
START_TIMEOUT = 20.0


def find_mosquitto() -> str | None:
    """$MOSQUITTO, or the installed one. Debian keeps it in /usr/sbin, off a user's path."""
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/usr/local/sbin"])
    return shutil.which(os.environ.get("MOSQUITTO") or "mosquitto", path=path)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


class PrivateBroker:
    """Runs for the length of a `with` block. `config` is lines for mosquitto.conf, after the listener."""

    def __init__(self, config: Iterable[str] = ("allow_anonymous true",)) -> None:
        self.port = free_port()
        self.url = f"mqtt://{HOST}:{self.port}"
        # As root it would turn into its own user, which cannot read our files.
        user = ["user root"] if os.geteuid() == 0 else []
        self.config = [*user, "set_tcp_nodelay true", f"listener {self.port} {HOST}", *config]
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Returns once it listens. After `stop` it starts again on the same port."""
        if not (program := find_mosquitto()):
            raise EdgeclustError("Mosquitto is not installed; on Debian: sudo apt install mosquitto")
        with tempfile.TemporaryDirectory() as folder:
            config, log = Path(folder, "mosquitto.conf"), Path(folder, "log")
            config.write_text("\n".join([*self.config, "log_type error", ""]))
            with log.open("wb") as output:
                # In its own group, so that Ctrl-C leaves its clients time to say goodbye.
                self.process = subprocess.Popen(
                    [program, "-c", config], stdout=output, stderr=output, process_group=0
                )
            try:
                self._wait_until_listening(self.process, log)
            except BaseException:
                self.stop()
                raise

    def stop(self) -> None:
        if process := self.process:
            self.process = None
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _wait_until_listening(self, process: subprocess.Popen[bytes], log: Path) -> None:
        deadline = time.monotonic() + START_TIMEOUT
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self.port)) == 0:
                    return
            time.sleep(0.01)
        raise EdgeclustError(f"Mosquitto did not start: {' '.join(log.read_text().split())}")
