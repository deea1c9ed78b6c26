"""Broker URLs and topic filters, refused with the nearest valid form."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from edgeclust.settings.spelling import suggestion

PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}
OTHER_SCHEMES = {"tcp": "mqtt", "ssl": "mqtts", "tls": "mqtts", "http": "ws", "https": "wss"}
MAX_FILTER = 1024  # characters


class Address(NamedTuple):
    host: str
    port: int
    tls: bool
    websocket_path: str | None


def parse_url(url: str) -> Address:
    """Raises `ValueError`, whose text never holds a login.

    >>> parse_url("wss://example.org")
    Address(host='example.org', port=443, tls=True, websocket_path='/mqtt')
    """
    if "@" in url:
        raise ValueError("url must hold no login; set username and password_file instead")
    if "?" in url or "#" in url:
        raise ValueError("url must hold no query or fragment")
    scheme, separator, rest = url.partition("://")
    scheme = scheme.lower()
    if not separator:
        rest = re.sub(r"^((mqtt|ws)s?[:/]+)?/*", "", url.strip())
        meant = f"{'mqtts' if rest.endswith(':8883') else 'mqtt'}://{rest or 'localhost'}"
        raise ValueError(f"url {url!r} lacks a scheme; did you mean {meant!r}?")
    if scheme not in PORTS:
        others = {f"{known}://{rest}" for known in PORTS}
        meant = f"{OTHER_SCHEMES.get(scheme, scheme)}://{rest}"
        raise ValueError(f"url {url!r} must start with mqtt, mqtts, ws or wss{suggestion(meant, others)}")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        host, port = "", None
    if not re.fullmatch(r"[\w.:%-]+", host) or port == 0:
        raise ValueError(f"url {url!r} needs a host, and then may have a port from 1 to 65535")
    websocket = scheme.startswith("ws")
    if not websocket and parts.path.strip("/"):
        raise ValueError(f"url {url!r} takes no path; did you mean '{scheme}://{parts.netloc}'?")
    path = (parts.path or "/mqtt") if websocket else None
    return Address(host, port or PORTS[scheme], scheme in ("mqtts", "wss"), path)


def check_filter(topic_filter: str) -> None:
    """Raises `ValueError` unless it is a topic filter that shows each device's whole stream."""
    if not topic_filter:
        raise ValueError("a topic filter is empty; '#' reads everything")
    if len(topic_filter) > MAX_FILTER or not topic_filter.isprintable():
        raise ValueError(f"topic filter {topic_filter!r:.100} is too long or holds control characters")
    if topic_filter.startswith("$share/"):
        raise ValueError(
            f"topic filter {topic_filter!r} is shared, so each daemon would see only part of a device's "
            f"messages; did you mean {topic_filter.split('/', 2)[-1]!r}?"
        )
    *inner, last = topic_filter.split("/")
    levels = ["+" if re.search(r"[+#]|\*$", level) else level for level in inner]
    levels.append("#" if re.search(r"#|\*$", last) else "+" if "+" in last else last)
    if "#" in last and re.fullmatch(r"[^+#*]+#", last):
        levels.insert(-1, last[:-1])
    if (meant := "/".join(levels)) != topic_filter:
        raise ValueError(
            f"topic filter {topic_filter!r} is not valid: the wildcards are + for one whole level, "
            f"and # for all the rest; did you mean {meant!r}?"
        )
