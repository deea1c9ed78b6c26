"""Learns the normal modes of MQTT devices, and reports what is not normal."""

from importlib.util import find_spec

__version__ = "0.1.0"


def is_compiled() -> bool:
    """Whether the hot modules run as machine code rather than as plain Python."""
    spec = find_spec("edgeclust.timeline")
    return spec is not None and not str(spec.origin).endswith(".py")
