"""Checks of an op, for the test suite of the library that defines it."""

from __future__ import annotations

import functools
import itertools
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .ops.custom_op import CustomOp
from .ops.results import spec_of
from .ops.static import Static
from .ops.structure import is_key
from .ops.traced import reference_function

__all__ = ["check_op"]

# A function from arrays to a list of arrays, and something that makes a new one from it.
_Function = Callable[..., list[Any]]
_Transformation = Callable[[_Function], _Function]


def check_op(
    op: Any,
    /,
    *args: Any,
    reference: Callable[..., Any] | None = None,
    other_args: Sequence[Any] | None = None,
    derivatives: Sequence[str] | None = None,
    tolerance: float | None = None,
    **static: Any,
) -> None:
    """Compare an op with its reference: alone, under each transformation, and under each pair.

    Raises an `AssertionError` that names the first transformation under which the two differ.

    Args:
        op: A `CustomOp`, or a `functools.partial` of one that fixes static keywords.
        args: Its inputs.
        reference: ``reference(*args, **static)`` in plain JAX. By default, the op's own.
        other_args: Inputs of the same types for the second row of each batch. By default, floats
            are shrunk by a sixteenth, booleans flipped, and integers repeated.
        derivatives: Any of ``"jvp"``, ``"vjp"`` and ``"second order"``. By default, the first
            derivatives that the op has a rule or a reference for.
        tolerance: The error allowed, relative to each cell plus the median cell. By default, 1e-4
            for 32-bit floats, 1e-9 for 64-bit and eight roundings for 16-bit.
            Integers must be equal.
        static: The op's static keywords, and ``outs`` if it needs that.
    """
    if isinstance(op, functools.partial):
        op, args, static = op.func, (*op.args, *args), {**op.keywords, **static}
    if not isinstance(op, CustomOp):
        raise TypeError(f"check_op takes a CustomOp, not a {type(op).__name__}.")
    leaves, tree = jax.tree_util.tree_flatten(args)
    function = _listed(functools.partial(op, **static), tree)
    inputs = list(map(_as_array, leaves))
    before = [_as_numpy(x).copy() for x in inputs]
    others = None
    if other_args is not None:
        other_tree: Any
        leaves, other_tree = jax.tree_util.tree_flatten(tuple(other_args))
        others = list(map(_as_array, leaves))
        if other_tree != tree or list(map(spec_of, others)) != list(map(spec_of, inputs)):
            raise ValueError(
                f"{op.name}: other_args must have the shapes and dtypes of the inputs."
            )
    expected = _listed(_reference_of(op, reference, static), tree)

    _compare(op, "a plain call", function, expected, inputs, tolerance)
    for label, stack in _stacks(len(inputs), _read_derivatives(op, derivatives), others):
        got, wanted = (functools.reduce(lambda f, t: t(f), stack, f) for f in (function, expected))
        with warnings.catch_warnings():  # How often a side effect runs is not compared.
            warnings.filterwarnings("ignore", ".*: in the gradient of a scan")
            _compare(op, label, got, jax.jit(wanted), inputs, tolerance)
    for index, (now, then) in enumerate(zip(inputs, before)):
        np.testing.assert_array_equal(_as_numpy(now), then, f"{op.name} changed its input {index}")


def _reference_of(op: CustomOp, reference: Any, static: dict[str, Any]) -> Callable[..., Any]:
    traced = (
        op._op.derivatives.reference
        if reference is None
        else reference_function(op.name, reference)
    )
    if traced is None:
        raise TypeError(f"{op.name} has no reference. Give check_op one with reference=.")
    keywords = dict(static)
    outs = keywords.pop("outs", None)
    frozen = Static(op.name, keywords)

    def expected(*inputs: Any) -> Any:
        leaves, call = op._op.make_call(inputs, frozen, outs)
        return call.results.pack(traced(call, *leaves))

    return expected


def _as_array(value: Any) -> Any:
    return value if is_key(value) else jnp.asarray(value)


def _as_numpy(array: Any) -> np.ndarray:
    return np.asarray(jax.random.key_data(array) if is_key(array) else array)


def _read_derivatives(op: CustomOp, chosen: Sequence[str] | None) -> Sequence[str]:
    if chosen is None:
        rules = op._op.derivatives
        return ["jvp", "vjp"] if rules.has_forward_mode else ["vjp"] if rules.vjp_rule else []
    if isinstance(chosen, str) or not set(chosen) <= {"jvp", "vjp", "second order"}:
        raise ValueError(
            f'derivatives is {chosen!r}. Give a list of "jvp", "vjp" and "second order".'
        )
    return chosen


