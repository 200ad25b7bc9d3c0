import copy
import pickle
from collections import namedtuple

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pytest

import compat
from tests.helpers import assert_equal, f32, like_first, no_new_native_code, random, scale_add

Pair = namedtuple("Pair", "low high")


@compat.custom_op(out_shapes=like_first)
def double(x, out):
    """Twice the input."""
    for i in range(x.size):
        out.flat[i] = 2 * x.flat[i]


def test_an_op_runs_eagerly_under_jit_and_in_scan():
    op, x, y = scale_add(), jnp.array([1.0, 2.0]), jnp.array([10.0, 20.0])
    assert op(x, y, alpha=2.0).tolist() == [12.0, 24.0]
    assert jax.jit(lambda x: op(x, y, alpha=2.0) + 1)(x).tolist() == [13.0, 25.0]
    last, _ = jax.lax.scan(lambda c, _: (op(c, y, alpha=2.0), None), x, None, length=3)
    assert last.tolist() == [78.0, 156.0]
    with jax.disable_jit():
        assert op(x, y, alpha=3.0).tolist() == [13.0, 26.0]


@pytest.mark.hazard(1)
def test_layouts_are_pinned():
    def add_flat_index(x, out):
        flat_x, flat_out = x.reshape(-1), out.reshape(-1)
        for i in range(x.size):
            flat_out[i] = flat_x[i] + 100 * i

    op = compat.CustomOp("add_flat_index", add_flat_index, out_shapes=like_first)
    x = random(2, 3, 4)
    got = jax.jit(lambda x: op(x.transpose(2, 0, 1)).transpose(1, 2, 0))(x)
    index = np.arange(24).reshape(4, 2, 3)
    assert_equal(got, (x.transpose(2, 0, 1) + 100 * index).transpose(1, 2, 0))
    assert_equal(op(np.asfortranarray(x)), x + 100 * np.arange(24).reshape(2, 3, 4))


@pytest.mark.hazard(2)
def test_outputs_start_as_zeros():
    def add_two_cells(x, out):
        out[0] += x[0]
        out[2] += x[1]

    op = compat.CustomOp("add_two_cells", add_two_cells, out_shapes=f32(4))

    def step(dirt, _):
        # The next step reuses this step's buffers, which the sort has filled.
        result = op(dirt)
        return jnp.sort(result + 7), result

    _, results = jax.lax.scan(step, jnp.array([1.0, 2.0, 3.0, 4.0]), None, length=3)
    assert results.tolist() == [[1, 0, 2, 0], [7, 0, 7, 0], [7, 0, 7, 0]]
    assert jax.vmap(op)(jnp.ones((500, 4))).tolist() == [[1, 0, 1, 0]] * 500


def test_zeroing_can_be_left_out():
    x = random(5)
    assert_equal(scale_add(zero_outputs=False)(x, x, alpha=2.0), 3 * x)


@pytest.mark.hazard(13)
def test_the_result_has_the_structure_of_the_shapes():
    x = random(3)
    assert_equal(double(x), 2 * x)
    for container in (tuple, list):
        result = double(x, outs=container([x]))
        assert type(result) is container
        assert_equal(result, [2 * x])

    def spread(x, low, high):
        low[()], high[()] = x.min(), x.max()

    result = compat.CustomOp("spread", spread, out_shapes=Pair(f32(), f32()))(x)
    assert (result.low, result.high) == (x.min(), x.max())


@pytest.mark.hazard(13)
def test_three_results_and_no_inputs():
    def constants(scalar, vector, empty):
        scalar[()] = 7
        for i in range(vector.size):
            vector[i] = i + empty.shape[1]

    shapes = (f32(), jax.ShapeDtypeStruct((3,), np.int32), f32(0, 5))
    op = compat.CustomOp("constants", constants, out_shapes=shapes)
    for scalar, vector, empty in (op(), jax.jit(op)()):
        assert (scalar.tolist(), vector.tolist(), empty.shape) == (7.0, [5, 6, 7], (0, 5))


@pytest.mark.hazard(13)
def test_scalars_and_empty_arrays():
    assert_equal(double(1.5), 3.0)
    assert_equal(double(np.zeros(0, np.float32)), [])
    assert double(np.zeros(0, np.float32), outs=f32(2)).tolist() == [0.0, 0.0]


