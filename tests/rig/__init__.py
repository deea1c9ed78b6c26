"""A test site on loopback: Mosquitto, sensors, a listener, and the daemon as a process."""

from edgeclust.runtime.mqtt.broker import HOST
from tests.rig.broker import Broker
from tests.rig.daemon import COMMAND, NODE, patched
from tests.rig.packets import CONNECT, packet, prefixed, publish_packet
from tests.rig.sensors import LEARNED, freezer, freezers, recovery, thaw
from tests.rig.site import Site
from tests.rig.waiting import PATIENCE, wait_for

__all__ = [
    "COMMAND",
    "CONNECT",
    "HOST",
    "LEARNED",
    "NODE",
    "PATIENCE",
    "Broker",
    "Site",
    "freezer",
    "freezers",
    "packet",
    "patched",
    "prefixed",
    "publish_packet",
    "recovery",
    "thaw",
    "wait_for",
]