def _stacks(
    inputs: int, derivatives: Sequence[str], others: Sequence[Any] | None = None
) -> Iterator[tuple[str, list[_Transformation]]]:
    """Yield each stack of transformations to check, innermost first."""
    singles: dict[str, _Transformation] = {
        "jit": jax.jit,
        "vmap": functools.partial(_vmap, others=others),
        "scan": functools.partial(_scan, others=others),
    }
    modes = {name: mode for name, mode in (("jvp", _jvp), ("vjp", _vjp)) if name in derivatives}
    singles.update(modes)
    yield from ((name, [single]) for name, single in singles.items())
    for index in range(inputs):
        yield f"vmap over input {index} alone", [functools.partial(_vmap, only=index)]
    for outer, inner in itertools.product(singles, repeat=2):
        if "second order" in derivatives or not (outer in modes and inner in modes):
            yield f"{outer} of {inner}", [singles[inner], singles[outer]]


def _compare(
    op: CustomOp,
    label: str,
    function: _Function,
    expected: _Function,
    inputs: Sequence[Any],
    tolerance: float | None,
) -> None:
    wanted_results = expected(*inputs)
    try:
        results = jax.block_until_ready(function(*inputs))
    except Exception as error:
        raise AssertionError(f"{op.name} fails under {label}: {error}") from error
    for index, (got, wanted) in enumerate(
        zip(map(np.asarray, results), map(np.asarray, wanted_results))
    ):
        message = f"{op.name} differs from its reference under {label}, in result {index}"
        if not _is_float(wanted):
            np.testing.assert_array_equal(got, wanted, message)
            continue
        bits = jnp.finfo(wanted.dtype).bits
        default = {16: 8 * float(jnp.finfo(wanted.dtype).eps), 32: 1e-4}.get(bits, 1e-9)
        got, wanted = (x.astype(np.float32) if bits == 16 else x for x in (got, wanted))
        allowed = default if tolerance is None else tolerance
        sizes = np.abs(wanted[np.isfinite(wanted) & (wanted != 0)])
        floor = allowed * (float(np.median(sizes)) if sizes.size else allowed)
        np.testing.assert_allclose(got, wanted, rtol=allowed, atol=floor, err_msg=message)


def _listed(function: Callable[..., Any], tree: Any) -> _Function:
    return lambda *inputs: jax.tree_util.tree_leaves(function(*tree.unflatten(inputs)))


def _is_float(array: Any) -> bool:
    return not is_key(array) and bool(jnp.issubdtype(array.dtype, jnp.inexact))


def _varied(array: Any) -> Any:
    if is_key(array):
        data, generator = jax.random.key_data(array), jax.random.key_impl(array)
        return jax.random.wrap_key_data(data + 1, impl=generator)
    if array.dtype == bool:
        return ~array
    # Other integers could be invalid indices.
    return array * (15 / 16) if _is_float(array) else array


def _vmap(
    function: _Function, only: int | None = None, others: Sequence[Any] | None = None
) -> _Function:
    def mapped(*inputs: Any) -> list[Any]:
        # One input alone goes on its last axis, which a batching rule is likeliest to get wrong.
        axes = [0 if only is None else x.ndim if i == only else None for i, x in enumerate(inputs)]
        pairs = zip(inputs, others or map(_varied, inputs))
        rows = [
            pair[0] if axis is None else jnp.stack(pair, axis) for pair, axis in zip(pairs, axes)
        ]
        return jax.vmap(lambda row: function(*row), (axes,), axis_size=2)(rows)

    return mapped


def _scan(function: _Function, others: Sequence[Any] | None) -> _Function:
    def scanned(*inputs: Any) -> list[Any]:
        rows = list(map(jnp.stack, zip(inputs, others or map(_varied, inputs))))
        return jax.lax.scan(lambda _, row: (None, function(*row)), None, rows, length=2)[1]

    return scanned


def _on_floats(function: _Function, inputs: Sequence[Any]) -> tuple[_Function, list[Any]]:
    """Return the function from the float inputs to the float results, and those inputs."""

    def on_floats(*floats: Any) -> list[Any]:
        given = iter(floats)
        results = function(*(next(given) if _is_float(x) else x for x in inputs))
        return list(filter(_is_float, results))

    return on_floats, list(filter(_is_float, inputs))


def _directions(arrays: Sequence[Any]) -> list[Any]:
    random = np.random.default_rng(0)
    noise = [random.normal(size=x.shape) + 1j * random.normal(size=x.shape) for x in arrays]
    return [
        jnp.asarray(z if jnp.iscomplexobj(x) else z.real, x.dtype) for z, x in zip(noise, arrays)
    ]


def _jvp(function: _Function) -> _Function:
    def pushed(*inputs: Any) -> list[Any]:
        on_floats, floats = _on_floats(function, inputs)
        results, tangents = jax.jvp(on_floats, floats, _directions(floats))
        return [*results, *tangents]

    return pushed


def _vjp(function: _Function) -> _Function:
    def pulled(*inputs: Any) -> list[Any]:
        on_floats, floats = _on_floats(function, inputs)
        results, pull_back = jax.vjp(on_floats, *floats)
        return [*results, *pull_back(_directions(results))]

    return pulled
