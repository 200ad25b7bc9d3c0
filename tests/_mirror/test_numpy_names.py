"""jax.numpy's names that came or went. Where JAX has one, the same check runs on JAX's own."""

import jax
import numpy as np
import pytest

from compat.jax import dtypes, scipy
from compat.jax import numpy as jnp

from .calls import calls
from .values import assert_values

X = np.float32([-0.75, 0.25, 0.5])
N = np.int32([5, -3, 12])
M = np.float32([[3, 1, 4], [1, 5, 9]])
CUBE = np.arange(18, dtype=np.float32).reshape(2, 3, 3) ** 2 % 7


def in_numpy(names):
    return calls(*(f"jax.numpy.{name}" for name in names.split()))


@in_numpy("acos acosh asin asinh atan atan2 atanh pow concat permute_dims")
@in_numpy("bitwise_invert bitwise_left_shift bitwise_right_shift bitwise_count")
def test_the_array_apis_spellings():
    assert_values(
        lambda: {
            "acos": (jnp.acos(X), np.arccos(X)),
            "acosh": (jnp.acosh(X + 2), np.arccosh(X + 2)),
            "asin": (jnp.asin(X), np.arcsin(X)),
            "asinh": (jnp.asinh(X), np.arcsinh(X)),
            "atan": (jnp.atan(X), np.arctan(X)),
            "atan2": (jnp.atan2(X, -2.0), np.arctan2(X, -2)),
            "atanh": (jnp.atanh(X), np.arctanh(X)),
            "pow": (jnp.pow(N, 2), [25, 9, 144]),
            "concat": (jnp.concat([M, M], axis=None), [*M.flat, *M.flat]),
            "permute_dims": (jnp.permute_dims(M, axes=(1, 0)), M.T),
            "invert": (jnp.bitwise_invert(N), [-6, 2, -13]),
            "left": (jnp.bitwise_left_shift(N, 1), [10, -6, 24]),
            "right": (jnp.bitwise_right_shift(N, 1), [2, -2, 6]),
            "count": (jnp.bitwise_count(np.int32([7, -3, 0])), [3, 2, 0]),
        }
    )


@in_numpy("round_ fix trapz trapezoid in1d NINF NZERO PZERO issubsctype")
@calls("jax.scipy.linalg.tril", "jax.scipy.linalg.triu")
def test_names_that_numpy_2_removed():
    assert_values(
        lambda: {
            "round_": (jnp.round_(X * 3), [-2, 1, 2]),
            "fix": (jnp.fix(X * 3), [-2, 0, 1]),
            "trapz": (jnp.trapz(M, dx=2.0), [9, 20]),
            "trapezoid": (jnp.trapezoid(M, np.float32([0, 4]), axis=0), [8, 12, 26]),
            "in1d": (jnp.in1d(M, np.float32([1, 9]), invert=True), [1, 0, 1, 0, 1, 0]),
            "product": (jnp.product(N), -180),
            "cumproduct": (jnp.cumproduct(N), [5, -15, -180]),
            "truth": ([jnp.alltrue(N > 0), jnp.sometrue(N > 0)], [False, True]),
            "row_stack": (jnp.row_stack([N, N]), [N, N]),
            "tril": (scipy.linalg.tril(M), [[3, 0, 0], [1, 5, 0]]),
            "triu": (scipy.linalg.triu(M, 1), [[0, 1, 4], [0, 0, 9]]),
        }
    )
    assert str([jnp.NINF, jnp.NZERO, jnp.PZERO]) == "[-inf, -0.0, 0.0]"
    assert jnp.issubsctype(X, np.floating)
    assert not jnp.issubsctype(np.int32, np.floating)


