"""Our elementwise functions beside JAX's own, at the values where formulas go wrong."""

import importlib

import jax
import numpy as np
import pytest

from compat._mirror.lookup import own
from compat._mirror.resolve import implementation_path
from compat._names.table import by_path

pytestmark = pytest.mark.any_jax  # Only the newest JAX has them all.

_POSITIVE = [0, 1e-30, 1e-8, 0.25, 0.5, 1 - 2**-24, 1, 1.5, 2, 3, 13, 100, 8191, 8192, 2**30, 1e30]
EDGES = np.float32([*_POSITIVE, *-np.float32(_POSITIVE), np.inf, -np.inf, np.nan])
NAMES = {
    "jax.lax": "acospi asinpi atanpi cospi exp2 exp2m1 log2 log2p1 one_minus_square sinpi tanpi",
    "jax.nn": "identity log1mexp mish sparse_plus sparse_sigmoid squareplus",
    "jax.numpy": "spacing",
}


def ours(path):
    module, _, name = implementation_path(by_path()[path]).rpartition(".")
    return getattr(importlib.import_module(module), name)


@pytest.mark.parametrize("path", [f"{m}.{n}" for m, names in NAMES.items() for n in names.split()])
@pytest.mark.parametrize("order", [0, 1])
def test_values_and_gradients_are_jaxs(path, order):
    results = []
    for function in (ours(path), own(path)):
        results.append(np.asarray(jax.vmap(jax.grad(function) if order else function)(EDGES)))
    wrong = ~np.isclose(*results, rtol=2e-6, atol=0, equal_nan=True)
    wrong &= ~(np.isinf(EDGES) & np.isnan(results[1]))  # We may know a limit that JAX does not.
    assert list(zip(EDGES[wrong].tolist(), *(each[wrong].tolist() for each in results))) == []
