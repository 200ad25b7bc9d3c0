"""Running a project's own tests on real releases of JAX."""

from __future__ import annotations

import dataclasses

from .._names import ranges
from .._names.releases import Release, around, known
from .._names.version_text import numbers

__all__ = ["Release", "releases"]


def releases(range: str = "all") -> list[Release]:
    """Return the releases of JAX in a range, oldest first, for `nox.parametrize`.

    Args:
        range: ``"all"``, a range such as ``">=0.4.35"``, or a list such as ``"0.4.35,newest"``.

    Raises:
        ValueError: If the text is none of those, or names no release from 0.4.13 on.
    """
    return [
        known().get(version) or _like_its_neighbour(version) for version in ranges.select(range)
    ]


def _like_its_neighbour(version: str) -> Release:
    neighbour = known()[around(numbers(version) or ())[0]]
    return dataclasses.replace(neighbour, jax=version, jaxlib="")
