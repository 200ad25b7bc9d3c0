"""Changing what a module or class gives to old code, and to no other.

A module gets a new class, and its dict stays as it is. So its own functions, `dir` and `vars` see
no change, and giving the old class back undoes it all.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from .._mirror.lookup import ABSENT, REVIVED
from .._python import fetches
from .._python.fetches import How
from .._python.pickling import reduce_module
from . import usage
from .forwarder import Forwarder
from .insiders import is_insider
from .like import wanted


class ModuleHook:
    """``missing(name, frame)`` answers for a name that the module lacks, or returns ABSENT."""

    def __init__(
        self,
        module: ModuleType,
        missing: Callable[[str, FrameType], Any],
        on_import: Callable[[], None] = lambda: None,
    ) -> None:
        base: Any = type(module)
        hook = self

        class Hooked(base):
            def __getattr__(self, name: str) -> Any:
                frame = sys._getframe(1)
                if hook.is_active and wants_old_name(name, frame, self.__name__):
                    found = missing(name, frame)
                    if found is not ABSENT:
                        return found
                return base.__getattribute__(self, name)  # For the module's own error.

            def __setattr__(self, name: str, value: Any) -> None:
                is_module = hook.is_active and isinstance(value, ModuleType)
                # Python binds each module that it imports to its parent. On 0.4.25 to 0.4.28, an
                # empty module would take the place of the object jax.config.
                path = f"{self.__name__}.{name}"
                is_child = is_module and value.__name__ == path
                if not (is_child and (REVIVED in vars(value) or path == "jax.config")):
                    base.__setattr__(self, name, value)
                if is_module:
                    on_import()

            __reduce__ = reduce_module

        Hooked.__name__, Hooked.__qualname__ = base.__name__, base.__qualname__
        self._module, self._base, self._class = module, base, Hooked
        self._replaced: set[str] = set()
        self.is_active = True
        module.__class__ = Hooked

    def replace(self, name: str, answer: Callable[[Any, FrameType], Any]) -> None:
        """Let ``answer(own, frame)`` say what old code gets for a name.

        If the module's dict lacks the name, ``own`` is ABSENT, and that answer leaves it to JAX.
        """
        if name not in self._replaced:
            self._replaced.add(name)
            setattr(
                self._class, name, _Replaced(name, vars(self._module).get(name, ABSENT), answer)
            )

    def undo(self) -> None:
        self.is_active = False
        for name in self._replaced:
            delattr(self._class, name)
        if type(self._module) is self._class:  # Or another's class is on top, and needs ours.
            self._module.__class__ = self._base


def wants_old_name(name: str, frame: FrameType, module: str = "") -> bool:
    is_special = name.startswith("__") and name != "__version__"
    if is_special or is_insider(frame):
        return False
    # Code that asks whether a name is there has a branch for this release, and gets the truth.
    # If it was written for the wanted one, its other branch is for a JAX that is older still.
    return fetches.how(frame) is not How.PROBE or wanted.had(f"{module}.{name}")


class _Replaced:
    def __init__(self, name: str, own: Any, answer: Callable[[Any, FrameType], Any]) -> None:
        self._name, self._own, self._answer = name, own, answer

    def __get__(self, module: ModuleType | None, owner: type | None = None) -> Any:
        if module is None:
            return self
        found = vars(module).get(self._name, ABSENT)
        frame = sys._getframe(1)
        is_unpatched = found is self._own  # Someone else's patch stays as it is.
        if is_unpatched and not is_insider(frame) and fetches.how(frame) is not How.INDIRECT:
            found = self._answer(found, frame)
        if found is ABSENT:
            raise AttributeError(self._name)
        return found

    def __set__(self, module: ModuleType, value: Any) -> None:
        # Undoing a patch writes back what we handed out.
        is_ours = type(value) is Forwarder or isinstance(value, str)
        vars(module)[self._name] = self._own if is_ours and value == self._own else value

    def __delete__(self, module: ModuleType) -> None:
        if vars(module).pop(self._name, ABSENT) is ABSENT:
            raise AttributeError(self._name)


class Swap:
    """An attribute of a class or an object, replaced or added for all code, JAX's own included."""

    def __init__(self, owner: Any, name: str, replacement: Any) -> None:
        self._owner, self._name, self._replacement = owner, name, replacement
        self._own = vars(owner).get(name, ABSENT)
        self._write(replacement)

    def undo(self) -> None:
        if vars(self._owner).get(self._name, ABSENT) is self._replacement:
            self._write(self._own)

    def _write(self, value: Any) -> None:
        if isinstance(self._owner, type) and value is ABSENT:
            delattr(self._owner, self._name)
        elif isinstance(self._owner, type):
            setattr(self._owner, self._name, value)
        elif value is ABSENT:
            del vars(self._owner)[self._name]
        else:  # Not through setattr, which a module's hook would take for someone else's patch.
            vars(self._owner)[self._name] = value


class Entry:
    """A key added to one of JAX's tables."""

    def __init__(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        self._table, self._key, self._value = table, key, value
        table.setdefault(key, value)

    def undo(self) -> None:
        if self._table.get(self._key) is self._value:
            del self._table[self._key]


class Setting:
    """An option of `jax.config` set. If the program has set it since, it stays as that left it."""

    def __init__(self, config: Any, name: str, value: Any) -> None:
        self._config, self._name, self._value = config, name, value
        self._own = config.values[name]
        config.update(name, value)

    def undo(self) -> None:
        if self._config.values[self._name] == self._value:
            self._config.update(self._name, self._own)


class MemberHook:
    """An attribute that a class has lost, put back on the class for old code alone."""

    def __init__(self, owner: type, name: str, path: str, value: Any) -> None:
        self._name, self._path, self._value = name, path, value
        self._hidden = inspect.getattr_static(owner, name, ABSENT)  # It is there only to raise.
        self.undo = Swap(owner, name, self).undo

    def __get__(self, instance: Any, owner: type) -> Any:
        frame = sys._getframe(1)
        found = self._value if wants_old_name(self._name, frame) else self._hidden
        if found is ABSENT:
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        if found is self._value:
            usage.record(self._path, frame)
        return found.__get__(instance, owner) if hasattr(type(found), "__get__") else found
