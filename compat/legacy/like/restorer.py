"""The code behind a `Changed` entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Restorer(NamedTuple):
    """With neither ``old`` nor ``hooks``, the old result cannot be had, and that is logged."""

    # Takes a call's arguments, and says whether its result may be another than before.
    affects: Callable[..., bool]
    # Takes the function and then the arguments of an affected call, and gives the old result.
    old: Callable[..., Any] | None = None
    # Yields what to keep in force while an earlier release is wanted, such as a setting of JAX's.
    hooks: Callable[[], Iterable[Any]] | None = None
