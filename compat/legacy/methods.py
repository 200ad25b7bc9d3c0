"""Methods of JAX's classes that old code calls in a way that now fails."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import jax

from .._dispatch.choices import first_found, optional
from .._mirror.lookup import ABSENT, own
from . import usage

Function = Callable[..., Any]

_tokens = first_found("tokens of effects", "jax._src.dispatch:runtime_tokens")
_current_tokens = optional(
    "tokens in use", "jax._src.dispatch:runtime_tokens.current_tokens", since=(0, 4, 18)
)


def _without(keyword: str, position: int, harmless: Callable[[Any], bool]) -> Function:
    """Adapt a method to drop an argument that JAX never heeded."""

    def adapt(method: Function, name: str) -> Function:
        @functools.wraps(method)
        def adapted(*args: Any, **kwargs: Any) -> Any:
            if keyword in kwargs and harmless(kwargs[keyword]):
                del kwargs[keyword]
            elif len(args) == position + 1 and harmless(args[position]):
                args = args[:position]
            else:
                return method(*args, **kwargs)
            usage.record(f"jax.Array.{name}({keyword}=)", sys._getframe(1))
            return method(*args, **kwargs)

        return adapted

    return adapt


def _sparing_tokens(method: Function, name: str) -> Function:
    # Old code frees memory by deleting all of these. The next ordered callback would then fail.
    def live_buffers(client: Any) -> list[Any]:
        kept = {id(getattr(each, "_buf", each)) for each in _tokens.current_tokens.values()}
        return [each for each in method(client) if id(each) not in kept]

    return method if _current_tokens is None else live_buffers


_without_kind = _without("kind", 2, lambda kind: isinstance(kind, str))
_OF_ARRAYS = {
    "sort": _without_kind,
    "argsort": _without_kind,
    "clip": _without("out", 3, lambda out: out is None),
}


def replacements() -> Iterator[tuple[type, str, Function]]:
    """Yield each class, the name of a method that it defines, and what replaces that."""
    for owner, adapters in [
        (own("jax._src.array.ArrayImpl"), _OF_ARRAYS),
        (jax.core.Tracer, _OF_ARRAYS),
        (own("jaxlib.xla_client.Client"), {"live_buffers": _sparing_tokens}),
    ]:
        for name, adapt in adapters.items():
            if owner is not ABSENT and name in vars(owner):
                yield owner, name, adapt(vars(owner)[name], name)
