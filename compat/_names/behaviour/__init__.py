"""The table's entries for members, options, stricter rules and changed results, and their census.

In a status, ``+`` means that the member or option is there, that the old behaviour holds, or
that a newer form works. A ``!`` means that the entry's program raises.
"""

from __future__ import annotations

import functools
from pathlib import Path

from .. import census_file
from ..version_text import numbers
from .changed_results import CHANGED
from .kinds import Changed, Stricter
from .lost_members import MEMBERS
from .lost_options import OPTIONS
from .newer_forms import NEWER
from .stricter_rules import STRICTER

__all__ = ["CHANGED", "MEMBERS", "NEWER", "OPTIONS", "STRICTER"]

SHOWN: list[Stricter | Changed] = [*STRICTER, *CHANGED]
FILE = Path(__file__).with_name("census.tsv")


@functools.cache
def _load() -> tuple[list[str], dict[str, census_file.Row]]:
    return census_file.read("behaviour/census.tsv")


def rows() -> dict[str, census_file.Row]:
    """Each is a "member", "parameter" (as ``sin_p.accuracy``), "option", "rule", "result" or
    "form".
    """
    return _load()[1]


def _up_to(name: str, release: tuple[int, ...]) -> str:
    """A row's status as far as the last counted release that is not after this one."""
    count = sum((numbers(each) or ()) <= release for each in _load()[0])
    return rows()[name].status[:count]


def is_past(name: str, release: tuple[int, ...]) -> bool:
    """Whether this release or an earlier one had it."""
    return "+" in _up_to(name, release)


def holds_on(name: str, release: tuple[int, ...]) -> bool:
    """Whether this release surely has it: one between two counted releases may have lost it."""
    marks = _up_to(name, release)
    is_counted = any(numbers(each) == release for each in _load()[0])
    return set(rows()[name].status[len(marks) - 1 : len(marks) + (not is_counted)]) == {"+"}


def undecided() -> list[str]:
    """The members and options that the newest release has lost, and the table lacks."""
    decided = {f"{entry.owner}.{name}" for entry in MEMBERS for name in entry.names.split()}
    decided.update(name for entry in OPTIONS for name in entry.names.split())
    lost = (row for row in rows().values() if row.kind in ("member", "option"))
    return [row.name for row in lost if row.status[-1] == "." and row.name not in decided]
