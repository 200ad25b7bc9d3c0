"""The table in docs/revival.md."""

from __future__ import annotations

from .board import BOARD
from .entry import FOLDER, Entry
from .outcomes import SILENT
from .results import Results, Score, describe

PAGE = FOLDER.parent / "docs" / "revival.md"
_START, _END = "<!-- scoreboard: start -->", "<!-- scoreboard: end -->"
_HEADINGS = (
    "Library",
    "Release",
    "Published",
    "Own JAX",
    "Steps right",
    "Without `--like`",
    "Own tests passing",
    "Cause",
)


def write_page(results: Results) -> None:
    before, _, rest = PAGE.read_text().partition(_START)
    _, _, after = rest.partition(_END)
    PAGE.write_text(f"{before}{_START}\n\n{render(results)}\n\n{_END}{after}")


def render(results: Results) -> str:
    rows = [_HEADINGS, *(_row(entry, results.get(entry.name, {})) for entry in BOARD)]
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    lines.insert(1, "|---" * len(_HEADINGS) + "|")
    return "\n".join([*_totals(results), "", *lines])


def _row(entry: Entry, scores: dict[str, Score]) -> tuple[str, ...]:
    def cell(kind: str) -> str:
        return describe(scores[kind], by_status=kind == "plain") if kind in scores else "Not run"

    about = entry.library, entry.release, entry.published, entry.own_jax
    return *about, cell("like"), cell("plain"), cell("tests") if entry.tests else "-", entry.cause


def _totals(results: Results) -> list[str]:
    like, plain, tests = (
        [scores[kind] for scores in results.values() if kind in scores]
        for kind in ("like", "plain", "tests")
    )
    releases = sorted({each["jax"] for each in (*like, *plain, *tests)})
    lines = [f"On JAX {' and '.join(releases)}:", ""]
    if like:
        whole = sum(not each["not_right"] for each in like)
        lines.append(f"- {whole} of {len(like)} releases get every step right with `--like`.")
    if plain:
        silent = sum(SILENT in each["not_right"].values() for each in plain)
        lines.append(f"- Without `--like`, {silent} of {len(plain)} give other numbers silently.")
    if tests:
        total = sum(each["total"] for each in tests)
        passing = total - sum(len(each["not_right"]) for each in tests)
        lines.append(f"- {passing:,} of {total:,} of their own tests pass.")
    return lines
