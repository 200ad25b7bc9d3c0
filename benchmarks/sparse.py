"""brainpy's ready sparse product, beside SciPy and JAX's own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import numpy as np
import scipy.sparse

from compat.brainpy import sparse

from .timing import Row, at_most, race

SIZE, ENTRIES = 20_000, 2_000_000
Product = Callable[..., Any]  # Of data, indices, indptr and a vector, with shape= and transpose=.


def random_matrix() -> Any:
    random = np.random.default_rng(0)
    rows, columns = np.divmod(random.choice(SIZE * SIZE, ENTRIES, replace=False), SIZE)
    places = rows.astype(np.int32), columns.astype(np.int32)
    return scipy.sparse.csr_matrix((random.random(ENTRIES, np.float32), places), (SIZE, SIZE))


def prepared(product: Product, matrix: Any, vector: Any, transpose: bool) -> Callable[[], Any]:
    """Return a call of the jitted product, once its result has been checked."""
    inputs = jax.device_put((matrix.data, matrix.indices, matrix.indptr, vector))
    run = partial(jax.jit(partial(product, shape=matrix.shape, transpose=transpose)), *inputs)
    expected = (matrix.T if transpose else matrix) @ vector.astype(np.float32)
    np.testing.assert_allclose(run(), expected, rtol=1e-4)
    return run


def race_in_bursts(*functions: Callable[[], Any], calls: int = 20) -> list[float]:
    """A solver or a simulation multiplies again and again, with the matrix in the cache."""

    def burst(function: Callable[[], Any]) -> None:
        for _ in range(calls):
            jax.block_until_ready(function())

    return [time / calls for time in race(*(partial(burst, each) for each in functions))]


def _by_bcsr(data: Any, indices: Any, indptr: Any, vector: Any, shape: Any, transpose: bool) -> Any:
    from jax.experimental.sparse import BCSR

    matrix = BCSR((data, indices, indptr), shape=shape, indices_sorted=True, unique_indices=True)
    return matrix @ vector


def csrmv() -> Iterator[Row]:
    matrix, vector = random_matrix(), np.random.default_rng(1).random(SIZE, np.float32)
    products = [prepared(each, matrix, vector, False) for each in (sparse.csrmv, _by_bcsr)]
    ours, bcsr, by_scipy = race_in_bursts(*products, lambda: matrix @ vector)
    yield at_most("`sparse.csrmv` with 2 million entries, against SciPy", ours, by_scipy, 1 / 1.5)
    yield at_most("The same, against JAX's BCSR", ours, bcsr, 1)


MEASURES = [csrmv]
