"""The sparse and event products, against dense ones."""

import functools
import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat.brainpy import event, sparse
from compat.testing import check_op
from tests.helpers import assert_equal, kernel_failure, random
from tests.pallas.lowering import TRITON_NOTICE, module_for

pytestmark = pytest.mark.filterwarnings(TRITON_NOTICE)

# Three rows of four columns. The second is empty, and the third has a cell twice.
SHAPE = (3, 4)
INDICES, INDPTR = np.array([0, 3, 2, 1, 2], "i4"), np.array([0, 2, 2, 5], "i4")
ROWS, DATA = np.array([0, 0, 2, 2, 2]), np.array([1, 2, 3, 4, 5], "f4")
DENSE = np.array([[1, 0, 0, 2], [0, 0, 0, 0], [0, 4, 8, 0]], "f4")
both_ways = pytest.mark.parametrize("transpose", [False, True])


def dense_product(data, vector, transpose):
    matrix = jnp.zeros(SHAPE).at[ROWS, INDICES].add(data)
    return vector @ matrix if transpose else matrix @ vector


def product(op, transpose):
    return lambda data, vector: op(data, INDICES, INDPTR, vector, shape=SHAPE, transpose=transpose)


def vector_for(transpose):
    return np.array([2, 0, -1, 3], "f4")[: SHAPE[not transpose]]


def test_the_products_are_ops_with_brainpys_signatures():
    assert isinstance(sparse.csrmv, compat.CustomOp)
    assert pickle.loads(pickle.dumps(event.csrmv)) is event.csrmv
    assert sparse.csrmv(DATA, INDICES, INDPTR, vector=[1, 1, 2, 3], shape=[3, 4]).tolist() == [
        7,
        0,
        20,
    ]
    boxed = compat.Variable(jnp.array([True, False, True]))
    arrivals = event.csrmv(0.5, INDICES, INDPTR, events=boxed, shape=SHAPE, transpose=True)
    assert arrivals.tolist() == [0.5, 0.5, 1, 0.5]


@both_ways
@pytest.mark.parametrize("data", [DATA, np.float32(2), DATA[1:2]], ids=["each", "scalar", "one"])
@pytest.mark.parametrize("op", [sparse.csrmv, event.csrmv], ids=repr)
def test_values_and_gradients_are_those_of_the_dense_matrix(op, data, transpose):
    vector = vector_for(transpose)
    seen = vector if op is sparse.csrmv else (vector != 0).astype("f4")
    ours, dense = product(op, transpose), functools.partial(dense_product, transpose=transpose)
    assert_equal(ours(data, vector), dense(data, seen))

    def gradients(function, vector):
        return jax.jit(jax.grad(lambda *inputs: (function(*inputs) ** 2).sum(), (0, 1)))(
            data, vector
        )

    for got, expected in zip(gradients(ours, vector), gradients(dense, seen)):
        assert_equal(got, expected)


@pytest.mark.parametrize(
    ("op", "transpose"), [(sparse.csrmv, False), (event.csrmv, True)], ids=repr
)
def test_every_transformation_agrees_with_plain_jax(op, transpose):
    check_op(op, DATA, INDICES, INDPTR, vector_for(transpose), shape=SHAPE, transpose=transpose)


def test_second_derivatives_are_those_of_the_dense_matrix():
    def hessian(function):
        loss = lambda both: (function(both[:5], both[5:]) ** 2).sum()  # noqa: E731
        return jax.jit(jax.hessian(loss))(np.concatenate([DATA, vector_for(False)]))

    dense = functools.partial(dense_product, transpose=False)
    assert_equal(hessian(product(sparse.csrmv, False)), hessian(dense))


@both_ways
def test_a_matrix_of_many_blocks(transpose):
    rows, columns, entries = 1001, 700, 400_000
    draw = np.random.default_rng(0)
    indices, owners = (
        draw.integers(0, columns, entries, "i4"),
        np.sort(draw.integers(0, rows, entries)),
    )
    indptr = np.searchsorted(owners, np.arange(rows + 1)).astype("i4")
    data, dense = random(entries), np.zeros((rows, columns), "f4")
    np.add.at(dense, (owners, indices), data)
    vector = random(rows if transpose else columns)
    got = sparse.csrmv(data, indices, indptr, vector, shape=dense.shape, transpose=transpose)
    assert_equal(got, vector @ dense if transpose else dense @ vector)


def test_dtypes():
    ones = np.ones(4, "f4")
    half = sparse.csrmv(DATA.astype("f2"), INDICES.astype("u1"), INDPTR, ones > 0, shape=SHAPE)
    assert (half.dtype, half.tolist()) == (np.float16, [3, 0, 12])
    counts = event.csrmv(1, INDICES, INDPTR, ones > 0, shape=SHAPE)
    assert (counts.dtype, counts.tolist()) == (np.int32, [2, 0, 3])


@both_ways
def test_padding_and_empty_matrices_add_nothing(transpose):
    padded = np.append(DATA, np.float32("nan")), np.append(INDICES, np.int32(99))
    vector, options = vector_for(transpose), {"shape": SHAPE, "transpose": transpose}

    def total(data):
        return sparse.csrmv(data, padded[1], INDPTR, vector, **options).sum()

    value, gradient = jax.value_and_grad(total)(padded[0])
    assert (value, gradient[-1]) == (dense_product(DATA, vector, transpose).sum(), 0)
    assert not sparse.csrmv(1.0, INDICES[:0], 0 * INDPTR, vector, **options).any()


