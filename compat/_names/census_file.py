"""The form in which a census is stored: a line per row, with only the releases where it changed.

``. 0.7.2:+ 0.8.0:w`` is absent at first, present from 0.7.2, and warns from 0.8.0. So a new release
alters only the rows that it changed.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .data_files import read_text


class Row(NamedTuple):
    name: str
    kind: str
    status: str  # A character per release.
    mirror: str = ""  # For a name in the table: "+" JAX's own object, "s" ours, "." the advice.


def read(name: str) -> tuple[list[str], dict[str, Row]]:
    """Return the releases, and the rows by name."""
    header, *lines = read_text(name).splitlines()
    versions = header.split("\t")[2].split()

    @functools.cache
    def spread(changes: str) -> str:
        first, *later = changes.split(" ")
        status = first * len(versions)
        for version, mark in (change.split(":") for change in later):
            status = status[: versions.index(version)].ljust(len(versions), mark)
        return status

    cells = (line.split("\t") for line in lines)
    return versions, {name: Row(name, kind, *map(spread, marks)) for name, kind, *marks in cells}


def render(versions: Sequence[str], rows: Iterable[Row]) -> str:
    def changes(status: str) -> str:
        steps = zip(versions[1:], status, status[1:])
        return " ".join([status[:1], *(f"{at}:{new}" for at, old, new in steps if new != old)])

    lines = [("name", "kind", " ".join(versions), "mirror")]
    lines += [
        (row.name, row.kind, changes(row.status), changes(row.mirror)) for row in sorted(rows)
    ]
    return "".join("\t".join(line).rstrip("\t") + "\n" for line in lines)
