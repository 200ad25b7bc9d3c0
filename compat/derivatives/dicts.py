"""Jacobians, Hessians and higher derivatives, selected by key."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Union

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree_util

from ..shapes import State
from ..variables import get_value, is_variable
from ..variables.box_types import describe
from ..variables.values import ordered_like
from . import units
from .transform import call_and_collect

Selector = Union[str, Sequence[str], None]
# From the inputs to the outputs, and to what the function wrote to variables.
Stage = Callable[[Any], tuple[Any, State]]


def jacobian(
    fn: Callable[[Any], Any],
    xs: Any,
    y: Selector = None,
    x: Selector = None,
    mode: str = "backward",
    vmap: bool = True,
) -> Any:
    """Return `J`, where `J[y][x]` is the derivative of an output by an input.

    Args:
        fn: From a dict of arrays to a dict of arrays, for one point.
        xs: The inputs.
        y: The outputs to differentiate: a key, a list of keys, or None for all.
        x: The inputs to differentiate by, likewise.
        mode: `"backward"` suits few outputs, and `"forward"` few inputs.
        vmap: Whether the leading axis of each input is a batch of points.
    """
    if mode not in ("backward", "forward"):
        raise ValueError(f"mode must be 'backward' or 'forward', but got {mode!r}.")
    return _derive(fn, xs, y, [(x, jax.jacrev if mode == "backward" else jax.jacfwd)], vmap)


def hessian(
    fn: Callable[[Any], Any],
    xs: Any,
    y: Selector = None,
    xi: Selector = None,
    xj: Selector = None,
    vmap: bool = True,
) -> Any:
    """Return `H`, where `H[y][xi][xj]` is a second derivative. The arguments are `jacobian`'s."""
    return _derive(fn, xs, y, [(xi, jax.jacrev), (xj, jax.jacfwd)], vmap)


def gradient(
    fn: Callable[[Any], Any], xs: Any, y: Selector = None, *xi: Selector, order: int = 1
) -> Any:
    """Return `G`, where `G[y][x1]...[xn]` is a derivative of order n, for a batch of points.

    Args:
        fn: From a dict of arrays to a dict of arrays, for one point.
        xs: The inputs, each with a leading batch axis.
        y: The outputs to differentiate: a key, a list of keys, or None for all.
        *xi: One selector of inputs for each order, or none for all inputs at every order.
        order: How often to differentiate.
    """
    if not isinstance(order, numbers.Integral) or isinstance(order, bool):
        raise TypeError(f"order must be an integer, but got {order!r}.")
    if order < 1:
        raise ValueError(f"order must be at least 1, but got {order}.")
    if xi and len(xi) != order:
        raise ValueError(
            f"gradient takes one selector of inputs per order, but got {len(xi)} for "
            f"order={order}. To choose several inputs at one order, put them in a list."
        )
    first, *others = xi or [None] * order
    return _derive(fn, xs, y, [(first, jax.jacrev), *((x, jax.jacfwd) for x in others)], True)


def _derive(fn: Any, xs: Any, y: Selector, orders: list[tuple[Selector, Any]], vmap: bool) -> Any:
    if not callable(fn):
        raise TypeError(f"fn must be a function, but got {type(fn).__name__}.")
    given = _plain(xs)
    xs = tree_util.tree_map(
        lambda x: get_value(x) if is_variable(x) else x, given, is_leaf=is_variable
    )

    def outputs(point: Any) -> tuple[Any, State]:
        result, written = call_and_collect(lambda: _plain(fn(ordered_like(given, point))))
        return _select(result, y, "output"), written

    stage: Stage = outputs
    for selector, jac in orders:
        stage = _differentiate(stage, selector, jac)
    derivatives, written = _for_each_point(stage, xs) if vmap else stage(xs)
    written.commit()
    return derivatives


def _plain(tree: Any) -> Any:
    """JAX takes a subclass of dict that it does not know for a leaf."""
    is_opaque = isinstance(tree, Mapping) and tree_util.all_leaves([tree])
    return dict(tree) if is_opaque else tree


