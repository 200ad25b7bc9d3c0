"""What old code gets for a path of JAX's. This is the first module here to import JAX."""

from __future__ import annotations

import functools
import inspect
import os
from types import ModuleType
from typing import Any

from .._dispatch.choices import first_found, is_missing
from .._dispatch.release import JAX_RELEASE
from .._mirror.classes import AdaptedClass
from .._mirror.lookup import ABSENT
from .._mirror.resolve import explain, find, holds_names
from .._names import census
from .._names.entries import Adapted, Gone
from .._names.table import by_path, entry_for
from .._names.version_text import numbers
from .forwarder import Forwarder
from .holders import ADAPTERS, holders
from .insiders import FOLDER
from .successors import SUCCESSORS

# Or JAX would name our wrappers, and not their callers, as the source of each operation.
_exclude = first_found("frames of wrappers", "jax._src.source_info_util:register_exclusion")
if not is_missing(_exclude):
    for _folder in ("legacy", "_mirror"):
        _exclude(os.path.join(FOLDER, _folder))


@functools.lru_cache(maxsize=4096)
def missing(path: str) -> Any:
    """Return what stands for a name that its module lacks, or ABSENT."""
    if not _is_old(path):
        return ABSENT
    found = find(path) if _is_known(path) else ABSENT
    parent, _, name = path.rpartition(".")
    for later in SUCCESSORS.get(parent, ()):
        if found is ABSENT and _is_old(f"{later}.{name}"):
            found = find(f"{later}.{name}")
    return found


def is_lost_module(path: str) -> bool:
    if not (_is_known(path) and _is_old(path)):
        return False
    found = find(path)
    if found is not ABSENT:
        return isinstance(found, ModuleType) or _kind(path) == "module" or path in holders()
    inner = (each for each in by_path() if each.startswith(f"{path}."))
    return (
        path in SUCCESSORS or holds_names(path) or any(find(each) is not ABSENT for each in inner)
    )


def advice(path: str) -> str | None:
    """Say why an old name cannot come back, if the table knows."""
    entry = entry_for(path)
    is_meant = entry is not None and (path in entry.paths or path in census.rows())
    return explain(path) if is_meant and _is_old(path) else None


@functools.cache
def changed(path: str, own: Any) -> Any:
    """Return what stands for a function or class that is there, but takes other calls now."""
    entry = by_path().get(path)
    if isinstance(entry, Adapted) and entry.stays_under_install(own):
        return own
    adapted = find(path)
    if isinstance(adapted, AdaptedClass):
        return adapted
    if path in ADAPTERS:
        adapted = ADAPTERS[path](adapted)
    # Another class in place of JAX's would fail `isinstance` and `is`.
    if adapted is own or not callable(adapted) or inspect.isclass(own):
        return own
    return Forwarder(path, own, adapted)


def _is_known(path: str) -> bool:
    parent = by_path().get(path.rpartition(".")[0])
    has_moved_with_module = parent is not None and not isinstance(parent, Gone)
    return path in holders() or entry_for(path) is not None or has_moved_with_module


def _kind(path: str) -> str:
    return census.details()[path].kind if path in census.details() else ""


def _is_old(path: str) -> bool:
    """Names from later releases stay absent: code that finds one expects the rest of them."""
    marks = zip(census.releases(), census.rows().get(path, ""))
    first = next((release for release, mark in marks if mark != "."), None)
    # The census does not look into every module, nor into any private one.
    return first is None or (numbers(first) or ()) <= JAX_RELEASE
