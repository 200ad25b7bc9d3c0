"""Tiny ops that show whether what we assume of jaxlib and numba holds. `probe` runs them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

import jax
import numba
import numpy as np
from numba.extending import overload, overload_method

from ..custom_op import CustomOp
from . import numba_internals


def _expect_error(run: Callable[[], Any], message: str, otherwise: str) -> None:
    try:
        jax.block_until_ready(run())
    except Exception as error:
        if message not in str(error):
            raise
    else:
        sys.exit(otherwise)


def _double(x: Any, state: Any, doubled: Any, new_state: Any, step: int) -> None:
    if x[0, 0] < 0:
        raise ValueError("as planned")
    doubled += 2 * x  # It allocates, so stored code must find numba's allocator.
    new_state[0] += step


def try_convention() -> None:
    """Use every part of the convention: operands, results, an alias, a batch and an error."""
    op = CustomOp("probe", _double, out_shapes=lambda *xs, **_: xs, aliases={1: 1})
    run = jax.jit(jax.vmap(functools.partial(op, step=5)))
    x, state = np.arange(1, 13, dtype=np.float32).reshape(2, 2, 3), np.array([[1], [2]], np.int32)
    raised = "probe: the kernel raised ValueError: as planned"
    _expect_error(lambda: run(-x, state), raised, "A kernel's exception was lost.")
    doubled, new_state = run(x, state)
    if (doubled.tolist(), new_state.tolist()) != ((2 * x).tolist(), [[6], [7]]):
        sys.exit("The results were wrong.")


@numba.njit
def _checked(value: Any) -> Any:
    if value < 0:
        raise ValueError("as planned")
    return value


@numba.njit(parallel=True)
def _raise_in_prange(x: Any, y: Any, out: Any) -> None:
    for i in numba.prange(x.shape[0]):
        out[i, 0] = _checked(-x[i, 0])


def _write_flat(x: Any, y: Any, out: Any) -> None:
    y.flat[0] = 1


def _write_matrix_product(x: Any, y: Any, out: Any) -> None:
    np.dot(x, x, y)


def _write_vector_product(x: Any, y: Any, out: Any) -> None:
    np.dot(x, x[0], y[0])


def try_numba() -> None:
    """Set off each check that reads numba's code or its registries, and would fail in silence."""
    try_convention()
    x = np.ones((2, 2), np.float32)

    def running(kernel: Any) -> Callable[[], Any]:
        return lambda: CustomOp("probe", kernel, out_shapes=x)(x, x.copy())

    _expect_error(running(_raise_in_prange), "as planned", "An exception in prange was lost.")
    for kernel in (_write_flat, _write_matrix_product, _write_vector_product):
        _expect_error(running(kernel), "Inputs are read-only", "A write to an input went unseen.")

    def extension(array: Any) -> None:
        pass

    overload(extension)(extension)
    overload_method(numba.types.Array, "compat_trial")(extension)
    taught = numba_internals.taught_functions(), numba_internals.taught_attributes()
    if not all(any(function is extension for function, _ in each) for each in taught):
        sys.exit("An @overload went unseen, so the cache could keep its old code.")
