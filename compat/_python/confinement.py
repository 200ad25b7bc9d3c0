"""Keeps a stand-in for a class within the module that it was chosen for.

Another module may import it from there, and test it with ``is``. A module's own code reads its
globals directly and all other code reads its attributes, so a descriptor can answer the others.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from .pickling import reduce_module


def confine(
    scope: dict[str, Any], name: str, stand_in: type, choose: Callable[[FrameType], type]
) -> None:
    """While a module's global holds the stand-in, let ``choose`` answer readers from outside."""
    module = sys.modules.get(scope.get("__name__", ""))
    if not isinstance(module, ModuleType) or module.__name__ == "__main__":
        return
    base = type(module)
    present = getattr(base, name, None)
    if vars(module) is not scope or getattr(present, "stand_in", None) is stand_in:
        return
    members = {name: _Confined(name, stand_in, choose), "__reduce__": reduce_module}
    if sys.version_info >= (3, 14) and base.__getattribute__ is ModuleType.__getattribute__:
        # Warm code would read the dict and skip descriptors, if the class kept ModuleType's
        # lookup. A partial is another lookup with the same results, and adds no frame.
        members["__getattribute__"] = functools.partial(ModuleType.__getattribute__)
    module.__class__ = type(base.__name__, (base,), members)


class _Confined:
    def __init__(self, name: str, stand_in: type, choose: Callable[[FrameType], type]) -> None:
        self._name, self.stand_in, self._choose = name, stand_in, choose

    def __get__(self, module: ModuleType | None, owner: type | None = None) -> Any:
        if module is None:
            return self
        if self._name not in vars(module):
            raise AttributeError(self._name)
        found = vars(module)[self._name]
        return self._choose(sys._getframe(1)) if found is self.stand_in else found

    def __set__(self, module: ModuleType, value: Any) -> None:
        vars(module)[self._name] = value

    def __delete__(self, module: ModuleType) -> None:
        if self._name not in vars(module):
            raise AttributeError(self._name)
        del vars(module)[self._name]
