"""The right answers: what each release gives on its own JAX, with plain Python."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from .entry import FOLDER, Entry
from .installs import install
from .outcomes import RIGHT
from .own_tests import run_tests
from .processes import Launcher
from .workload import first_difference, run_workload


class RecordingError(Exception):
    pass


def recorded_steps(entry: Entry) -> dict[str, Any]:
    return _load(entry, "steps")


def recorded_tests(entry: Entry) -> list[str]:
    return [f"{group}::{n}" for group, names in _load(entry, "tests").items() for n in names]


def record_steps(entry: Entry) -> str:
    launcher = Launcher(install(entry, entry.own_jax))
    run = run_workload(entry, launcher)
    if failures := {**run.errors, **({"script": run.ending} if run.ending else {})}:
        details = "\n".join(f"{step}: {outcome.detail}" for step, outcome in failures.items())
        raise RecordingError(f"The workload fails on its own JAX.\n{details}")
    # A step may be run alone later, so it must not lean on those before it, nor on chance.
    again = run_workload(entry, launcher, list(reversed(run.numbers))).numbers
    for step, numbers in run.numbers.items():
        if difference := first_difference(again.get(step, []), numbers):
            raise RecordingError(f"{step} does not repeat in another order: {difference}.")
    _save(entry, "steps", run.numbers)
    return f"{len(run.numbers)} steps"


def record_tests(entry: Entry) -> str:
    outcomes, not_run = run_tests(entry, Launcher(install(entry, entry.own_jax)))
    passing: dict[str, list[str]] = {}
    for test, outcome in outcomes.items():
        if outcome.status == RIGHT:
            group, _, name = test.partition("::")
            passing.setdefault(group, []).append(name)
    if not passing:
        raise RecordingError(f"No test of the slice passes on its own JAX.\n{not_run.detail}")
    _save(entry, "tests", passing)
    return f"{sum(map(len, passing.values()))} of {len(outcomes)} tests"


def _path(entry: Entry, kind: str) -> Path:
    return FOLDER / "recorded" / kind / f"{entry.name}.json"


def _load(entry: Entry, kind: str) -> dict[str, Any]:
    path = _path(entry, kind)
    recording = json.loads(path.read_text()) if path.exists() else {}
    if recording.pop("jax", None) != entry.own_jax:
        raise RecordingError(f"Its {kind} are not recorded on JAX {entry.own_jax}. Run --record.")
    return recording


def _save(entry: Entry, kind: str, recording: dict[str, Any]) -> None:
    # A line for each step or class of tests keeps the diffs short.
    items = {"jax": entry.own_jax, **recording}.items()
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in items)
    _path(entry, kind).parent.mkdir(parents=True, exist_ok=True)
    _path(entry, kind).write_text(f"{{\n{lines}\n}}\n")
