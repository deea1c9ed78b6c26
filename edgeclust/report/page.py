"""Puts data, scripts, style and the plotting library into one file."""

import gzip
import hashlib
import html
from base64 import b64encode
from functools import cache
from importlib.resources import files
from string import Template

import msgspec
from plotly.offline import get_plotlyjs

MAX_BYTES = 4_900_000
OWN_BYTES = 60_000  # more than our markup, style and scripts take
SHARED_SCRIPTS = ("text.js", "dom.js", "charts.js", "modes.js")


def pack(data: object) -> str:
    """Gzipped JSON in base64, which no name inside can break out of."""
    return _squeezed(msgspec.json.encode(data))


def room_for_data() -> int:
    return MAX_BYTES - OWN_BYTES - len(_plotly()[0])


def render(title: str, data: object, *scripts: str) -> str:
    """The page. Its policy lets it fetch nothing, and run no script but these."""
    script = "\n".join(['"use strict";', *map(_asset, SHARED_SCRIPTS + scripts)])
    plotly, plotly_hash = _plotly()
    return Template(_asset("page.html")).substitute(
        title=html.escape(title),
        hashes=f"{_hash(script)} {plotly_hash}",
        style=_asset("page.css"),
        data=pack(data),
        plotly=plotly,
        script=script,
    )


@cache
def _plotly() -> tuple[str, str]:
    source = get_plotlyjs()
    return _squeezed(source.encode()), _hash(source)


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _squeezed(data: bytes) -> str:
    return b64encode(gzip.compress(data, 6, mtime=0)).decode()


def _hash(script: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
