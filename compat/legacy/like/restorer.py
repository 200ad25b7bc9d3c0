"""The code behind a `Changed` entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Function = Callable[..., Any]
# Takes a name for the log and a function, and returns that function watched.
Watch = Callable[[str, Function], Function]


class Restorer(NamedTuple):
    """With neither ``old`` nor ``hooks``, the call is only logged, with ``why_not``.

    An entry whose functions take different arguments names a dict of these, by path.
    """

    # Takes a call's arguments, and says whether its result may be another than before.
    affects: Callable[..., Any]
    # Takes the function and then the arguments of an affected call, and gives the old result.
    old: Function | None = None
    # Yields what to keep in force while an earlier release is wanted, such as a setting of JAX's.
    hooks: Callable[[], Iterable[Any]] | None = None
    # Yields hooks that watch what is not fetched from a module: a method, or a part of JAX's own.
    watches: Callable[[Watch], Iterable[Any]] | None = None
    why_not: str = "The old result was a bug, and --like does not bring it back."
