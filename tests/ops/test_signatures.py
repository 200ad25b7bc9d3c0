import jax
import jax.numpy as jnp
import numba
import numpy as np
import pytest

import compat
from compat.testing import check_op
from tests.helpers import assert_equal, by_rows, no_new_native_code, random


@compat.custom_op(signature="(n),(n)->()", reference=jnp.dot)
def dot(x, y, out):
    for i in range(x.size):
        out[()] += x[i] * y[i]


@compat.custom_op(signature="(),()->()")
def add(x, y, out):
    out[()] = x[()] + y[()]


@pytest.mark.parametrize(
    "leading", [((), ()), ((5,), ()), ((4, 1), (3,)), ((1, 2, 1), (3, 1, 2)), ((0,), (1,))]
)
def test_leading_axes_broadcast_as_numpys_do(leading):
    dot(random(2), random(2))
    x, y = random(*leading[0], 3), random(*leading[1], 3, seed=1)
    with no_new_native_code():
        assert_equal(dot(x, y), (x * y).sum(-1))
    assert_equal(add(x, y), x + y)


def test_a_signature_passes_every_transformation():
    check_op(dot, random(2, 1, 3), random(4, 3, seed=1))
    x = random(8, 3)
    assert_equal(dot(by_rows(x), x[0]), x @ x[0])


def test_rules_are_written_for_one_row():
    op = compat.CustomOp("dot", dot._readers[0], signature="(n),(n)->()")
    op.defjvp(lambda dx, x, y: dx @ y, lambda dy, x, y: x @ dy)
    check_op(op, random(2, 1, 3), random(4, 3, seed=1), reference=jnp.dot)


def test_the_result_has_the_inputs_result_dtype():
    assert add(np.int32(1), np.int8(2)).dtype == np.int32
    assert add(np.int32(1), np.float32(0.5)).tolist() == 1.5


def test_an_axis_of_the_output_alone_is_a_static_keyword():
    @compat.custom_op(signature="()->(k),(2)")
    def powers(x, out, ends):
        for i in range(out.size):
            out[i] = x[()] ** i
        ends[0], ends[1] = out[0], out[-1]

    values, ends = powers(np.array([2, 3], "f4"), k=3)
    assert (values.tolist(), ends.tolist()) == ([[1, 2, 4], [1, 3, 9]], [[1, 4], [1, 9]])
    with pytest.raises(TypeError, match=r"no input has the axis k\. Pass k="):
        powers(1.0)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([(2,), (3,)], "axis n has the sizes 2 and 3"),
        ([(), (3,)], "input 0 is float32.., with too few axes"),
        ([(2, 3), (4, 3)], "do not broadcast"),
    ],
)
def test_shapes_that_do_not_fit_are_named(shapes, message):
    with pytest.raises(ValueError, match=f"dot: signature is .*{message}"):
        dot(*(np.zeros(shape, "f4") for shape in shapes))


@pytest.mark.parametrize("text", ["n,n->", "(n)", "(n)->(n?)", 3])
def test_a_bad_signature_is_refused(text):
    with pytest.raises(ValueError, match="Name the core axes"):
        compat.CustomOp("bad", lambda x, out: None, signature=text)


def test_numbas_ufuncs_are_kernels():
    @numba.vectorize
    def lazy(x, y):
        return x - y

    @numba.vectorize(["boolean(float32)"])
    def positive(x):
        return x > 0

    @numba.guvectorize(["void(float32[:], float32, float32[:])"], "(n),()->()")
    def scaled_sum(x, factor, out):
        out[0] = factor * x.sum()

    x = random(2, 3)
    assert_equal(compat.CustomOp("lazy", lazy)(x, x[0]), x - x[0])
    signs = compat.CustomOp("positive", positive)(x)
    assert (signs.dtype, signs.tolist()) == (bool, (x > 0).tolist())
    assert_equal(jax.jit(compat.CustomOp("sum", scaled_sum))(x, x[:, 0]), x[:, 0] * x.sum(1))


def test_a_ufunc_computes_in_the_types_that_it_declares():
    @numba.vectorize(["f4(f4, f4)"])
    def distance(a, b):
        return abs(a - b)

    @numba.guvectorize(["void(f8[:], f8[:])"], "(n)->()")
    def variance(x, out):
        out[0] = 0
        for value in x:
            out[0] += value * value
        out[0] = out[0] / x.size - (x.sum() / x.size) ** 2

    op = compat.CustomOp("distance", distance)
    assert (op(np.uint8(1), np.uint8(3)), op(1.5, 1.0)) == (2, 0.5)
    with pytest.raises(TypeError, match=r"distance has no loop for \(complex64, float32\)"):
        op(1j, 1.0)
    with pytest.warns(UserWarning, match="float64 is narrowed to float32"):
        found = compat.CustomOp("variance", variance)(np.float32([10_000, 10_001, 10_002]))
    assert found == pytest.approx(2 / 3)
