"""Models hold functions, and pickle saves one by its name. Ours are named by their mirror path."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from .._names.entries import is_private
from .._python.pickling import PACKAGE, name_for_pickle

# By id: each object that has been named, and how far its path is from the best that it could have.
_named: dict[int, tuple[Any, tuple[bool, bool]]] = {}


def publish(found: Any, path: str) -> None:
    """Name what the mirror gives for a path, if it is ours and has no better path yet."""
    if id(found) not in _named and not _needs_a_name(found):
        return
    # One function may stand in for several of JAX's, which differ on the release that loads it.
    distance = is_private(path), found.__name__.lstrip("_") != path.rpartition(".")[2]
    if id(found) not in _named or distance < _named[id(found)][1]:
        _named[id(found)] = found, distance
        name_for_pickle(found, path)


def _needs_a_name(found: Any) -> bool:
    if not isinstance(found, (FunctionType, type)):
        return False
    modules = [found.__module__]
    if isinstance(found, FunctionType) and hasattr(found, "__wrapped__"):
        modules.append(found.__globals__["__name__"])  # It took the name of what it wraps.
    return any(str(module).startswith(f"{PACKAGE}._") for module in modules)
