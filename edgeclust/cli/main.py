"""Finds the command, runs it, and turns errors into an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from edgeclust import __version__, is_compiled
from edgeclust.errors import EdgeclustError
from edgeclust.text import printable

COMMANDS = {
    "demo": "watch simulated sensors being learned, and a fault being caught",
    "run": "run the daemon",
    "check": "validate the settings and print those in force",
    "inspect": "show how each message of a broker or a capture is read",
    "record": "write a broker's messages to a capture",
    "replay": "run the engine over a table or a capture",
    "cluster": "cluster a table of points with one algorithm",
    "status": "show this node at a glance",
    "report": "write what this node has learned as a web page",
    "fleet": "show every node on a broker, and the devices unlike their peers",
    "push": "send settings to nodes, and show their answers",
    "ask": "send a request to a node, and show its answer",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that we never use
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold letters that the locale lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="edgeclust",
        description="Learns the normal modes of MQTT devices, and reports what is not normal.",
    )
    build = "compiled" if is_compiled() else "plain Python, not compiled"
    parser.add_argument("--version", action="version", version=f"edgeclust {__version__} ({build})")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if words[:1] == [name]:  # the others stay unloaded, which keeps the daemon small and --help quick
            module = import_module(f"edgeclust.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except EdgeclustError as error:
        print(f"edgeclust: {printable(str(error))}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `| head`; the interpreter's last flush would complain again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
