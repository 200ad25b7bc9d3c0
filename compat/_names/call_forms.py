"""Which calls of an adapted function differ between releases, where its keywords do not tell."""

from __future__ import annotations

import functools
from collections.abc import Collection

from . import census
from .entries import NO_CALL, Adapted
from .table import by_path
from .version_text import numbers


@functools.cache
def _with_changed_keywords() -> set[str]:
    return {
        name.partition("(")[0]
        for name, status in census.rows().items()
        if "(" in name and "." in status
    }


def change_in(path: str, positions: int | None, keywords: Collection[str], floor: str) -> str:
    """Say what the mirror evens out in a call from the release ``floor`` on, if anything.

    ``positions`` is None if unknown.
    """
    entry = by_path().get(path)
    if not isinstance(entry, Adapted):
        return ""
    steady = entry.steady
    is_settled = steady.settled and (numbers(floor) or ()) >= (numbers(steady.settled) or ())
    if is_settled and steady.once_given in ("", *keywords):
        return ""
    if steady.only_if_measured and path not in _with_changed_keywords():
        steady = NO_CALL
    differs = steady.most < 0 or any(keyword in keywords for keyword in steady.without.split())
    if positions is not None:
        # A call with keywords alone makes a decorator.
        given = positions and positions + len(keywords)
        differs = differs or positions > steady.most or given < steady.least
    return entry.change if differs else ""
