"""One release's runs on the newest JAX, and their account for the terminal."""

from __future__ import annotations

import textwrap
from pathlib import Path

from .entry import Entry
from .installs import install, newest_jax
from .outcomes import LOGGED, RIGHT, Outcome
from .own_tests import judge_tests
from .processes import Launcher
from .recordings import recorded_steps, recorded_tests
from .workload import judge_like, judge_plain

KINDS = ("like", "plain", "tests")
_MOST_SHOWN = 8


def run(entry: Entry, kind: str, source: Path) -> dict[str, Outcome]:
    flags = ("--report",) if kind == "plain" else ("--like", entry.own_jax)
    launcher = Launcher(install(entry, newest_jax()), source, flags)
    if kind == "tests":
        return judge_tests(entry, launcher, recorded_tests(entry))
    judge = judge_plain if kind == "plain" else judge_like
    return judge(entry, launcher, recorded_steps(entry))


def account(outcomes: dict[str, Outcome], verbose: bool) -> list[str]:
    """Describe each failure once, however many steps or tests share it."""
    shared: dict[tuple[str, str], list[str]] = {}
    for name, outcome in outcomes.items():
        if outcome.status != RIGHT and (verbose or outcome.status != LOGGED):
            shared.setdefault((outcome.status, outcome.summary), []).append(name)
    lines = []
    for (status, summary), (first, *others) in shared.items():
        more = f" and {len(others)} more" if others else ""
        text = f"{status} in {first}{more}: {summary}"
        if verbose:
            text += "\n" + textwrap.indent(outcomes[first].detail.rstrip(), "    ")
        lines.append(textwrap.indent(text, "  "))
    if verbose or len(lines) <= _MOST_SHOWN:
        return lines
    return [*lines[:_MOST_SHOWN], f"  --verbose shows {len(lines) - _MOST_SHOWN} more."]
