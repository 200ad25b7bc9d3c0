"""Run old releases of JAX libraries on the newest JAX, and write the scoreboard."""

from __future__ import annotations

import argparse
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compat.matrix.installer import InstallError

from .board import select
from .entry import FOLDER, Entry
from .installs import newest_jax
from .page import write_page
from .recordings import RecordingError, record_steps, record_tests
from .results import describe, load_results, save_results, score, setbacks
from .runner import KINDS, account, run

_RESULTS_LOCK = threading.Lock()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="revival", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="flax, flax-0.8.2 or ci (default: every release)")
    add("--only", choices=KINDS, action="append", help="run only this kind; may be repeated")
    add("--source", type=Path, default=FOLDER.parent, help="the folder that holds compat")
    add("--jobs", type=int, choices=(1, 2), default=2, help="releases to run at once (default: 2)")
    add("--verbose", action="store_true", help="show the traceback of each failure")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--check", action="store_true", help="write nothing, and fail if a result is worse")
    instead("--record", action="store_true", help="record the answers on each release's own JAX")
    instead("--table", action="store_true", help="only write the table, from the stored results")
    return parser


def record(entry: Entry, kinds: list[str]) -> bool:
    for recorder in dict.fromkeys(record_tests if k == "tests" else record_steps for k in kinds):
        start = time.monotonic()
        done = recorder(entry)
        _say(f"{entry.name}: recorded {done} ({time.monotonic() - start:.0f} s)")
    return True


def measure(entry: Entry, kind: str, options: argparse.Namespace) -> bool:
    """Run, then store the result or compare it. Return False if --check should fail."""
    start = time.monotonic()
    outcomes = run(entry, kind, options.source.resolve())
    now = score(newest_jax(), outcomes)
    heading = f"{entry.name}, {kind}: {describe(now)} ({time.monotonic() - start:.0f} s)"
    worse: list[str] = []
    with _RESULTS_LOCK:
        if not options.check:
            # As each comes, so that an interrupted run loses nothing.
            save_results({entry.name: {kind: now}})
            write_page(load_results())
        elif before := load_results().get(entry.name, {}).get(kind):
            worse = setbacks(now, before)
        else:
            worse = ["results.json has no result to compare with. Run it without --check."]
    _say(heading, *account(outcomes, options.verbose), *(f"  FAILED {each}" for each in worse))
    return not worse


def visit(entry: Entry, options: argparse.Namespace) -> bool:
    kinds = [kind for kind in options.only or KINDS if entry.tests or kind != "tests"]
    try:
        if options.record:
            return record(entry, kinds)
        passed = [measure(entry, kind, options) for kind in kinds]
    except (InstallError, RecordingError) as error:
        _say(f"{entry.name}: FAILED. {error}")
        return False
    return all(passed)


def _say(*lines: str) -> None:
    print("".join(f"{line}\n" for line in lines), end="", flush=True)  # One write, for two jobs.


def main() -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args()
    if not (options.source / "compat").is_dir():
        parser.error(f"{options.source} holds no folder named compat.")
    try:
        entries = select(options.names)
    except ValueError as error:
        parser.error(str(error))
    if options.table:
        write_page(load_results())
        return 0
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda entry: visit(entry, options), entries))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
