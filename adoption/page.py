"""The table in docs/adoption.md."""

from __future__ import annotations

from typing import Any

from matrix.releases import ROOT

from .libraries import LIBRARIES, Library

PAGE = ROOT / "docs" / "adoption.md"
_START, _END = "<!-- table: start -->", "<!-- table: end -->"
_HEADINGS = (
    "Library",
    "Declares",
    "Tests passing, before → after",
    "Floor before",
    "Floor after",
    "Lines changed",
    "At its own floor",
    "Tests broken",
    "`check` foretold it",
)


def write_page(results: dict[str, Any]) -> None:
    before, _, rest = PAGE.read_text("utf-8").partition(_START)
    after = rest.partition(_END)[2]
    PAGE.write_text(f"{before}{_START}\n\n{render(results)}\n\n{_END}{after}", "utf-8")


def render(results: dict[str, Any]) -> str:
    rows = [
        _HEADINGS,
        *(_row(each, results[each.name]) for each in LIBRARIES if each.name in results),
    ]
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    lines.insert(1, "|---" * len(_HEADINGS) + "|")
    return "\n".join(lines)


def _row(library: Library, result: dict[str, Any]) -> tuple[str, ...]:
    runs = result["runs"]
    counts = (
        f"{jax}: {_passing(run['before'])} → {_passing(run['after'])}" for jax, run in runs.items()
    )
    wrong = [
        jax
        for jax, run in runs.items()
        if not all(map(_is_foretold, (run["before"], run["after"])))
    ]
    return (
        f"{library.name} {result['version']}",
        library.floor,
        "<br>".join(counts),
        _floor(runs, "before", library.floor),
        _floor(runs, "after", library.floor),
        str(result["lines"]),
        str(result["lines at floor"]),
        str(sum(len(run["broke"]) for run in runs.values())),
        f"Not on {', '.join(wrong)}" if wrong else "Yes",
    )


def _passing(side: dict[str, Any]) -> str:
    return "no install" if side["status"] == "not installed" else str(side["passed"])


def _floor(runs: dict[str, Any], side: str, declared: str) -> str:
    """The oldest release tried from which, up to the declared floor, all goes as well as there."""
    versions = list(runs)[: list(runs).index(declared) + 1]
    allowed, floor = runs[declared]["before"]["failed"], "None"
    for jax in reversed(versions):
        if not runs[jax][side]["passed"] or runs[jax][side]["failed"] > allowed:
            break
        floor = jax
    return floor


def _is_foretold(side: dict[str, Any]) -> bool:
    """A function that fails may or may not be one that these tests call."""
    expected = {"runs": "failed", "fails at import": "passed"}
    return expected.get(side["check"]) != side["status"]
