"""``out_sharding``, on releases that have no shardings in types."""

from __future__ import annotations

import functools
from typing import Any

from ..keywords import Function, takes, unsupported


def with_no_out_sharding(function: Function | None) -> Function | None:
    """Accept an ``out_sharding`` that asks for nothing: None, or that of a type with no mesh."""
    if function is None or takes(function, "out_sharding"):
        return function
    call = function

    @functools.wraps(function)
    def unsharded(*args: Any, out_sharding: Any = None, **kwargs: Any) -> Any:
        if out_sharding is not None and not getattr(getattr(out_sharding, "mesh", 0), "empty", 0):
            advice = "Apply jax.lax.with_sharding_constraint to the result."
            raise unsupported(call.__name__, "out_sharding", advice)
        return call(*args, **kwargs)

    return unsharded