@pytest.mark.hazard(13)
def test_every_dtype_arrives_whole(x64):
    def copy_all(a, b, c, d, e, f, g, h, i, j, k, m, n, *outs):
        for at in range(3):
            outs[0][at], outs[1][at], outs[2][at], outs[3][at] = a[at], b[at], c[at], d[at]
            outs[4][at], outs[5][at], outs[6][at], outs[7][at] = e[at], f[at], g[at], h[at]
            outs[8][at], outs[9][at], outs[10][at] = i[at], j[at], k[at]
            outs[11][at], outs[12][at] = m[at], n[at]

    inputs = [np.array([True, False, True])]
    for name in (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)):
        inputs.append(np.array([np.iinfo(name).min, 1, np.iinfo(name).max], name))
    inputs += [np.array([0.1, -np.inf, 1e30], name) for name in ("float32", "float64")]
    inputs += [np.array([0.1j, 2, 3 - 1j], name) for name in ("complex64", "complex128")]
    outputs = compat.CustomOp("copy_all", copy_all, out_shapes=lambda *xs: xs)(*inputs)
    assert [(y.dtype, y.tolist()) for y in outputs] == [(x.dtype, x.tolist()) for x in inputs]


def test_dtypes_follow_jax_when_x64_is_off():
    with pytest.warns(UserWarning, match="double: .*float64 is narrowed to float32"):
        result = double(np.array([0.5]), outs=jax.ShapeDtypeStruct((1,), np.float64))
    assert (result.dtype, result.tolist()) == (np.float32, [1.0])


def test_one_compile_serves_every_shape_and_static_number():
    op = scale_add()
    op(random(2), random(2), alpha=0.5)
    with no_new_native_code():
        for size, alpha in [(3, 1.5), (17, -2.0), (1000, 0.25)]:
            x = random(size)
            assert_equal(op(x, x, alpha=alpha), (alpha + 1) * x)
        rows = random(4, 3)
        assert_equal(jax.vmap(lambda x: op(x, x, alpha=1.0))(rows), 2 * rows)


def test_outs_at_the_call_may_be_a_rule_or_a_tracer():
    x = random(3)
    longer = double(x, outs=lambda x: f32(x.size + 1))
    assert_equal(longer, [*(2 * x), 0])
    assert_equal(jax.jit(lambda x: double(x, outs=x))(x), 2 * x)


def test_shapes_are_known_without_compiling():
    op = compat.CustomOp("uncompiled", lambda x, out: None, out_shapes=lambda x: f32(2, *x.shape))
    with no_new_native_code():
        assert jax.eval_shape(op, f32(5)).shape == (2, 5)


def test_a_dispatcher_keeps_its_options_and_is_left_alone():
    @numba.njit("void(float32[::1], float32[::1])", error_model="numpy")
    def reciprocal(x, out):
        out[0] = 1 / x[0]

    op = compat.CustomOp("reciprocal", reciprocal, out_shapes=like_first)
    assert op(jnp.zeros(1)).tolist() == [np.inf]
    assert len(reciprocal.signatures) == 1


def test_the_decorator_names_and_documents_the_op():
    assert (double.name, double.__doc__, repr(double)) == (
        "double",
        "Twice the input.",
        "CustomOp('double')",
    )
    assert compat.custom_op("first")(lambda out: None).name == "first"
    assert compat.custom_op(name="second")(lambda out: None).name == "second"
    assert pickle.loads(pickle.dumps(double)) is double
    assert copy.deepcopy([double])[0] is double


def test_the_primitive_binds_the_ops_own_arguments():
    op, x = scale_add(), random(3)
    assert op.primitive.name == "scale_add"
    assert_equal(op.primitive.bind(x, x, alpha=2.0), [3 * x])
    jaxpr = jax.make_jaxpr(lambda x: op.primitive.bind(x, x, alpha=2.0))(x)
    [equation] = jaxpr.eqns
    assert equation.primitive is op.primitive
    assert_equal(equation.primitive.bind(x, -x, **equation.params), [x])


def test_any_printable_name_stays_text():
    name = 'we"ird} @näme\\0 %s/<λ>'

    def fail_if_set(x, out):
        if x[0]:
            raise ValueError("bad \0 byte %s é")
        out[0] = 5

    op = compat.CustomOp(name, fail_if_set, out_shapes=like_first)
    assert jax.jit(op)(jnp.zeros(1)).tolist() == [5.0]
    with pytest.raises((RuntimeError, ValueError)) as caught:
        op(jnp.ones(1)).block_until_ready()
    assert f"{name}: the kernel raised ValueError: bad \\0 byte %s é" in str(caught.value)
