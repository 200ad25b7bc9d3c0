"""The call forms of jit and the other top-level functions."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Sequence
from typing import Any

import jax

from ...._dispatch.release import JAX_RELEASE
from ...keywords import Function, Parameter, as_keywords, only_unset, takes

_NO_DYNAMIC_SHAPES = "Dynamic shapes were removed. Use jax.export with symbolic shapes."
# The order of 0.4.18 to 0.5.3. JAX 0.4.13 has no donate_argnames.
_JIT_POSITIONS = (
    *("fun", "in_shardings", "out_shardings", "static_argnums", "static_argnames"),
    *("donate_argnums", "donate_argnames", "keep_unused", "device", "backend", "inline"),
    *("abstracted_axes", "compiler_options"),
)


def jit(original: Function) -> Function:
    donates_by_name = takes(original, "donate_argnames")
    positions = tuple(n for n in _JIT_POSITIONS if donates_by_name or n != "donate_argnames")
    call = only_unset(original, "abstracted_axes", _NO_DYNAMIC_SHAPES)
    call = only_unset(call, "compiler_options", "Pass them to jit(f).lower(...).compile().")

    @functools.wraps(original)
    def jit(*args: Any, **kwargs: Any) -> Any:
        options = as_keywords("jit", positions, args, kwargs)
        if "fun" not in options:
            return functools.partial(jit, **options)
        fun = options.pop("fun")
        if not donates_by_name:
            names, numbers = options.pop("donate_argnames", None), options.get("donate_argnums")
            options["donate_argnums"] = _positions(fun, names) if numbers is None else numbers
        return call(fun, **options)

    return jit


def _positions(fun: Function, names: Any) -> tuple[int, ...]:
    if not names:
        return ()
    wanted = {names} if isinstance(names, str) else set(names)
    parameters = inspect.signature(fun).parameters
    if unknown := wanted - set(parameters):
        raise ValueError(f"jit: donate_argnames has {sorted(unknown)}, which {fun} does not take.")
    return tuple(
        position
        for position, found in enumerate(parameters.values())
        if found.name in wanted and found.kind is Parameter.POSITIONAL_OR_KEYWORD
    )


def device_put(original: Function) -> Function:
    if JAX_RELEASE >= (0, 6):  # Earlier ones that take may_alias=False may still alias.
        return original
    has_options = takes(original, "donate", "may_alias")

    # Donation only permits JAX to reuse a buffer, so it can be left out.
    @functools.wraps(original)
    def device_put(*args: Any, donate: Any = False, may_alias: Any = None, **kwargs: Any) -> Any:
        options = {"donate": donate, "may_alias": may_alias} if has_options else {}
        placed = original(*args, **kwargs, **options)
        if all(jax.tree_util.tree_leaves(may_alias)):
            return placed
        given = args[0] if args else kwargs["x"]
        return jax.tree_util.tree_map(_unshared, placed, given)

    return device_put


def _unshared(placed: Any, given: Any) -> Any:
    # A move to another kind of memory has copied already, and a second copy could move it back.
    kinds = {getattr(getattr(x, "sharding", None), "memory_kind", None) for x in (placed, given)}
    return placed if len(kinds - {None}) > 1 else placed.copy()


def checkpoint(original: Function) -> Function:
    return only_unset(original, "concrete", "Name the concrete arguments in static_argnums.")


def make_jaxpr(original: Function) -> Function:
    return only_unset(original, "abstracted_axes", _NO_DYNAMIC_SHAPES)


def pmap(original: Function) -> Function:
    return only_unset(original, "global_arg_shapes", "Use jax.shard_map.")


def fwd_and_bwd(
    fun: Function, argnums: int | Sequence[int], has_aux: bool = False, jitted: bool = True
) -> tuple[Function, Function]:
    """Split `jax.vjp` into a forward function, and a backward one that takes its residuals."""
    chosen = [argnums] if isinstance(argnums, int) else list(argnums)

    def fwd(*args: Any, **kwargs: Any) -> Any:
        def of_chosen(*values: Any) -> Any:
            merged = list(args)
            for position, value in zip(chosen, values):
                merged[position] = value
            return fun(*merged, **kwargs)

        return jax.vjp(of_chosen, *(args[position] for position in chosen), has_aux=has_aux)  # type: ignore[call-overload]

    def bwd(f_vjp: Function, outgrad: Any) -> Any:
        gradients = f_vjp(outgrad)
        return gradients[0] if isinstance(argnums, int) else gradients

    return (jax.jit(fwd), jax.jit(bwd)) if jitted else (fwd, bwd)


def copy_to_host_async(x: Any) -> Any:
    """Start copying each array of a tree to the host, and return the tree."""
    for leaf in jax.tree_util.tree_leaves(x):
        if hasattr(leaf, "copy_to_host_async"):
            leaf.copy_to_host_async()
    return x


def process_indices(backend: Any = None) -> list[int]:
    """The indices of all processes."""
    return list(range(jax.process_count(backend)))
