"""Running a workload, and judging its numbers against the recorded ones."""

from __future__ import annotations

import json
import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .entry import Entry
from .outcomes import DIFFERS, ERROR, LOGGED, RIGHT, SILENT, Outcome
from .processes import Launcher, last_words

# The workloads use float32, and XLA orders its sums otherwise from release to release.
RELATIVE_TOLERANCE = 1e-3
ABSOLUTE_TOLERANCE = 2e-5

_TWO_DEVICES = "--xla_force_host_platform_device_count=2"
_MARKER = re.compile(r"^\[step (\w+)\]$", re.MULTILINE)  # Printed by workloads/steps.py.


class Run(NamedTuple):
    numbers: dict[str, Any]
    errors: dict[str, Outcome]
    ending: Outcome | None  # What stopped the script before its last step, if anything did.
    stderr: str


def run_workload(entry: Entry, launcher: Launcher, steps: Sequence[str] = ()) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "steps.jsonl")
        output.touch()
        done = launcher.run([entry.script, output, *steps], Path(folder), XLA_FLAGS=_TWO_DEVICES)
        records = [json.loads(line) for line in output.read_text().splitlines()]
    numbers = {each["step"]: each["numbers"] for each in records if "numbers" in each}
    errors = {
        each["step"]: Outcome(ERROR, f"{each['error']}\n  at {each['where']}", each["traceback"])
        for each in records
        if "error" in each
    }
    ending = errors.pop("import", None)
    if not ending and "end" not in _MARKER.findall(done.stderr):
        ending = Outcome(ERROR, last_words(done), done.stderr)
    return Run(numbers, errors, ending, done.stderr)


def judge_like(entry: Entry, launcher: Launcher, recorded: dict[str, Any]) -> dict[str, Outcome]:
    return _compare(run_workload(entry, launcher), recorded)


def judge_plain(entry: Entry, launcher: Launcher, recorded: dict[str, Any]) -> dict[str, Outcome]:
    """Without --like the numbers may differ, but never silently."""
    run = run_workload(entry, launcher)
    _, *parts = _MARKER.split(run.stderr)
    during = dict(zip(parts[::2], parts[1::2]))
    outcomes = _compare(run, recorded)
    for step, outcome in outcomes.items():
        if outcome.status == DIFFERS:
            lines = _logged(during[step])
            # A line of code is logged once, so an earlier step may have had this one's notice.
            if not lines and _logged(run.stderr):
                lines = _logged(run_workload(entry, launcher, [step]).stderr)
            outcomes[step] = Outcome(LOGGED if lines else SILENT, outcome.summary, "\n".join(lines))
    return outcomes


def _logged(stderr: str) -> list[str]:
    return [line for line in stderr.splitlines() if "--like" in line]


def _compare(run: Run, recorded: dict[str, Any]) -> dict[str, Outcome]:
    outcomes = {}
    for step, expected in recorded.items():
        if step not in run.numbers:
            gone = Outcome(ERROR, "The workload has no such step now. Run --record.")
            outcomes[step] = run.errors.get(step) or run.ending or gone
        elif difference := first_difference(run.numbers[step], expected):
            detail = f"Got      {run.numbers[step]}\nRecorded {expected}"
            outcomes[step] = Outcome(DIFFERS, difference, detail)
        else:
            outcomes[step] = Outcome(RIGHT)
    return outcomes


def first_difference(got: Any, expected: Any, index: str = "") -> str | None:
    """Compare nested lists. Shapes and whole numbers, such as the step of a spike, must match."""
    if isinstance(got, list) and isinstance(expected, list):
        if len(got) != len(expected):
            return f"result{index} has length {len(got)}, not {len(expected)}"
        pairs = enumerate(zip(got, expected))
        found = (first_difference(*pair, f"{index}[{i}]") for i, pair in pairs)
        return next(filter(None, found), None)
    if isinstance(expected, float) and not isinstance(got, list):
        same = math.isclose(got, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    else:
        same = got == expected
    return None if same else f"result{index} is {got}, not {expected}"
