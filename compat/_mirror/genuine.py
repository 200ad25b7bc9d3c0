"""Telling JAX's own objects from what a test has put in their place for a while."""

from __future__ import annotations

import os
from types import FunctionType
from typing import Any

import jax

from .._names.table import by_path

_FOLDER = os.path.dirname(jax.__file__) + os.sep
_MOST_WRAPPERS = 10


def is_jaxs_own(found: Any, path: str) -> bool:
    """Whether this is surely JAX's own object for a path. Of a constant we cannot be sure."""
    paths = by_path()[path].paths if path in by_path() else (path,)
    if not (_is_of_jax(type(found)) or isinstance(found, (type, FunctionType))):
        return False
    if getattr(found, "__name__", None) not in {each.rpartition(".")[2] for each in paths}:
        return False
    if isinstance(found, type):
        return _is_of_jax(found)
    # functools.wraps copies the name and the module, and cannot copy the code.
    for _ in range(_MOST_WRAPPERS):
        if isinstance(found, FunctionType) and not found.__code__.co_filename.startswith(_FOLDER):
            return False
        if (found := getattr(found, "__wrapped__", None)) is None:
            return True
    return False


def _is_of_jax(kind: type) -> bool:
    return getattr(kind, "__module__", "jaxlib").partition(".")[0] in ("jax", "jaxlib")
