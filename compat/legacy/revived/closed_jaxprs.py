"""Jaxprs and their variables. From 0.11, `ClosedJaxpr` is `Jaxpr`, and ``.jaxpr`` is the object."""

from __future__ import annotations

import functools
import sys
import weakref
from collections.abc import Iterator
from typing import Any

from ..._dispatch.choices import first_found
from ..._mirror.classes import AdaptedClass
from ..hooks import Swap
from ..insiders import is_insider

_core = first_found("module of variables", "jax._src:core")

# Each copy that old code got as ``closed.jaxpr``, and by which it means an open one.
_copies: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
_opened: weakref.WeakSet[Any] = weakref.WeakSet()


class VarMembers:
    suffix = ""

    @property
    def count(self) -> int:
        return id(self)  # It served to tell variables apart, and to put them in some order.


def ordered_variables() -> Iterator[Swap]:
    """They could be the keys of a dict in a pytree, which sorts them."""
    yield Swap(_core.Var, "__lt__", lambda self, other: id(self) < id(other))


def closing_by_keyword() -> Iterator[Swap]:
    """`ClosedJaxpr` is `Jaxpr` now, and old code may hold the class itself."""
    own = _core.Jaxpr.__init__

    @functools.wraps(own)
    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        own(self, *([kwargs.pop("jaxpr")] if "jaxpr" in kwargs else args), **kwargs)

    yield Swap(_core.Jaxpr, "__init__", initialise)


def opening() -> Iterator[Swap]:
    """Code that opens a jaxpr until it is no `ClosedJaxpr` would never stop."""

    def jaxpr(self: Any) -> Any:
        if self in _opened or is_insider(sys._getframe(1)):
            return self
        if self not in _copies:
            _opened.add(_copies.setdefault(self, self.with_consts(self.consts)))
        return _copies[self]

    yield Swap(_core.Jaxpr, "jaxpr", property(jaxpr))


def telling_open_from_closed(adapted: AdaptedClass) -> AdaptedClass:
    def is_closed(value: Any) -> bool:
        return isinstance(value, adapted.own) and value not in _opened

    if adapted.own is not _core.Jaxpr:
        return adapted
    return AdaptedClass(adapted.own, is_instance=is_closed)
