"""What the installed JAX cannot do inside shard_map, found by reading the function's jaxpr."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import jax

from .choices import first_found, record
from .mesh_context import manual_axes
from .release import JAX_RELEASE

_eval_jaxpr = first_found("eval_jaxpr", "jax._src.core:eval_jaxpr")
# Only where user code runs. A linear solve holds a transposed product that is no gradient.
_BODIES = ("jaxpr", "call_jaxpr", "fun_jaxpr", "body_jaxpr", "cond_jaxpr", "branches")
_NEEDS_VALUES = (
    jax.errors.ConcretizationTypeError,
    jax.errors.TracerArrayConversionError,
    jax.errors.TracerIntegerConversionError,
)

# From 0.6, the gradient of a replicated value is summed over devices inside shard_map, and psum's
# transpose sums nothing. Before, the same code gives another number.
_SUMS_INNER_GRADIENTS = record("varying axes in types", JAX_RELEASE >= (0, 6))
# Before that, XLA fails or hangs on a mere psum or its gradient.
_HAS_PARTLY_MANUAL = record("partly manual shard_map", JAX_RELEASE >= (0, 4, 31))
# In a partly manual function these fail before the given release, most by ending the process.
_FIRST_RELEASE = {
    "axis_index": (0, 4, 38),
    "ppermute": (0, 5, 0),
    "scan": (0, 5, 3),
}
# And these end it on any release under GSPMD. The gradient of reduce_scatter is all_gather.
_NEED_SHARDY = ("all_gather", "all_gather_invariant", "all_to_all", "reduce_scatter", "top_k")


def guarded(
    function: Callable[..., Any], mesh: Any, axes: frozenset[Any], check_vma: bool
) -> Callable[..., Any]:
    """Return the function, refusing what would give another number here or end the process."""
    if manual_axes() and JAX_RELEASE < (0, 6, 1):
        raise _partly_manual_refusal(" inside another shard_map", "JAX 0.6.1 or later")
    is_whole = (axes | manual_axes()).issuperset(mesh.axis_names)
    if not (is_whole or _HAS_PARTLY_MANUAL):
        raise _partly_manual_refusal("", "JAX 0.4.31 or later")
    no_gradients = check_vma and not _SUMS_INNER_GRADIENTS
    needs = {} if is_whole else _failing_when_partly_manual()
    if not (no_gradients or needs):
        return function

    def traced_first(*args: Any) -> Any:
        try:
            traced, shapes = jax.make_jaxpr(function, return_shape=True)(*args)
        except _NEEDS_VALUES:
            return function(*args)  # It reads values, which an eager shard_map allows.
        for equation in _equations(traced.jaxpr):
            if (name := equation.primitive.name) in needs:
                raise _partly_manual_refusal(f" when the function uses {name}", needs[name])
            if no_gradients and _is_transposed(equation):
                raise NotImplementedError(
                    f"shard_map: JAX {jax.__version__} cannot honour check_vma=True for a function "
                    "that calls grad or vjp, and would give other numbers than JAX 0.6 and later. "
                    "Differentiate outside shard_map, or pass check_vma=False, where each device "
                    "gets its own gradient."
                )
        leaves = jax.tree_util.tree_leaves(args)
        if len(leaves) < len(traced.jaxpr.invars):  # 0.4.27 loses the tracers of a closure.
            return function(*args)
        results = _eval_jaxpr(traced.jaxpr, traced.consts, *leaves)
        return jax.tree_util.tree_unflatten(jax.tree_util.tree_structure(shapes), results)

    return functools.wraps(function)(traced_first)


def _failing_when_partly_manual() -> dict[str, str]:
    """Map the name of each such primitive to what it needs."""
    needs = {
        name: f"JAX {'.'.join(map(str, first))} or later"
        for name, first in _FIRST_RELEASE.items()
        if first > JAX_RELEASE
    }
    if not getattr(jax.config, "jax_use_shardy_partitioner", JAX_RELEASE >= (0, 7)):
        needs.update(dict.fromkeys(_NEED_SHARDY, "Shardy, the default partitioner from JAX 0.7"))
    return needs


def _partly_manual_refusal(case: str, need: str) -> NotImplementedError:
    return NotImplementedError(
        f"shard_map: JAX {jax.__version__} cannot map over only some axes of a mesh{case}. "
        f"Leave out axis_names, or use {need}."
    )


def _equations(jaxpr: Any) -> Iterator[Any]:
    for equation in jaxpr.eqns:
        yield equation
        for found in (equation.params[name] for name in _BODIES if name in equation.params):
            for body in found if isinstance(found, tuple) else [found]:
                inner = getattr(body, "jaxpr", body)
                yield from _equations(inner) if hasattr(inner, "eqns") else ()


def _is_transposed(equation: Any) -> bool:
    scopes = equation.source_info.name_stack.stack
    return any(type(s).__name__ == "Transform" and s.name == "transpose" for s in scopes)
