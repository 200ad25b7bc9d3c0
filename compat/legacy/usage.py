"""The record of which old names were used, and where."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple

from .._python.pickling import name_for_pickle


class Use(NamedTuple):
    """A line that relied on an old name, or on an old keyword, as in ``jax.jit(keyword=)``."""

    name: str
    file: str
    line: int


name_for_pickle(Use, "legacy.Use")

# One per installation in force, by its id. Each is an ordered set.
LOGS: dict[int, dict[Use, None]] = {}


def record(name: str, frame: FrameType) -> None:
    use = Use(name, frame.f_code.co_filename, frame.f_lineno)
    for log in list(LOGS.values()):
        log[use] = None


def describe(uses: Iterable[Use]) -> str:
    lines = []
    for name, places in itertools.groupby(sorted(uses), lambda use: use.name):
        lines += [f"  {name}", *(f"    {use.file}:{use.line}" for use in places)]
    return "\n".join(["Old names used:", *lines]) if lines else "No old names were used."
