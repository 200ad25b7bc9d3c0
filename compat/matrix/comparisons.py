"""The tests on which releases differ, and those that a change broke."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from .trials import PASSED, Result

NOT_RUN = "not run"
WHOLE_COMMAND = "(the command)"


def differing(results: Sequence[Result]) -> dict[str, dict[str, str]]:
    """Return each test's outcome by release, among the releases on which some test ran."""
    ran = [result for result in results if result.tests]
    tests = dict.fromkeys(test for result in ran for test in result.tests)
    rows = {test: {r.jax: _outcome(r, test) for r in ran} for test in tests}
    return {test: row for test, row in rows.items() if len(set(row.values())) > 1}


def _outcome(result: Result, test: str) -> str:
    """A file that fails or is skipped as it is collected does so for each of its tests."""
    return result.tests.get(test) or result.tests.get(test.partition("::")[0], NOT_RUN)


def newly_not_passing(before: Result, after: Result) -> list[str]:
    """Return what passed before and does not now. A test that is gone or skipped counts."""
    passed = (test for test, outcome in before.tests.items() if outcome == PASSED)
    lost = [test for test in passed if after.tests.get(test) != PASSED]
    return lost or [WHOLE_COMMAND] * (before.status == PASSED != after.status)


def as_table(rows: dict[str, dict[str, str]]) -> list[list[str]]:
    """Neighbouring releases that agree on every test share a column."""
    releases = next(iter(rows.values()))
    columns = []
    for cells, group in itertools.groupby(releases, lambda jax: [r[jax] for r in rows.values()]):
        first, *others = group
        columns.append([f"{first} to {others[-1]}" if others else first, *cells])
    return [list(row) for row in zip(["Test", *rows], *columns)]
