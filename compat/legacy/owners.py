"""The classes that hold the members of one of JAX's objects."""

from __future__ import annotations

from types import ModuleType

from .._dispatch.choices import first_found
from .._dispatch.primitives import Tracer
from .._mirror.classes import AdaptedClass
from .._mirror.lookup import ABSENT
from .._mirror.resolve import find

ArrayImpl = first_found("class of arrays", "jax._src.array:ArrayImpl")


def classes_of(path: str) -> list[type]:
    """Return none if the path is a module, or nothing."""
    if path == "jax.Array":
        return [ArrayImpl, Tracer]
    found = find(path)
    found = found.own if isinstance(found, AdaptedClass) else found
    if found is ABSENT or isinstance(found, ModuleType):
        return []
    return [found if isinstance(found, type) else type(found)]
