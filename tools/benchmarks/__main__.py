"""Times each feature through the interface that users call. Run it on an idle Linux machine."""

import argparse
import inspect

from edgeclust import is_compiled
from tools.benchmarks import commands, daemon, library

PARTS = {
    "peer": daemon.beside_the_peer,
    "links": daemon.links,
    "formats": daemon.formats,
    "scale": daemon.scale,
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
        print(f"\n## {name}\n\n{inspect.getdoc(PARTS[name])}\n")
        rows = PARTS[name]()
        header = next(rows)
        print("|", " | ".join(header), "|\n| --- |" + " ---: |" * (len(header) - 1))
        for row in rows:
            print("|", " | ".join(map(shown, row)), "|", flush=True)


def shown(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


main()
