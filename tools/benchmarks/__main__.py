"""Times each feature through the interface that users call. Run it on an idle Linux machine."""

import argparse
import inspect

from edgeclust import is_compiled
from tools.benchmarks import ageing, commands, daemon, library
from tools.markdown import print_table

PARTS = {
    "peer": daemon.beside_the_peer,
    "links": daemon.links,
    "formats": daemon.formats,
    "scale": daemon.scale,
    "ageing": ageing.ageing,
    "latency": daemon.latency,
    "state": daemon.state,
    "commands": commands.commands,
    "api": library.api,
}


def main():
    parser = argparse.ArgumentParser(prog="tools/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    if not is_compiled():
        print("edgeclust is not compiled, so these figures are not the product's.")
    for name in args.parts or PARTS:
        rows = PARTS[name]()
        title = f"{name}\n\n{inspect.getdoc(PARTS[name])}"
        print_table(title, next(rows), (map(shown, row) for row in rows))


def shown(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    main()
