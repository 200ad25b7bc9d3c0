"""The earlier results of linear algebra."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np

from .restorer import Restorer


def _is_batch_of_vectors(a: Any, b: Any) -> bool:
    return 2 <= np.ndim(b) == np.ndim(a) - 1 and np.shape(a)[-1] == np.shape(b)[-1]


def _solve_vectors(solve: Callable[..., Any], a: Any, b: Any) -> Any:
    return solve(a, jnp.expand_dims(b, -1))[..., 0]


BATCHED_SOLVE = Restorer(_is_batch_of_vectors, _solve_vectors)
