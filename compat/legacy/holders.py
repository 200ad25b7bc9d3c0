"""The modules that hold the table's names."""

from __future__ import annotations

import functools
from typing import NamedTuple

from .._names.behaviour import SHOWN
from .._names.entries import Adapted, is_private
from .._names.table import entries
from . import lenience, retracing, version
from .successors import SUCCESSORS

# These go on top of the table's adapters. The mirror has no use for them.
ADAPTERS = {**lenience.ADAPTERS, **retracing.ADAPTERS}
# Each has a function of its name in `revived.stand_ins`, which is asked at every fetch.
STAND_INS = ("jax.ad", "jax.interpreters.ad.JVPTracer")


class Holder(NamedTuple):
    names: set[str]
    changed: set[str]  # Those for which JAX's own object may not be enough.


@functools.cache
def holders() -> dict[str, Holder]:
    """Each module's names by its path, with parents before their children."""
    changed = {*ADAPTERS, *STAND_INS, *version.PATHS}
    changed.update(path for entry in SHOWN for path in entry.paths.split())
    for entry in entries():
        if isinstance(entry, Adapted):
            # JAX's own code is fast through private homes, which old code seldom uses.
            changed.update(entry.spellings or entry.paths)
    found: dict[str, Holder] = {}
    paths = {*changed, *(path for entry in entries() for path in entry.paths)}
    for path in paths | {f"{module}.*" for module in SUCCESSORS}:
        while "." in path:
            parent, _, name = path.rpartition(".")
            holder = found.setdefault(parent, Holder(set(), set()))
            holder.names.add(name)
            if path in changed:
                holder.changed.add(name)
            path = parent
    return dict(sorted(found.items()))


def needs_hook(path: str, present: dict[str, object]) -> bool:
    holder = holders()[path]
    return not is_private(path) or bool(holder.changed or holder.names - present.keys())
