"""jax.lax and jax.nn. Where JAX has a name, the same check runs on JAX's own."""

import jax
import numpy as np
import pytest

from compat.jax import lax, nn

from .calls import calls
from .values import assert_values

X = np.float32([-0.75, 0.25, 0.5])
M = np.int32([[3, 1, 4], [1, 5, 9]])


def under(module, names):
    return calls(*(f"jax.{module}.{name}" for name in names.split()))


@under("lax", "broadcast_like composite empty polynomial prod scatter_sub split stack tie_in")
@under("lax", "tile unstack zeros_like_array dot top_k reduce_window")
def test_functions_and_call_forms():
    scatter = lax.ScatterDimensionNumbers((), (0,), (0,))
    rows = (((1,), (1,)), ((), ()))
    scale = lax.composite(lambda x, by: x * by, name="my.scale")
    assert_values(
        lambda: {
            "broadcast_like": (lax.broadcast_like(X, M), [X, X]),
            "composite": (scale(X, by=4), [-3, 1, 2]),
            "empty": (lax.empty((2, 1), np.int32) * 0, [[0], [0]]),
            "polynomial": (lax.polynomial(X, [1, 2, 4]), [1.75, 1.75, 3]),
            "prod": (lax.prod((2, 3)), 6),
            "scatter_sub": (
                lax.scatter_sub(M[0], np.int32([[2], [2]]), M[:, 0], scatter),
                [3, 1, 0],
            ),
            "split": (lax.split(M, (1, 0, 2), axis=1)[2], [[1, 4], [5, 9]]),
            "stack": (lax.stack([M[0], M[1]], -1), M.T),
            "unstack": (lax.unstack(M, 1), M.T),
            "tile": (lax.tile(M[0], (2,)), [3, 1, 4, 3, 1, 4]),
            "tie_in": (lax.tie_in(M, X), X),
            "zeros": (lax.zeros_like_array(X), [0, 0, 0]),
            "sum": (lax.reduce_sum(M, (1,)), [8, 15]),
            "xor": (lax.reduce_xor(M, (0,)), [2, 4, 13]),
            "barrier": (lax.optimization_barrier({"x": X})["x"], X),
            "old dot": (lax.dot(X, X, "highest", np.float32), 0.875),
            "new dot": (lax.dot(M, M, dimension_numbers=rows), [[26, 44], [44, 107]]),
            "top_k": (lax.top_k(M, 1, axis=0), [[[3, 5, 9]], [[0, 1, 1]]]),
            "window": (lax.reduce_window(M, 0, lax.add, (1, 2)), [[4, 5], [6, 14]]),
        }
    )
    with pytest.raises(ValueError, match="sizes"):
        lax.split(M, (1, 2))


@under("lax", "acospi asinpi atan2pi atanpi cospi sinpi tanpi exp2 exp2m1 log2 log2p1")
@under("lax", "fmuladd one_minus_square polygamma zeta")
def test_elementwise_functions_keep_their_accuracy():
    angles = np.float32([-1.3, -0.6, 0.1, 0.4, 0.8, 1.6, 10000.25])
    turns = angles.astype(float) * np.pi
    exact = np.float32([-1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 2**24])
    tiny, two = np.float32(1e-10), np.float32(2)
    assert_values(
        lambda: {
            "acospi": (lax.acospi(X), np.arccos(X) / np.pi),
            "asinpi": (lax.asinpi(X), np.arcsin(X) / np.pi),
            "atanpi": (lax.atanpi(X), np.arctan(X) / np.pi),
            "atan2pi": (lax.atan2pi(two, -two), 0.75),
            "sinpi": (lax.sinpi(angles), np.sin(turns)),
            "cospi": (lax.cospi(angles), np.cos(turns)),
            "tanpi": (lax.tanpi(angles), np.tan(turns)),
            "exact sinpi": (lax.sinpi(exact), [1, 0, -1, 0, 1, 0, -1, 0, 0]),
            "exact cospi": (lax.cospi(exact), [0, -1, 0, 1, 0, -1, 0, 1, 1]),
            "poles": (lax.tanpi(exact[:7:2]), [np.inf, -np.inf, np.inf, -np.inf]),
            "slope": (jax.vmap(jax.grad(lax.cospi))(angles), -np.pi * np.sin(turns)),
            "exp2": (lax.exp2(X), 2**X),
            "exp2m1": (lax.exp2m1(np.float32([tiny, 3])), [tiny * np.log(2), 7]),
            "log2": (lax.log2(X[1:]), [-2, -1]),
            "log2p1": (lax.log2p1(tiny), tiny / np.log(2)),
            "fmuladd": (lax.fmuladd(X, X, two), X * X + 2),
            "one_minus_square": (lax.one_minus_square(np.float32(1 - 2**-13)), 2**-12 - 2**-26),
            "polygamma": (lax.polygamma(two / 2, two), np.pi**2 / 6 - 1),
            "zeta": (lax.zeta(two, two), np.pi**2 / 6 - 1),
        }
    )


@calls("jax.lax.RandomAlgorithm")
def test_a_bit_generator_takes_its_algorithm():
    algorithm = lax.RandomAlgorithm.RNG_THREE_FRY
    draw = jax.jit(lambda key: lax.rng_bit_generator(key, (2,), algorithm=algorithm))
    assert "THREE_FRY" in draw.lower(np.zeros(4, np.uint32)).as_text()


@under("nn", "softmax log_softmax normalize identity log1mexp logmeanexp mish sparse_plus")
@under("nn", "sparse_sigmoid squareplus")
def test_activations():
    x, mask = np.float32([-2, 0, 2]), np.array([False, True, True])
    share = 1 / (1 + np.exp(2))
    assert_values(
        lambda: {
            "initial": (nn.softmax(x, where=mask, initial=0.0)[1:], [share, 1 - share]),
            "no initial": (nn.log_softmax(x, where=mask)[1], np.log(share)),
            "normalize": (nn.normalize(x, epsilon=0.0), x / x.std()),
            "identity": (nn.identity(x), x),
            "log1mexp": (nn.log1mexp(np.float32([1e-9, 20])), [np.log(1e-9), -np.exp(-20)]),
            "its slope": (jax.grad(nn.log1mexp)(1e-9), 1e9),
            "logmeanexp": (nn.logmeanexp(x, where=mask), -np.log(2 * share)),
            "mish": (nn.mish(x), x * np.tanh(np.log1p(np.exp(x)))),
            "sparse_plus": (nn.sparse_plus(x), [0, 0.25, 2]),
            "unsigned": (nn.sparse_plus(np.uint8([0, 3])), [0.25, 3]),
            "sparse_sigmoid": (nn.sparse_sigmoid(x), [0, 0.5, 1]),
            "squareplus": (nn.squareplus(x, 5), [0.5, np.sqrt(1.25), 2.5]),
        }
    )