@in_numpy("astype cumulative_sum cumulative_prod fill_diagonal put_along_axis minmax spacing")
@in_numpy("top_k unstack matvec vecmat vecdot")
def test_functions_that_came_late():
    z = np.complex64([1j, 2])
    lowest = np.int32([3, -(2**31), 3, 1])
    put = jnp.put_along_axis
    assert_values(
        lambda: {
            "astype": (jnp.astype(X * 3, int, copy=True, device=None), [-2, 0, 1]),
            "imaginary": (jnp.astype(np.complex64([1j, 0]), bool) * 1, [1, 0]),
            "sum": (jnp.cumulative_sum(M, axis=-1, include_initial=True)[1], [0, 1, 6, 15]),
            "widened sum": (jnp.cumulative_sum(np.int8([100, 100])), [100, 200]),
            "prod": (jnp.cumulative_prod(N, include_initial=True), [1, 5, -15, -180]),
            "fill": (jnp.fill_diagonal(M, X, inplace=False), [[-0.75, 1, 4], [1, 0.25, 9]]),
            "put": (put(M, np.int32([[2], [0]]), 0, 1, inplace=False), [[3, 1, 0], [0, 5, 9]]),
            "put flat": (put(M, np.int32([4]), 0, None, inplace=False), [[3, 1, 4], [1, 0, 9]]),
            "minmax": (jnp.minmax(M, 1, initial=(0, 6)), [[0, 0], [6, 9]]),
            "spacing": (jnp.spacing(X), np.spacing(X)),
            "top_k": (jnp.top_k(M, 1, axis=0), [[[3, 5, 9]], [[0, 1, 1]]]),
            "bottom_k": (jnp.top_k(lowest, 3, mode="smallest"), [[-(2**31), 1, 3], [1, 3, 0]]),
            "unstack": (jnp.unstack(M, axis=1), M.T),
            "matvec": (jnp.matvec(CUBE, X), CUBE @ X),
            "vecmat": (jnp.vecmat(z, M), z.conj() @ M),
            "vecdot": (jnp.vecdot(M, z[:, None], axis=0), z @ M),
            "conjugated": (jnp.vecdot(z, z), 5),
        }
    )


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: jnp.cumulative_sum(M), ValueError),
        (lambda: jnp.fill_diagonal(M, 0), NotImplementedError),
        (lambda: jnp.put_along_axis(M, N, 0, 1), ValueError),
        (lambda: jnp.top_k(X, 1, mode="middle"), ValueError),
        (lambda: jnp.vecdot(X, X[:1]), ValueError),
        (lambda: jnp.matvec(X, X), ValueError),
        (lambda: jnp.unstack([1, 2]), TypeError),
        (lambda: jnp.isdtype(np.int8, "whole"), ValueError),
        (lambda: jnp.linalg.outer(M, X), ValueError),
        (lambda: jnp.linalg.cross(X[:2], X[:2]), ValueError),
    ],
)
def test_bad_input_is_refused_as_jax_refuses_it(call, error):
    with pytest.raises(error):
        jax.eval_shape(call)


@in_numpy("unique_all unique_counts unique_inverse unique_values")
def test_unique_keeps_each_nan_and_pads_to_a_size():
    x = np.float32([[2, np.nan], [np.nan, 2]])
    n = np.int32([4, 1, 4])

    def cases():
        found = jnp.unique_all(x, size=3)
        return {
            "values": (found.values, [2, np.nan, np.nan]),
            "indices": (found.indices, [0, 1, 2]),
            "inverse": (found.inverse_indices, [[0, 1], [2, 0]]),
            "counts": (found.counts, [2, 1, 1]),
            "filled": (jnp.unique_counts(n, size=3, fill_value=9), [[1, 4, 9], [1, 2, 0]]),
            "padded": (jnp.unique_values(n, size=3), [1, 4, 1]),
            "unique_inverse": (jnp.unique_inverse(n, size=2).inverse_indices, [1, 0, 1]),
        }

    assert_values(cases)


@in_numpy("linalg.cross linalg.diagonal linalg.matmul linalg.matrix_norm linalg.outer")
@in_numpy("linalg.matrix_transpose linalg.svdvals linalg.tensordot linalg.trace linalg.vecdot")
@in_numpy("linalg.vector_norm")
def test_the_array_apis_linear_algebra():
    la = jnp.linalg
    assert_values(
        lambda: {
            "cross": (la.cross(M[0], M[1]), [-11, -23, 14]),
            "diagonal": (la.diagonal(CUBE, offset=1), CUBE.diagonal(1, 1, 2)),
            "trace": (la.trace(CUBE), CUBE.trace(0, 1, 2)),
            "matmul": (la.matmul(M, X, precision="highest"), M @ X),
            "tensordot": (la.tensordot(M, X, axes=1, precision="highest"), M @ X),
            "vecdot": (la.vecdot(M, X, precision="highest"), M @ X),
            "outer": (la.outer(X, N), np.outer(X, N)),
            "transpose": (la.matrix_transpose(CUBE), CUBE.swapaxes(1, 2)),
            "svdvals": (la.svdvals(np.float32([[0, 2], [3, 0]])), [3, 2]),
            "matrix_norm": (la.matrix_norm(CUBE, ord=1), CUBE.sum(1).max(1)),
            "vector_norm": (la.vector_norm(M), np.sqrt(133)),
            "two axes": (
                la.vector_norm(CUBE, axis=(0, -1), ord=1, keepdims=True),
                CUBE.sum((0, 2), keepdims=True),
            ),
        }
    )


@calls("jax.numpy.isdtype", "jax.dtypes.itemsize_bits", "jax.dtypes.canonicalize_dtype")
def test_questions_about_dtypes():
    assert jnp.isdtype(jnp.bfloat16, "real floating")
    assert jnp.isdtype(np.uint8, ("bool", "integral"))
    assert jnp.isdtype(jnp.bool, np.bool_)
    assert not jnp.isdtype(np.bool_, "numeric")
    kinds = (jnp.bool, jnp.int4, jnp.bfloat16, np.complex64)
    assert [dtypes.itemsize_bits(np.dtype(kind)) for kind in kinds] == [8, 4, 16, 64]
    assert dtypes.canonicalize_dtype(np.float64, allow_opaque_dtype=True) == np.float32
    assert dtypes.canonicalize_dtype(np.int64, allow_extended_dtype=True) == np.int32
