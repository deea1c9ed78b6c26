"""The flags that choose settings, shared by the commands."""

import argparse
import os
import re
import socket
from contextlib import suppress
from pathlib import Path

from edgeclust.errors import UsageError
from edgeclust.settings.load import Table, build, nested, parse_assignment, parse_toml
from edgeclust.settings.schema import Settings

CONFIG_VARIABLE = "EDGECLUST_CONFIG"
FLAGS = {  # flag: its setting, the name of its value, its help
    "broker": ("broker.url", "URL", "the sensors' broker (default: mqtt://localhost:1883)"),
    "upstream": ("upstream.url", "URL", "the broker for events and summaries (default: the same broker)"),
    "topic": ("broker.topics", "FILTER", "a topic filter to read; may be repeated (default: #)"),
    "node": ("node", "NAME", "this box's name in topics (default: its host name)"),
    "state-dir": ("state.dir", "DIR", "where what was learned is kept"),
}


def add_settings(parser: argparse.ArgumentParser, *flags: str) -> None:
    """Adds --config, --set and the named shorthands out of `FLAGS`."""
    group = parser.add_argument_group("settings")
    for flag in flags:
        setting, metavar, job = FLAGS[flag]
        action = "append" if flag == "topic" else "store"
        group.add_argument(f"--{flag}", dest=f"setting:{setting}", metavar=metavar, help=job, action=action)
    group.add_argument(
        "--config",
        type=Path,
        default=os.environ.get(CONFIG_VARIABLE) or None,
        metavar="FILE",
        help=f"a TOML file of settings (default: ${CONFIG_VARIABLE})",
    )
    group.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="one setting; may be repeated"
    )


def load_settings(args: argparse.Namespace) -> Settings:
    """Defaults, then the file, then flags. The file is read anew on each call."""
    flags = [
        nested(name.removeprefix("setting:"), value)
        for name, value in vars(args).items()
        if name.startswith("setting:") and value is not None
    ]
    layers = [read_toml(args.config) if args.config else {}, *flags, *map(parse_assignment, args.set)]
    settings = build(*layers)
    return settings if settings.node else build(*layers, {"node": _host_name()})


def read_toml(path: Path) -> Table:
    try:
        return parse_toml(path.read_text("utf-8-sig"), str(path))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text, as TOML must be; save it again as UTF-8") from None


def seconds(text: str) -> float:
    """The type of a flag that takes a span of time."""
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _host_name() -> str:
    return re.sub(r"[^\w.-]", "-", socket.gethostname())[:64] or "edgeclust"
