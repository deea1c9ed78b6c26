"""`edgeclust run`: the daemon."""

import argparse

from edgeclust.cli.options import FLAGS, add_settings, load_settings
from edgeclust.runtime.daemon import run_daemon


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, *FLAGS)


def run(args: argparse.Namespace) -> int:
    run_daemon(lambda: load_settings(args))
    return 0
