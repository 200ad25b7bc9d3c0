"""Sorting what the mirror gives for a path into the census's three marks."""

from __future__ import annotations

from .._names.table import by_path
from .lookup import ABSENT
from .resolve import find, holds_names, original


def outcome(path: str) -> str:
    """Return ``+`` for JAX's own object, ``s`` for one of ours, and ``.`` for none."""
    found = find(path)
    if found is ABSENT:
        return "s" if holds_names(path) else "."
    return "s" if path in by_path() and found is not original(path) else "+"
