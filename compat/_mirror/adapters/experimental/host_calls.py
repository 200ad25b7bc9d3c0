"""host_callback's functions, on top of the callbacks that replaced it."""

from __future__ import annotations

import functools
from typing import Any

import jax
import numpy as np
from jax.tree_util import tree_flatten, tree_unflatten

from ...._dispatch.choices import first_found
from ...._dispatch.primitives import ShapedArray
from ...keywords import Function, unsupported
from . import host_primitive

_axis_names = first_found("named axes", "jax._src.core:unsafe_get_axis_names", since=(0, 4, 34))
_tokens = first_found("effect tokens", "jax._src.dispatch:runtime_tokens")
_UNNAMED = first_found("unnamed axis", "jax._src.core:no_axis_name")


class CallbackException(Exception):
    """Raised by `barrier_wait` when a callback has failed after its function returned."""


def id_tap(
    tap_func: Function,
    arg: Any,
    *,
    result: Any = None,
    tap_with_device: bool = False,
    device_index: int = 0,
) -> Any:
    """Call ``tap_func(arg, transforms)`` on the host, and return ``result``, or else ``arg``."""
    tap = _on_host("id_tap", tap_func, tap_with_device, device_index)
    leaves, tree = tree_flatten(arg)

    def run(*leaves: Any, transforms: Any) -> list[Any]:
        tap(tree_unflatten(tree, leaves), tuple((name, dict(p)) for name, p in transforms))
        return []

    tapped = host_primitive.bind(run, leaves, results=None, ordered=not _is_mapped())
    return tree_unflatten(tree, tapped) if result is None else result


def id_print(
    arg: Any,
    *,
    result: Any = None,
    tap_with_device: bool = False,
    device_index: int = 0,
    output_stream: Any = None,
    threshold: int | None = None,
    **kwargs: Any,
) -> Any:
    """Print ``arg`` from the host, after a line with any other keywords."""

    def show(value: Any, transforms: Any, **device: Any) -> None:
        labels = {**kwargs, **device, **({"transforms": list(transforms)} if transforms else {})}
        heading = " ".join(f"{key}: {labels[key]}" for key in sorted(labels))
        for text in filter(None, [heading, _format(value, threshold)]):
            if output_stream is None:
                print(text)
            else:
                output_stream.write(f"{text}\n")

    return id_tap(
        show, arg, result=result, tap_with_device=tap_with_device, device_index=device_index
    )


def call(
    callback_func: Function,
    arg: Any,
    *,
    result_shape: Any = None,
    call_with_device: bool = False,
    device_index: int = 0,
) -> Any:
    """Return ``callback_func(arg)``, computed on the host and shaped as ``result_shape``."""
    function = _on_host("call", callback_func, call_with_device, device_index)
    leaves, tree = tree_flatten(arg)
    shapes, result_tree = tree_flatten(result_shape)
    avals = tuple(map(_type_of, shapes))

    def run(*leaves: Any, transforms: Any) -> list[np.ndarray]:
        values, structure = tree_flatten(function(tree_unflatten(tree, leaves)))
        types = tuple(map(_type_of, values))
        # With no result expected, it was free to return None or an empty tuple.
        if (types or avals) and (structure, types) != (result_tree, avals):
            raise TypeError(
                f"call: {callback_func!r} returned {tree_unflatten(structure, types)}, "
                f"but result_shape is {tree_unflatten(result_tree, avals)}."
            )
        return [np.asarray(value, aval.dtype) for value, aval in zip(values, avals)]

    results = host_primitive.bind(run, leaves, results=avals, ordered=not _is_mapped())
    return tree_unflatten(result_tree, results)


def barrier_wait(logging_name: str | None = None) -> None:
    """Wait for the callbacks of everything that has been started, and report any failure."""
    try:
        jax.effects_barrier()
    except Exception as error:
        _tokens.clear()  # Or the failed call's token would fail every later ordered effect.
        raise CallbackException(f"A host callback failed: {error}") from error


def stop_outfeed_receiver() -> None:
    """Wait for the callbacks. No thread is left to stop."""
    jax.effects_barrier()


def _is_mapped() -> bool:
    """Whether this may be within pmap or shard_map, where JAX refuses ordered effects."""
    return any(name is not _UNNAMED for name in _axis_names())


def _on_host(caller: str, function: Function, with_device: bool, index: int) -> Function:
    if not callable(function):
        raise TypeError(f"{caller} needs a function to call, but got {function!r}.")
    if with_device and _is_mapped():
        advice = "Pass jax.lax.axis_index(...) to the callback instead."
        raise unsupported(caller, "a request for the device within a mapped function", advice)
    keywords = {"device": jax.local_devices()[index]} if with_device else {}

    def run(arg: Any, *rest: Any) -> Any:
        return function(jax.tree_util.tree_map(np.asarray, arg), *rest, **keywords)

    return run


def _type_of(value: Any) -> Any:
    like = value if hasattr(value, "dtype") else np.asarray(value)
    return ShapedArray(tuple(like.shape), jax.dtypes.canonicalize_dtype(like.dtype))


def _format(value: Any, threshold: int | None) -> str:
    show = functools.partial(_format, threshold=threshold)
    if isinstance(value, np.ndarray):
        return np.array2string(value, threshold=threshold)
    if isinstance(value, dict):
        brackets, items = "{}", [f"{key}={show(value[key])}" for key in sorted(value)]
    elif isinstance(value, (tuple, list)):
        brackets, items = "()" if isinstance(value, tuple) else "[]", list(map(show, value))
    else:
        return str(value)
    return f"{brackets[0]} {' '.join(items)} {brackets[1]}"
