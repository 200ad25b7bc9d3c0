"""The reference page of JAX's names, from the census and the table."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from compat._names import census
from compat._names.entries import Adapted, Entry, Gone
from compat._names.table import entry_for

_INTRODUCTION = """\
# JAX's names

<!-- Written by `./dev names`. -->

Each name that some release lacks, or whose signature [the mirror](mirror.md) adapts. All others
fall through to JAX. A range covers the [tested releases](support.md) between its ends.

## By module

The counts are of the names that any release has had, and of those that work on all {count}.
"""


def render_page() -> str:
    modules: dict[str, list[census.Row]] = {}
    for name, row in census.details().items():
        if row.kind in ("module", "name") and (census.is_in_scope(name) or row.mirror):
            modules.setdefault(name.rpartition(".")[0], []).append(row)
    modules = dict(sorted(modules.items()))
    lines = [_INTRODUCTION.format(count=len(census.releases())), *_summary(modules)]
    for module, rows in modules.items():
        if table := list(_names(rows)):
            lines += ["", f"## `{module}`", "", "| Name | In JAX | The mirror |", "|---|---|---|"]
            lines += table
    return "\n".join(lines) + "\n"


def write_page(page: Path) -> None:
    page.write_text(render_page(), encoding="utf-8")


def _summary(modules: dict[str, list[census.Row]]) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for module, rows in modules.items():
        groups.setdefault(_group(module), []).extend(row.name for row in rows)
    yield "| Module | Names | Work everywhere in JAX | Work everywhere in `compat.jax` |"
    yield "|---|---|---|---|"
    for group, names in groups.items():
        plain, ours = (
            sum("." not in statuses[name] for name in names)
            for statuses in (census.rows(), census.works())
        )
        yield f"| `{group}` | {len(names)} | {plain} | {ours} |"


def _group(module: str) -> str:
    """These have many generated or hardware-specific modules within them."""
    parents = ("jax.extend.mlir", "jax.experimental.pallas")
    return next((f"{p}.*" for p in parents if module.startswith(f"{p}.")), module)


def _names(rows: list[census.Row]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        entry = entry_for(row.name)
        if "." in row.status or isinstance(entry, Adapted):
            key = (_releases(row.status), _what_happens(row, entry))
            alike.setdefault(key, []).append(f"`{row.name.rpartition('.')[2]}`")
    for (releases, what), names in alike.items():
        yield f"| {', '.join(names)} | {releases} | {what.replace('|', '&#124;')} |"


def _ranges(status: str, marks: str = "+ws") -> str:
    """With an open end, so that a new release changes only the lines of the names that it does."""
    *earlier, last = census.ranges(status, marks).split(", ")
    if status[-1] in marks:
        last = f"{last.split()[0]} and later"
    return ", ".join([*earlier, last])


def _releases(status: str) -> str:
    present = "all" if "." not in status else _ranges(status) or "none"
    return present + (f" (warns on {_ranges(status, 'w')})" if "w" in status else "")


def _what_happens(row: census.Row, entry: Entry | None) -> str:
    marks = row.mirror or row.status
    parts = []
    if entry is None:
        parts.append("A module of the names below.")
    elif isinstance(entry, Adapted):
        parts.append(f"Adapted on {_ranges(marks, 's') or 'no release'}: {entry.change}")
    elif not isinstance(entry, Gone):
        if others := [_mention(path, row.name) for path in entry.paths if path != row.name]:
            parts.append(f"Finds it {', or '.join(others)}.")
        if "s" in marks:
            parts.append(f"Supplies it on {_ranges(marks, 's')}.")
    if "." in marks:
        where = "" if marks == row.status else f" on {_ranges(marks, '.')}"
        parts.append(f"Raises{where or ' elsewhere'}. {entry.advice if entry else ''}".strip())
    return " ".join(parts)


def _mention(path: str, name: str) -> str:
    module, _, last = path.rpartition(".")
    return f"in `{module}`" if last == name.rpartition(".")[2] else f"as `{path}`"
