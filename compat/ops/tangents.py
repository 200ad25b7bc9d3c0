"""Symbolic zeros, and JVP rules that are built from one rule per input."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax

from .._dispatch.autodiff import UndefinedPrimal, Zero, instantiate_zeros, zero_of
from .._dispatch.mesh_types import sharded_like
from .._dispatch.primitives import ShapedArray, typeof
from .call import Call
from .results import one_per_output, spec_of

Rule = Callable[..., Any]


def zero_tangent(value: Any) -> Any:
    """Return JAX's symbolic zero for the tangent of ``value``.

    ``value`` is an array, a number, a `jax.ShapeDtypeStruct`, an abstract value, or the
    undefined primal that a transpose rule gets. An integer's tangent has dtype ``float0``.
    """
    if isinstance(value, UndefinedPrimal):
        return zero_of(value.aval)
    if isinstance(value, ShapedArray):
        return zero_of(value)
    if isinstance(value, jax.ShapeDtypeStruct):
        return zero_of(ShapedArray(value.shape, jax.dtypes.canonicalize_dtype(value.dtype)))
    try:
        aval = typeof(value)
    except TypeError:
        raise TypeError(
            f"zero_tangent takes one array, not a {type(value).__name__}. "
            "For a container, use jax.tree_util.tree_map(zero_tangent, tree)."
        ) from None
    return zero_of(aval)


def is_zero(tangent: Any) -> bool:
    if tangent is None or isinstance(tangent, Zero):
        return True
    return getattr(tangent, "dtype", None) == jax.dtypes.float0


def check_rules(name: str, rules: Sequence[Any]) -> None:
    for index, rule in enumerate(rules):
        if rule is not None and not callable(rule):
            raise TypeError(
                f"{name}: defjvp takes one function or None per input, "
                f"but argument {index} is a {type(rule).__name__}."
            )


def checked_tangent(name: str, source: str, tangent: Any, zero: Any) -> Any:
    """Return a rule's tangent if it has the type of ``zero``, and ``zero`` if it is none.

    JAX does not check this, and a wrong shape can broadcast into a wrong gradient.
    """
    if is_zero(tangent) or zero.aval.dtype == jax.dtypes.float0:
        return zero
    wanted = spec_of(zero.aval)
    try:
        got: Any = spec_of(typeof(tangent))
    except TypeError:
        got = f"a {type(tangent).__name__}"
    if got != wanted:
        raise TypeError(
            f"{name}: {source} returned {got} where {wanted} is needed. "
            "Reshape or cast it, or return None for zero."
        )
    return sharded_like(tangent, zero.aval)


def sum_tangents(
    name: str,
    rules: Sequence[Rule | None],
    primals: Sequence[Any],
    tangents: Sequence[Any],
    outputs: Sequence[Any],
    keywords: Mapping[str, Any],
    call: Call | None = None,
) -> list[Any]:
    """Apply each input's rule to its tangent, and add up the parts for each output."""
    if call is not None and call.structure is not None:
        primals, tangents = (
            call.arguments(primals),
            _whole_tangents(call.structure, primals, tangents),
        )
    if len(rules) != len(primals):
        raise TypeError(
            f"{name}: defjvp was given {len(rules)} rule(s), but the call has "
            f"{len(primals)} input(s). Give one rule or None per input."
        )
    zeros = [zero_tangent(output) for output in outputs]
    totals = list(zeros)
    for index, (rule, tangent) in enumerate(zip(rules, tangents)):
        if rule is None or is_zero(tangent):
            continue
        source = f"the JVP rule of input {index}"
        parts = rule(tangent, *primals, **keywords)
        if parts is None:
            continue
        listed = (
            call.results.unpack(name, source, parts)
            if call
            else one_per_output(name, source, parts, len(outputs))
        )
        for slot, part in enumerate(listed):
            part = checked_tangent(name, source, part, zeros[slot])
            if not is_zero(part):
                totals[slot] = part if is_zero(totals[slot]) else jax.lax.add(totals[slot], part)
    return totals


def _whole_tangents(structure: Any, primals: Sequence[Any], tangents: Sequence[Any]) -> list[Any]:
    """Return each input's tangent as a tree of arrays, or None if all of it is zero."""
    found: list[Any] = []
    for tree, place in zip(structure.trees, structure.places):
        if all(is_zero(tangents[i]) for i in place):
            found.append(None)
            continue
        parts = (zero_tangent(primals[i]) if is_zero(tangents[i]) else tangents[i] for i in place)
        found.append(tree.unflatten(map(instantiate_zeros, parts)))
    return found


def primitive_jvp(primitive: Any, rules: Sequence[Rule | None]) -> Rule:
    """Return the JVP rule of any primitive, given one rule per input."""

    def jvp(primals: Sequence[Any], tangents: Sequence[Any], /, **params: Any) -> tuple[Any, Any]:
        result = primitive.bind(*primals, **params)
        outputs = result if primitive.multiple_results else [result]
        totals = sum_tangents(primitive.name, rules, primals, tangents, outputs, params)
        return result, totals if primitive.multiple_results else totals[0]

    return jvp
