"""Brokers, listeners and daemons that share a folder and end together."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

from edgeclust.runtime.mqtt.broker import HOST
from edgeclust.settings.load import build
from tests.rig.broker import Broker
from tests.rig.daemon import NODE, Daemon
from tests.rig.listener import Listener
from tests.rig.sensors import LEARNED, freezers


class Site(ExitStack):
    """Owns every process started through it, until its `with` block ends."""

    def __init__(self, folder):
        super().__init__()
        self.folder = Path(folder)
        self._daemons = 0

    def broker(self, **options):
        return self.enter_context(Broker(self, **options))

    def listener(self, broker, filters=("edgeclust/#",), user=None):
        return self.enter_context(Listener(broker.link(user), filters))

    def state_dir(self, node=NODE):
        return self.folder / f"state-{node}"

    def settings(self):
        """Enough to find the daemon's state, as `status` and `report` do."""
        return build({"node": NODE, "state": {"dir": str(self.state_dir())}})

    def daemon(self, broker, *settings, node=NODE, flags=(), **options):
        """`broker` may be a URL, and `settings` are as --set takes them. `options` go to `Popen`."""
        arguments = ["--broker", getattr(broker, "url", broker), "--node", node, *map(str, flags)]
        arguments += ["--state-dir", str(self.state_dir(node))]
        for setting in ["publish.status_interval=0.1", *settings]:
            arguments += ["--set", setting]
        self._daemons += 1
        daemon = Daemon(arguments, self.folder / f"daemon-{self._daemons}.log", **options)
        self.callback(daemon.crash)
        return daemon

    def trained(self, broker, out, count, *settings, url=None, **options):
        """A daemon that has learned `count` freezers, as the listener `out` saw."""
        daemon = self.daemon(url or broker, *settings, **options)
        out.wait_state("online")
        broker.send(freezers(count, range(LEARNED)))
        out.wait_readings(count * LEARNED)
        return daemon

    def certificates(self):
        """A folder with ca.crt, and the .crt and .key of `broker` (for 127.0.0.1) and `client`."""
        folder = self.folder / "certificates"
        if not folder.exists():
            folder.mkdir()
            signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE"
            for name, more in {
                "ca": "-addext keyUsage=keyCertSign",
                "broker": f"{signed} -addext subjectAltName=IP:{HOST}",
                "client": signed,
            }.items():
                command = (
                    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                    f"-subj /CN={name} -keyout {name}.key -out {name}.crt {more}"
                )
                subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        return folder
