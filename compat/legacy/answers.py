"""What old code gets for a path of JAX's. This is the first module here to import JAX."""

from __future__ import annotations

import functools
import inspect
import os
import re
from types import FrameType, ModuleType
from typing import Any

from .._dispatch.choices import first_found, is_missing
from .._dispatch.primitives import Primitive
from .._dispatch.release import DESCRIPTION, JAX_RELEASE
from .._mirror.classes import AdaptedClass
from .._mirror.lookup import ABSENT
from .._mirror.resolve import find, holds_names
from .._names import census
from .._names.entries import Adapted, Gone, Revived
from .._names.table import by_path, entry_for
from .._names.version_text import numbers
from .._python.fetches import module_of
from . import restorations, supplied
from .code_behind import code_behind
from .forwarder import Forwarder
from .holders import ADAPTERS, holders
from .insiders import FOLDER
from .like.changes import watching
from .revived.closed_jaxprs import telling_open_from_closed
from .revived.inert import inert_class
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
    found = _find(path) if _is_known(path) else ABSENT
    parent, _, name = path.rpartition(".")
    for later in SUCCESSORS.get(parent, ()):
        if found is ABSENT and _is_old(f"{later}.{name}"):
            found = _find(f"{later}.{name}")
    is_function = callable(found) and not inspect.isclass(found)
    return _as_before(path, found) if is_function or isinstance(found, AdaptedClass) else found


def _find(path: str) -> Any:
    found, entry = find(path), by_path().get(path)
    if found is ABSENT and entry is not None and entry.is_inert:
        return inert_class(entry.paths[0])
    if found is ABSENT and isinstance(entry, Revived) and not _alias_of(path):
        module, _, name = entry.revived_by.partition(":")
        return code_behind(f"revived.{module}:{name or path.rpartition('.')[2]}")
    if found is ABSENT and entry is not None and re.fullmatch(r"jax\.lax\.\w+_p", path):
        return _key_for_rules(path.rpartition(".")[2].removesuffix("_p"))
    return found


@functools.cache
def _key_for_rules(name: str) -> Any:
    """A lost primitive is in no equation, but old code may still give it a rule."""
    return Primitive(name)


def _alias_of(path: str) -> str:
    entry = by_path().get(path)
    is_alias = isinstance(entry, Revived) and entry.revived_by.startswith(("jax.", "jaxlib."))
    return entry.revived_by if isinstance(entry, Revived) and is_alias else ""


def module_behind(path: str) -> str:
    """Return the module for which a lost name stood, or else the path itself."""
    return _alias_of(path) if _alias_of(path) and _is_old(path) else path


def is_lost_module(path: str) -> bool:
    if path in supplied.modules():
        return True
    if not (_is_known(path) and _is_old(path)):
        return False
    found = find(path)
    if found is not ABSENT:
        return isinstance(found, ModuleType) or _kind(path) == "module" or path in holders()
    inner = (each for each in by_path() if each.startswith(f"{path}."))
    return (
        path in SUCCESSORS or holds_names(path) or any(_find(each) is not ABSENT for each in inner)
    )


def advice(path: str, asker: FrameType) -> str | None:
    """If the table knows an old name that cannot come back, say what the code's user can do."""
    entry = entry_for(path)
    if entry is None or not (path in entry.paths or path in census.rows()) or not _is_old(path):
        return None
    package = module_of(asker).partition(".")[0]
    ways = [] if package == "__main__" else [f"use a later release of {package}"]
    if known := census.ranges(census.rows().get(path, "")):
        ways.append(f"install a JAX that has it ({known})")
    ways.append(f"give your own stand-in with compat.legacy.install().supply({path!r}, ...)")
    return (
        f"{path} is not available on {DESCRIPTION}, and compat cannot bring it back. "
        f"You can {', or '.join(ways)}. If you can edit the code: {entry.advice}"
    )


@functools.cache
def changed(path: str, own: Any) -> Any:
    """Return what stands for a function or class that is there, but takes other calls now."""
    entry = by_path().get(path)
    is_kept = isinstance(entry, Adapted) and entry.stays_under_install(own)
    adapted = find(path) if isinstance(entry, Adapted) and not is_kept else own
    if isinstance(adapted, AdaptedClass):
        return _as_before(path, adapted)
    # Another class in place of JAX's would fail `isinstance` and `is`.
    if not callable(adapted) or inspect.isclass(own):
        return own
    adapted = _as_before(path, adapted)
    return own if adapted is own else Forwarder(path, own, adapted)


def _as_before(path: str, function: Any) -> Any:
    if isinstance(function, AdaptedClass):
        return telling_open_from_closed(function) if path.endswith(".ClosedJaxpr") else function
    if path in ADAPTERS:
        function = ADAPTERS[path](function)
    return watching(path, restorations.lenient(path, function))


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
