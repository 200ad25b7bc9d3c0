"""The earlier results of linear algebra."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np

from ..._names.behaviour.changed_results import DECOMPOSING
from .operands import always, as_inexact, kind
from .restorer import Function, Restorer


def _is_batch_of_vectors(a: Any, b: Any, *options: Any, **named: Any) -> bool:
    # SciPy's solve still takes vectors for matrices that are said to be positive definite.
    is_positive = named.get("sym_pos") or "pos" in (*options, named.get("assume_a"))
    is_batch = 2 <= np.ndim(b) == np.ndim(a) - 1 and np.shape(a)[-1] == np.shape(b)[-1]
    return is_batch and not is_positive


def _solve_vectors(solve: Function, a: Any, b: Any, *options: Any, **named: Any) -> Any:
    return solve(a, jnp.asarray(b)[..., None], *options, **named)[..., 0]


BATCHED_SOLVE = Restorer(_is_batch_of_vectors, _solve_vectors)

TOEPLITZ = Restorer(
    lambda c, r=None: np.ndim(c) > 1 or np.ndim(r) > 1,
    lambda own, c, r=None: own(jnp.ravel(c), None if r is None else jnp.ravel(r)),
)

MATRIX_POWER = Restorer(lambda a, n: kind(a) in "biu", lambda own, a, n: own(as_inexact(a), n))

_EQUALLY_RIGHT = "Either result is right, and --like cannot bring the old one back."


def _gives_vectors(a: Any, full_matrices: bool = True, compute_uv: bool = True, **_: Any) -> bool:
    return compute_uv


def _factorises(*args: Any, method: str = "cholesky", **_: Any) -> bool:
    return [*args[5:], method][0] != "cholesky"


def _decomposition(path: str) -> Restorer:
    affects = {"svd": _gives_vectors, "multivariate_normal": _factorises}
    return Restorer(affects.get(path.rpartition(".")[2], always), why_not=_EQUALLY_RIGHT)


DECOMPOSITIONS = {path: _decomposition(path) for path in DECOMPOSING.split()}
