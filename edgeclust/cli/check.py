"""`edgeclust check`: validates the settings, and prints those in force."""

import argparse
import sys

import tomli_w

from edgeclust.cli.options import FLAGS, add_settings, load_settings
from edgeclust.cli.output import STDOUT, writing
from edgeclust.settings.example import example
from edgeclust.settings.load import as_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--brokers", action="store_true", help="also try each broker, and say what is wrong")
    parser.add_argument("--example", action="store_true", help="print a commented file of all the defaults")
    add_settings(parser, *FLAGS)


def run(args: argparse.Namespace) -> int:
    if args.example:
        sys.stdout.write(example())
        return 0
    settings = load_settings(args)
    if args.brokers:
        from edgeclust.cli.probe import probe_brokers

        return 0 if probe_brokers(settings) else 1
    with writing(STDOUT) as out:
        out.write(tomli_w.dumps(as_table(settings)))
    return 0
