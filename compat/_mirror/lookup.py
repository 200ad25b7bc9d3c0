"""Fetching JAX's own objects by dotted path, with no deprecation warning."""

from __future__ import annotations

import contextlib
import importlib
import sys
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from .._python.lazy_imports import HAS_LAZY_IMPORTS, is_unresolved

ABSENT: Any = object()

# The modules that are there but cannot be imported, each with its error.
BROKEN: dict[str, str] = {}
# Marks an old module that `legacy.install`, of any copy of this package, has brought back.
REVIVED = "__compat_revived__"


def own(path: str) -> Any:
    """Return JAX's own object at exactly this path, even a deprecated one, or ABSENT."""
    found = _fetch(path)
    return ABSENT if isinstance(found, ModuleType) and REVIVED in vars(found) else found


def _fetch(path: str) -> Any:
    parent, _, name = path.rpartition(".")
    if not parent:
        return _import(name)
    holder = own(parent)
    if holder is ABSENT:
        return ABSENT
    found = attribute(holder, name)
    if found is ABSENT and isinstance(holder, ModuleType):
        return _import(f"{holder.__name__}.{name}") if "__path__" in vars(holder) else ABSENT
    twin = sys.modules.get(parent)  # jax.config was both an object and a module.
    if found is ABSENT and twin and REVIVED not in vars(twin):
        return attribute(twin, name)
    return found


def attribute(holder: Any, name: str) -> Any:
    found = vars(holder).get(name, ABSENT) if isinstance(holder, ModuleType) else ABSENT
    if found is not ABSENT and not (HAS_LAZY_IMPORTS and is_unresolved(found)):
        return found
    with _silence():
        try:
            return getattr(holder, name)
        except (AttributeError, ImportError):
            return ABSENT


def _import(name: str) -> Any:
    with _silence():
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not (error.name or "jax").startswith("jax"):
                raise  # The module is there, and the user must install what it needs.
        except Exception as error:  # On 0.6.0, jax.experimental.pallas.gpu raises ValueError.
            BROKEN[name] = f"{type(error).__name__}: {error}"
    return ABSENT


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    # catch_warnings is not safe among threads: it can leave another thread's filters for good.
    filters: Any = warnings.filters
    ignore = ("ignore", None, Warning, None, 0)
    filters.insert(0, ignore)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            filters.remove(ignore)
