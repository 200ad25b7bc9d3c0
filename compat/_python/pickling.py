"""Having pickle save our objects under public paths, which stay when the source moves."""

from __future__ import annotations

import importlib
import pkgutil
from types import ModuleType
from typing import Any

# Not always "compat": a library may vendor the package, and `run` loads it under another name.
PACKAGE = __name__.rsplit(".", 2)[0]


def name_for_pickle(function_or_class: Any, path: str) -> None:
    """``path`` is within this package, as in ``"jax.core.NamedShape"``."""
    module, _, name = f"{PACKAGE}.{path}".rpartition(".")
    function_or_class.__module__, function_or_class.__qualname__ = module, name


def reduce_to_path(path: str) -> tuple[Any, ...]:
    """The ``__reduce__`` of the one object at a path within this package."""
    return pkgutil.resolve_name, (":".join(f"{PACKAGE}.{path}".rsplit(".", 1)),)


def reduce_module(module: ModuleType) -> tuple[Any, ...]:
    """The ``__reduce__`` of a module's subclass: cloudpickle and dill know only plain modules."""
    return importlib.import_module, (module.__name__,)
