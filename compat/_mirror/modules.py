"""Modules that stand for JAX's, and fetch each name on its first use."""

from __future__ import annotations

import functools
import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .._names.table import by_path, children
from .._python.lazy_imports import HAS_LAZY_IMPORTS, is_guessing
from .._python.pickling import PACKAGE, reduce_module
from .classes import AdaptedClass
from .genuine import is_jaxs_own
from .lookup import ABSENT, attribute
from .resolve import UnavailableError, explain, find, holds_names, original

_VERSION_NAMES = ("__version__", "__version_info__")


class _Mirror(ModuleType):
    __reduce__ = reduce_module

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing jax.config as a module must not hide the object of that name.
        if isinstance(value, _Mirror) and value.__name__ == f"{self.__name__}.{name}":
            found = find(_jax_path(value.__name__))
            if found is not ABSENT and not isinstance(found, ModuleType):
                return
        super().__setattr__(name, value)


class _Finder:
    """Finds the modules within this copy's mirrors, and no other."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith((f"{PACKAGE}.jax.", f"{PACKAGE}.jaxlib.")):
            return None
        if HAS_LAZY_IMPORTS and is_guessing():
            return None
        # Python holds its global import lock here, so looking into JAX could deadlock a thread.
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: ModuleSpec) -> None:
        path = _jax_path(spec.name)
        found = find(path)
        if isinstance(found, ModuleType) or path in sys.modules or holds_names(path):
            return
        # `from module import name` drops an AttributeError's text, and then tries this.
        raise ModuleNotFoundError(explain(path) if found is ABSENT else f"{path} is no module.")

    def exec_module(self, module: ModuleType) -> None:
        become_mirror(module.__name__)


_FINDER = _Finder()


def become_mirror(name: str) -> None:
    """Make a module stand for the JAX module that has its name less the package's."""
    module = sys.modules[name]
    # An empty path keeps Python from taking the folders of type stubs for packages.
    vars(module).update(
        __path__=[],
        __getattr__=functools.partial(_fetch, module, {}, {}),
        __dir__=functools.partial(_names, module),
    )
    module.__class__ = _Mirror
    if _FINDER not in sys.meta_path:
        sys.meta_path.append(_FINDER)


def _jax_path(mirror_name: str) -> str:
    return mirror_name[len(PACKAGE) + 1 :]


def _fetch(
    module: ModuleType, classes: dict[str, AdaptedClass], unsure: dict[str, Any], name: str
) -> Any:
    """``unsure`` has what may be a test's mock, and so holds only while JAX's module has it."""
    if name in unsure:
        scope, source, found = unsure[name]
        if scope.get(name) is source:
            return found
    if name in classes:
        return classes[name].for_use_in(sys._getframe(1))
    if name == "__all__":
        return _exports(module)
    if name.startswith("__") and name not in _VERSION_NAMES:
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    path = f"{_jax_path(module.__name__)}.{name}"
    found = find(path)
    if isinstance(found, ModuleType):
        # Other modules are only mentioned here, as mlir.ir is.
        is_module = found.__name__ == path or path in children()
    else:
        is_module = found is ABSENT and holds_names(path)
    if is_module:
        return importlib.import_module(f"{module.__name__}.{name}")
    if found is ABSENT:
        raise UnavailableError(explain(path))
    if isinstance(found, AdaptedClass):
        if is_jaxs_own(found.own, path):
            found = classes.setdefault(name, found)
        return found.for_use_in(sys._getframe(1))
    if name.startswith("_"):  # JAX rebinds some of its private globals.
        return found
    source = original(path) if path in by_path() else found
    holder = sys.modules.get(_jax_path(module.__name__))
    if source is ABSENT or is_jaxs_own(source, path):
        vars(module)[name] = found
    elif holder and vars(holder).get(name) is source:
        unsure[name] = vars(holder), source, found
    return found


def _own_names(path: str) -> list[str]:
    holder = find(path)
    deprecated = attribute(holder, "_deprecations")
    names = [*dir(holder), *(deprecated if isinstance(deprecated, dict) else ())]
    return [name for name in names if not name.startswith("_")]


def _names(module: ModuleType) -> list[str]:
    path = _jax_path(module.__name__)
    names = {*_own_names(path), *children().get(path, ())}
    return sorted(name for name in names if hasattr(module, name))


def _exports(module: ModuleType) -> list[str]:
    """What ``import *`` gives: no module that JAX's own star import would not."""
    own_names = set(_own_names(_jax_path(module.__name__)))
    is_module = {name: isinstance(getattr(module, name), ModuleType) for name in _names(module)}
    return [name for name in is_module if name in own_names or not is_module[name]]
