"""The table of releases in docs/support.md."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .releases import Release
from .results import Result, combine, count

_START, _END = "<!-- table: written by nox -s matrix -->", "<!-- end of table -->"
_OUTCOMES = ("passed", "failed", "skipped")


def render(
    releases: Sequence[Release], parts: dict[str, dict[str, Result]], stale: set[str]
) -> str:
    header = ["JAX", "Python", "Result", *(f"Tests {outcome}" for outcome in _OUTCOMES)]
    rows = [header, ["---"] * len(header)]
    for release in releases:
        result = combine(parts.get(release.jax, {}))
        status = result["status"] + (" (on older source)" if release.jax in stale else "")
        counts = [f"{count(result, each):,}" if result["features"] else "-" for each in _OUTCOMES]
        rows.append([release.jax, release.python, status, *counts])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def write_table(page: Path, table: str) -> None:
    before, _, rest = page.read_text(encoding="utf-8").partition(_START)
    after = rest.partition(_END)[2]
    page.write_text(f"{before}{_START}\n\n{table}\n\n{_END}{after}", encoding="utf-8")
