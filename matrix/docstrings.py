"""Measure `check` against the examples in one release's docstrings, run on another.

Each runs through the mirror on both. It counts those that fail or differ with no word from `check`,
and those that `check` rules out though they run.
"""

from __future__ import annotations

import argparse
import re
import sys

from compat.migrate import checker, support
from compat.migrate.aims import aim_for

from .environments import prepare
from .find_changes import RAISED, is_same
from .probing import run_probe
from .releases import select

MOST_MISSED, MOST_FALSE_ALARMS = 3, 5
_IMPORTS = "import numpy as np\nfrom compat import jax\nfrom compat.jax import lax, numpy as jnp\n"
_SILENT = ("deprecated", "private")


def through_mirror(statement: str) -> str:
    statement = re.sub(r"^import jax(\.[\w.]+)?$", "from compat import jax", statement, flags=re.M)
    return re.sub(r"^(from|import) jax\b", r"\1 compat.jax", statement, flags=re.M)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("old", nargs="?", default="0.4.30")
    parser.add_argument("new", nargs="?", default="0.12.1")
    asked = parser.parse_args()
    [old], [new] = select([asked.old]), select([asked.new])
    examples = run_probe(prepare(new), "find_changes")
    programs = [[_IMPORTS, *map(through_mirror, each)] for each in examples]
    question = {"programs": programs, "like": None}
    before, after = (run_probe(prepare(each), "find_changes", question) for each in (old, new))

    aim, bad, missed, false_alarms = aim_for(old.jax, None), 0, 0, 0
    for program, was, now in zip(programs, before, after):
        steps = [step for step in zip(program, was, now) if step[2] != RAISED]
        failing = [source for source, result, _ in steps if result == RAISED]
        differing = [source for source, *results in steps if not is_same(*results)]
        findings = checker.check("".join(source for source, *_ in steps), aim)
        ruling = [each for each in findings if each.excludes & support.bits([old.jax])]
        said = ruling or [
            each for each in findings if not each.excludes and each.kind not in _SILENT
        ]
        bad += bool(failing or differing)
        # A word on other numbers does not foretell an error.
        is_foretold = (
            any(each.kind not in ("random", "result") for each in said) if failing else said
        )
        if (failing or differing) and not is_foretold:
            missed += 1
            print(
                f"Missed, {'fails' if failing else 'differs'}: {(failing or differing)[0].strip()}"
            )
        elif ruling and not failing:
            false_alarms += 1
            print(f"False alarm: {ruling[0].message}")
    print(
        f"Of {len(programs)} examples of JAX {new.jax}, {bad} fail or differ on {old.jax}. "
        f"check missed {missed}, with {false_alarms} false alarms."
    )
    return int(missed > MOST_MISSED or false_alarms > MOST_FALSE_ALARMS)


if __name__ == "__main__":
    sys.exit(main())
