"""Classes that only serve annotations and type tests."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable
from typing import Any, NoReturn

from ..._dispatch.release import DESCRIPTION


@functools.cache
def inert_class(path: str, is_instance: Callable[[Any], bool] = lambda value: False) -> type:
    module, _, name = path.rpartition(".")

    def refuse(cls: type, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            f"{path} is gone from {DESCRIPTION}, and stands here only for annotations and type "
            "tests. Use a later release of the library that makes one, or give a class of your "
            f"own with compat.legacy.install().supply({path!r}, ...)."
        )

    members = {"__new__": refuse, "__class_getitem__": classmethod(types.GenericAlias)}
    test = {"__instancecheck__": lambda cls, value: is_instance(value)}
    return type("Inert", (type,), test)(name, (), {**members, "__module__": module})
