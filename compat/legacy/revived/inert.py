"""Classes that only serve annotations and type tests."""

from __future__ import annotations

import functools
import sys
import types
from collections.abc import Callable
from typing import Any, NoReturn

from ..._dispatch.primitives import ShapedArray
from ..._dispatch.release import DESCRIPTION
from .. import usage

_NEVER_CONCRETE = (
    "From JAX 0.4.36 no type is a ConcreteArray, so this test is false even for a known value. "
    "--like cannot bring that back."
)


@functools.cache
def inert_class(path: str, is_instance: Callable[[Any], bool] = lambda value: False) -> type:
    module, _, name = path.rpartition(".")

    def refuse(cls: type, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            f"{path} is gone from {DESCRIPTION}, and stands here only for annotations and type "
            "tests. Use a later release of the library that makes one, or give a class of your "
            f"own with compat.legacy.install().supply({path!r}, ...)."
        )

    def passes(cls: type, value: Any) -> bool:
        if name == "ConcreteArray" and isinstance(value, ShapedArray):
            usage.record_change(path, _NEVER_CONCRETE, sys._getframe(1))
        return is_instance(value)

    members = {"__new__": refuse, "__class_getitem__": classmethod(types.GenericAlias)}
    test = {"__instancecheck__": passes}
    return type("Inert", (type,), test)(name, (), {**members, "__module__": module})
