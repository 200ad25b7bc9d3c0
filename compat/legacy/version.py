"""A version string that is ordered by its numbers. As text, "0.12.1" is below "0.4.16"."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from typing import Any

from .._names.version_text import numbers
from .._python import fetches
from . import usage

PATHS = [
    f"{module}.__version__"
    for module in ("jax", "jax.version", "jax.lib", "jaxlib", "jaxlib.version")
]
# brainpy refuses CustomOpByNumba above 0.4.23 for want of the XLA builder, which we supply.
_KNOWN_LIMITS = {"brainpy._src.math.op_register.numba_approach": "0.4.23"}
# One per installation in force, by its id: the version that each package compares with.
PRETENDED: dict[int, dict[str, str]] = {}


def _pretended(module: str) -> str | None:
    chosen = dict(_KNOWN_LIMITS)
    for each in list(PRETENDED.values()):
        chosen.update(each)
    while module and module not in chosen:
        module = module.rpartition(".")[0]
    return chosen.get(module)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[VersionText, Any], bool]:
    def method(self: VersionText, other: Any) -> bool:
        if not isinstance(other, str):
            return NotImplemented
        frame = sys._getframe(1)
        mine, theirs = _pretended(fetches.module_of(frame)) or str(self), str(other)
        if numbers(theirs) is None:
            return compare(str(self), theirs)
        usage.record(self._path, frame)
        return compare((numbers(mine), mine), (numbers(theirs), theirs))

    return method


class VersionText(str):
    _path: str

    def __new__(cls, text: str, path: str) -> VersionText:
        self = super().__new__(cls, text)
        self._path = path
        if yaml := sys.modules.get("yaml"):  # Its safe writer looks a value up by its exact class.
            yaml.SafeDumper.add_representer(cls, yaml.SafeDumper.represent_str)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    __lt__ = _ordering(operator.lt)
    __le__ = _ordering(operator.le)
    __gt__ = _ordering(operator.gt)
    __ge__ = _ordering(operator.ge)
