"""What stands in for a function of JAX's that no longer takes an old form of call."""

from __future__ import annotations

import functools
import inspect
import pkgutil
import sys
from collections.abc import Callable
from types import MethodType
from typing import Any

from .._python import fetches
from . import usage


class Forwarder:
    """Calls the adapter, and in all else is JAX's function: attributes, equality, pickles."""

    def __init__(self, path: str, own: Callable[..., Any], adapter: Callable[..., Any]) -> None:
        functools.update_wrapper(self, own, updated=())
        self._path, self._own, self._adapter = path, own, adapter
        self._keywords = _keywords(own)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if kwargs and self._keywords is not None:
            for keyword in kwargs.keys() - self._keywords:
                usage.record(f"{self._path}({keyword}=)", sys._getframe(1))
        return self._adapter(*args, **kwargs)

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # cloudpickle would take us for a function with no name, and copy JAX's code.
        return Forwarder if fetches.is_pickler(sys._getframe(1)) else type(self._own)

    def __eq__(self, other: object) -> bool:
        return other is self or self._own == other

    def __hash__(self) -> int:
        return hash(self._own)

    def __repr__(self) -> str:
        return repr(self._own)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # Spelled out so that the loader gets a Forwarder too, if it has the old names in force.
        return pkgutil.resolve_name, (":".join(self._path.rsplit(".", 1)),)


def _keywords(function: Callable[..., Any]) -> set[str] | None:
    """Return the keywords that a function takes, or None if it may take any."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return None
    return {each.name for each in parameters if each.kind is not each.POSITIONAL_ONLY}