MALFORMED = [
    ([0, 4, 2, 1, 2], INDPTR, "a column outside the matrix"),
    ([0, -1, 2, 1, 2], INDPTR, "a column outside the matrix"),
    (INDICES, [0, 2, 1, 5], "indptr must not decrease"),
    (INDICES, [0, 2, 2, 6], "indptr must not decrease"),
    (INDICES, [-1, 2, 2, 5], "indptr must not decrease"),
]


@both_ways
@pytest.mark.parametrize(("indices", "indptr", "message"), MALFORMED)
def test_malformed_indices_raise(indices, indptr, message, transpose):
    ones = np.ones_like(vector_for(transpose))
    for op in (sparse.csrmv, event.csrmv):
        with kernel_failure(f"csrmv: .*{message}"):
            op(DATA, indices, indptr, ones, shape=SHAPE, transpose=transpose).block_until_ready()
    with pytest.raises(IndexError, match=r"do not fit a matrix of shape \(3, 4\)"):
        sparse.csr_to_dense(DATA, indices, indptr, shape=SHAPE)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"data": DATA[:2]}, "one for each of the 5 indices"),
        ({"indices": DATA}, "Give a vector of integers"),
        ({"indptr": INDPTR[:3]}, "indptr has 3 cells"),
        ({"vector": np.ones((2, 4))}, r"must have the shape \(4,\).*jax.vmap"),
        ({"shape": 3}, r"Give \(rows, columns\)"),
    ],
)
def test_arguments_that_do_not_fit_are_named(change, message):
    good = {
        "data": DATA,
        "indices": INDICES,
        "indptr": INDPTR,
        "vector": np.ones(4),
        "shape": SHAPE,
    }
    with pytest.raises(ValueError, match=f"sparse.csrmv: .*{message}"):
        sparse.csrmv(**{**good, **change})


@both_ways
@pytest.mark.parametrize("events", [False, True])
def test_the_gpu_kernels_interpreted(pl, events, transpose):
    from compat.brainpy import _csr_gpu

    run = functools.partial(_csr_gpu.product, transpose=transpose, events=events, interpret=True)
    dense = random(2, 300) * (np.arange(300) != 7)  # Rows of three turns.
    indices, indptr = np.tile(np.arange(300), 2), np.array([0, 300, 600])
    vector = random(2 if transpose else 300, seed=1)
    seen = (vector != 0).astype("f4") if events else vector
    inputs = map(jnp.asarray, (dense.ravel().astype("f4"), indices, indptr, vector))
    assert_equal(run(*inputs, shape=dense.shape), seen @ dense if transpose else dense @ seen)

    checked = jax.jit(functools.partial(run, shape=SHAPE))
    ones = np.ones_like(vector_for(transpose))
    assert_equal(checked(DATA[:1], INDICES, INDPTR, ones), dense_product(1.0, ones, transpose))
    for indices, indptr, _ in MALFORMED:
        assert np.isnan(
            checked(DATA[:1], np.array(indices, "i4"), np.array(indptr, "i4"), ones)
        ).all()


@both_ways
@pytest.mark.parametrize("op", [sparse.csrmv, event.csrmv], ids=repr)
def test_the_gpu_kernels_lower_through_triton(pl, op, transpose):
    assert "triton" in module_for("cuda", product(op, transpose), DATA, vector_for(transpose))


def test_formats_convert():
    assert_equal(sparse.csr_to_dense(DATA, INDICES, INDPTR, shape=SHAPE), DENSE)
    assert_equal(sparse.csr_to_coo(INDICES, INDPTR), [ROWS, INDICES])
    order = [2, 0, 3, 1, 4]
    indices, indptr = sparse.coo_to_csr(ROWS[order], INDICES[order], num_row=3)
    assert (indices.tolist(), indptr.tolist()) == (INDICES.tolist(), INDPTR.tolist())
    with pytest.raises(IndexError, match="do not fit a matrix of 2 rows"):
        sparse.coo_to_csr(ROWS, INDICES, num_row=2)


def test_seg_matmul_takes_the_sparse_matrix_on_either_side():
    matrix = {"data": DATA, "index": (ROWS, INDICES), "shape": SHAPE}
    for right, left in [(random(4), random(3)), (random(4, 2), random(2, 3))]:
        assert_equal(sparse.seg_matmul(matrix, right), DENSE @ right)
        assert_equal(sparse.seg_matmul(left, matrix), left @ DENSE)
    with pytest.raises(ValueError, match="vector or matrix with 4 rows"):
        sparse.seg_matmul(matrix, random(3))


def test_an_integer_weight_keeps_the_gradient_of_float_events():
    def total(events):
        return event.csrmv(2, np.arange(2), np.arange(3), events, shape=(2, 2)).sum()

    assert jax.grad(total)(jnp.ones(2)).tolist() == [2, 2]


@pytest.mark.parametrize("dtype", [jnp.bfloat16, bool])
def test_seg_matmul_counts_past_what_its_inputs_can_add(dtype):
    ones = jnp.ones(512, dtype)
    matrix = {"data": ones, "index": (np.zeros(512, int), np.arange(512)), "shape": (1, 512)}
    assert sparse.seg_matmul(matrix, ones).tolist() == [512]


@pytest.mark.parametrize("indptr", [[0, 2, 1], [0, 1, 9]])
def test_csr_to_coo_refuses_a_bad_pointer(indptr):
    with pytest.raises(IndexError, match="csr_to_coo: the indices do not fit"):
        sparse.csr_to_coo(np.arange(2), np.array(indptr))
