"""The demo's processes: a broker on loopback and the real daemon, in a folder that goes with them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import tomli_w

from edgeclust.errors import EdgeclustError
from edgeclust.runtime.mqtt.broker import HOST, PrivateBroker, find_mosquitto, free_port
from edgeclust.runtime.mqtt.visitor import Visitor
from edgeclust.settings.load import Table, build
from edgeclust.settings.schema import Settings
from edgeclust.wire.topics import topic

NODE = "demo"
START_TIMEOUT = 60.0


class Site(NamedTuple):
    """The visitor hears the daemon's events."""

    settings: Settings
    visitor: Visitor


@contextmanager
def running_site() -> Iterator[Site]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="edgeclust-demo-")))
        table: Table = {"node": NODE, "broker": _start_broker(stack), "state": {"dir": str(folder)}}
        settings = build(table)
        visitor = stack.enter_context(Visitor(settings.broker, [topic(NODE, "status"), topic(NODE, "event")]))
        config, log = folder / "edgeclust.toml", folder / "log"
        config.write_text(tomli_w.dumps(table))
        command = [sys.executable, "-P", "-m", "edgeclust", "run", "--config", str(config)]
        with log.open("wb") as output:
            daemon = stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output))
        stack.callback(daemon.terminate)
        deadline = time.monotonic() + START_TIMEOUT
        while not visitor.receive(0.1):
            if daemon.poll() is not None or time.monotonic() > deadline:
                raise EdgeclustError(f"the daemon did not start: {log.read_text().strip()}")
        yield Site(settings, visitor)


def _start_broker(stack: ExitStack) -> Table:
    if find_mosquitto():
        return {"url": stack.enter_context(PrivateBroker()).url}
    if not find_spec("iotcore"):
        raise EdgeclustError(
            "the demo needs a broker: install Mosquitto (on Debian: sudo apt install mosquitto), "
            "or edgeclust's `demo` extra (in its source folder: pip install '.[demo]')"
        )
    import iotcore

    broker = stack.enter_context(iotcore.Broker(port=free_port(), listen=HOST))
    return {"url": f"mqtt://{HOST}:{broker.port}", "protocol": "3.1.1"}
