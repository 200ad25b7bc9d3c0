"""Acting as soon as some module has been imported."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class AfterImport:
    """A finder that leaves the work to the others, and acts once a watched module is loaded."""

    def __init__(self, is_watched: Callable[[str], bool], action: Callable[[], None]) -> None:
        self._is_watched, self._action = is_watched, action

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self._is_watched(name):
            return None
        finders: list[Any] = list(sys.meta_path)  # Another thread may take us off it.
        later = finders[finders.index(self) + 1 :] if self in finders else []
        specs = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self._action)
        return spec


class _Loader:
    def __init__(self, loader: Any, action: Any) -> None:
        self._loader, self._action = loader, action

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        spec: Any = module.__spec__
        module.__loader__ = spec.loader = self._loader
        self._loader.exec_module(module)
        spec._initializing = False  # Python says so itself only after we return.
        self._action()
