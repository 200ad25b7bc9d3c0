"""results.json: how each release did in each kind of run, when that was last run."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from typing import TypedDict

from .board import BOARD
from .entry import FOLDER
from .outcomes import RANKS, RIGHT, Outcome

RESULTS = FOLDER / "results.json"


class Score(TypedDict):
    jax: str
    total: int
    not_right: dict[str, str]  # The status of each such step or test.


Results = dict[str, dict[str, Score]]  # By release, then by kind of run.


def score(jax: str, outcomes: dict[str, Outcome]) -> Score:
    not_right = {name: each.status for name, each in outcomes.items() if each.status != RIGHT}
    return {"jax": jax, "total": len(outcomes), "not_right": not_right}


def describe(score: Score, by_status: bool = True) -> str:
    """For example, "4 of 7, 2 logged, 1 error"."""
    right = f"{score['total'] - len(score['not_right'])} of {score['total']}"
    counts = sorted(Counter(score["not_right"].values()).items()) if by_status else []
    return ", ".join([right, *(f"{count} {status}" for status, count in counts)])


def setbacks(now: Score, before: Score) -> list[str]:
    """Name each step or test that does worse. A gain elsewhere does not make up for one."""
    was = defaultdict(lambda: RIGHT, before["not_right"])
    return [
        f"{name}: {was[name]} before, {status} now"
        for name, status in now["not_right"].items()
        if RANKS[status] < RANKS[was[name]]
    ]


def load_results() -> Results:
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def save_results(new: Results) -> None:
    """Add to what is stored, and drop the releases that have left the board."""
    stored = load_results()
    merged = {e.name: {**stored.get(e.name, {}), **new.get(e.name, {})} for e in BOARD}
    RESULTS.write_text(json.dumps(merged, indent=1, sort_keys=True) + "\n")
