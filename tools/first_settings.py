"""For tools/install: writes a new settings file from KEY=VALUE arguments, if they are valid."""

import sys
from functools import reduce
from pathlib import Path

import tomli_w

from edgeclust.errors import UsageError
from edgeclust.settings.load import Table, build, merge, parse_assignment
from edgeclust.settings.schema import Settings

HEADER = """\
# Every setting is explained in /opt/edgeclust/current/config/edgeclust.toml.
# After a change: sudo systemctl reload edgeclust

"""


def main(path: str, *assignments: str) -> None:
    try:
        start: Table = {"broker": {"url": Settings().broker.url}}
        table = reduce(merge, map(parse_assignment, assignments), start)
        build(table)
    except UsageError as error:
        print(f"install: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    Path(path).write_text(HEADER + tomli_w.dumps(table), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