def _select(tree: Any, selector: Selector, role: str) -> Any:
    if selector is not None:
        if not isinstance(tree, Mapping):
            raise TypeError(
                f"To select the {role} {selector!r}, the {role}s must be a dict, "
                f"not {'an array' if hasattr(tree, 'shape') else type(tree).__name__}."
            )
        keys = list(selector) if isinstance(selector, (list, tuple)) else [selector]
        for key in keys:
            if key not in list(tree):
                raise KeyError(f"There is no {role} {key!r}. The {role}s are {sorted(tree)}.")
        tree = {key: tree[key] for key in keys}
    leaves = tree_util.tree_flatten_with_path(tree, is_leaf=units.is_quantity)[0]
    if not leaves:
        raise ValueError(f"No {role} is selected. Give at least one key, or None for all.")
    for path, leaf in leaves:
        number = units.split(leaf)[0]
        dtype = np.result_type(number) if isinstance(number, (int, float, complex)) else None
        dtype = getattr(number, "dtype", dtype)
        if dtype is None or not jnp.issubdtype(dtype, jnp.inexact):
            found = type(number).__name__ if dtype is None else _spell(dtype)
            raise TypeError(
                f"The {role}{tree_util.keystr(path)} is {found}, which has no derivative. "
                f"Make it a float array, or select only the other {role}s."
            )
    return tree


def _spell(dtype: Any) -> str:
    return "an integer" if jnp.issubdtype(dtype, jnp.integer) else f"of type {dtype}"


def _differentiate(stage: Stage, selector: Selector, jac: Any) -> Stage:
    """Return a stage whose every output leaf has become a tree of derivatives by the inputs."""

    def derivative(point: Any) -> tuple[Any, State]:
        inputs, in_units, in_tree = _strip(_select(point, selector, "input"))
        found: list[Any] = []

        def bare(inputs: list[Any]) -> tuple[list[Any], State]:
            chosen = in_tree.unflatten(map(units.join, inputs, in_units))
            result, written = stage(chosen if selector is None else {**point, **chosen})
            outputs, *layout = _strip(result)
            found.append(layout)
            return outputs, written

        rows, written = jac(bare, has_aux=True)(inputs)
        out_units, out_tree = found[0]
        trees = (
            in_tree.unflatten(units.per(cell, above, below) for cell, below in zip(row, in_units))
            for row, above in zip(rows, out_units)
        )
        return out_tree.unflatten(trees), written

    return derivative


def _strip(tree: Any) -> tuple[list[Any], list[Any], Any]:
    leaves, structure = tree_util.tree_flatten(tree, is_leaf=units.is_quantity)
    pairs = [units.split(leaf) for leaf in leaves]
    return [number for number, _ in pairs], [unit for _, unit in pairs], structure


def _for_each_point(stage: Stage, xs: Any) -> tuple[Any, State]:
    leaves = tree_util.tree_flatten_with_path(xs, is_leaf=units.is_quantity)[0]
    shapes = {tree_util.keystr(path): np.shape(units.split(leaf)[0]) for path, leaf in leaves}
    sizes = {shape[:1] for shape in shapes.values()}
    if len(sizes) != 1 or sizes == {()}:
        listed = ", ".join(f"xs{name} has shape {shape}" for name, shape in shapes.items())
        raise ValueError(
            f"The inputs need a leading batch axis of one size, but {listed or 'there are none'}. "
            "For a single point, pass vmap=False to jacobian or hessian."
        )
    finished: list[Any] = []

    def one_point(point: Any) -> tuple[Any, State]:
        derivatives, written = stage(point)
        finished.extend(written)
        return derivatives, written

    try:
        return jax.vmap(one_point, out_axes=(0, None))(xs)
    except ValueError as error:
        if not finished:
            raise
        raise ValueError(
            "fn wrote a value that differs from point to point, and a variable holds only one. "
            f"It wrote {', '.join(map(describe, finished))}. Return the value as an output, or "
            "pass one point with vmap=False."
        ) from error
