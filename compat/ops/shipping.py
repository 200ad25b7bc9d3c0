"""Pickling an op as a function is pickled: by name, or by value where cloudpickle sees fit.

For an op of a script or a function, the pickle holds a function that returns the op's recipe, and
the pickler decides. Users' pickles name `_restore` and an op's ``_recipe`` and ``_rules``.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from typing import Any

# The op that each such function was made for. One that came by value has none.
_owners: weakref.WeakKeyDictionary[Any, weakref.ref[Any]] = weakref.WeakKeyDictionary()


def defining_module() -> str:
    """Return the module whose body is running."""
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__", "__main__"))


def reduce(op: Any) -> Any:
    module, name = _home(op)
    op.__module__ = module
    if name and module != "__main__":
        return name
    for part in (op._recipe, op._rules):
        part.__module__ = module
        part.__qualname__ = f"{name or f'<locals>.{op.name}'}.{part.__name__}"
    return _restore, (op._recipe,), op._rules


def carrier(op: Any, attribute: str, content: Any) -> Callable[[], Any]:
    def carry() -> Any:
        return content

    carry.__name__ = attribute
    _owners[carry] = weakref.ref(op)
    return carry


def came_by_name(part: Any) -> bool:
    return part in _owners


def _restore(recipe: Any) -> Any:
    if came_by_name(recipe):
        return _owners[recipe]()
    kind, arguments, options = recipe()
    return kind(*arguments, **options)


def _home(op: Any) -> tuple[str, str]:
    """Return the module and the dotted name under which the op can be found, if any."""
    modules, own_name = dict(sys.modules), op.__qualname__
    for name in dict.fromkeys([op.__module__, op._defined_in, *modules]):
        names = dict(getattr(modules.get(name), "__dict__", None) or {})
        if names.get(own_name) is op:
            return name, own_name
        for key, value in names.items():
            if value is op:
                return name, key
            is_searched = name in (op.__module__, op._defined_in) and isinstance(value, type)
            for member, inner in vars(value).items() if is_searched else ():
                if getattr(inner, "__func__", inner) is op:
                    return name, f"{key}.{member}"
    return op._defined_in, ""
