"""Migrate current libraries, run their own tests before and after, and write the table."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from .libraries import LIBRARIES
from .page import write_page
from .trial import adopt

RESULTS = Path(__file__).with_name("results.json")


def main() -> int:
    known = {library.name: library for library in LIBRARIES}
    parser = argparse.ArgumentParser(prog="adoption", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}")
    names = parser.parse_args().names or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"No such library: {', '.join(unknown)}.")
    broke = False
    for name in names:
        result = adopt(known[name])
        results = {**json.loads(RESULTS.read_text()), name: result}
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")
        write_page(results)
        for jax, run in result["runs"].items():
            print(f"{name} on {jax}: {run}", flush=True)
            broke |= bool(run["broke"])
    return int(broke)


if __name__ == "__main__":
    sys.exit(main())
