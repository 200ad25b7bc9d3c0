"""brainstate's `XLACustomOp`."""

import brainstate as bst
import jax
import jax.numpy as jnp
import numba
from brainstate.event import XLACustomOp
from jax.interpreters import ad


# A kernel that is specialised on the keywords.
def matvec_generator(transpose, outs, **kwargs):
    size = outs[0].shape[0]

    @numba.njit
    def kernel(matrix, vector, out):
        for i in range(size):
            out[i] = 0
            for j in range(vector.size):
                out[i] += (matrix[j, i] if transpose else matrix[i, j]) * vector[j]

    return kernel


def matvec(matrix, vector, transpose=False):
    out = jax.ShapeDtypeStruct([matrix.shape[transpose]], vector.dtype)
    return matvec_op(matrix, vector, outs=[out], transpose=transpose, vector_info=out)


def matvec_transpose(ct, matrix, vector, *, transpose, **kwargs):
    if ad.is_undefined_primal(vector):
        return matrix, matvec(matrix, ct[0], not transpose)[0]
    return jnp.outer(ct[0], vector), vector


def matvec_batch(args, axes, **kwargs):
    assert tuple(axes) == (None, 0)
    return [args[0] @ args[1].T], [1]


matvec_op = bst.event.XLACustomOp("matvec", matvec_generator, batching_translation=matvec_batch)
matvec_op.defjvp(
    lambda dot, matrix, vector, *, transpose, **kwargs: matvec(dot, vector, transpose),
    lambda dot, matrix, vector, *, transpose, **kwargs: matvec(matrix, dot, transpose),
)
matvec_op.def_transpose_rule(matvec_transpose)


# A dispatcher with several results, whose tangents are summed over the inputs.
@numba.njit
def both_kernel(x, y, product, total):
    product[()] = x[()] * y[()]
    total[()] = x[()] + y[()]


both = XLACustomOp("both", both_kernel)
bst.event.defjvp(
    both.primitive,
    lambda dot, x, y, outs: (dot * y, dot),
    lambda dot, x, y, outs: (dot * x, dot),
)


def results():
    matrix, vector = jnp.arange(6.0).reshape(2, 3), jnp.array([1.0, 10.0, 100.0])
    x, y = jnp.float32(3), jnp.float32(5)
    return {
        "eager": matvec(matrix, vector),
        "grad": jax.grad(lambda m, v: matvec(m, v)[0].sum(), argnums=(0, 1))(matrix, vector),
        "batching rule": jax.jit(jax.vmap(matvec, in_axes=(None, 0)))(matrix, jnp.eye(3)),
        "several results": jax.jvp(lambda x, y: both(x, y, outs=(x, x)), (x, y), (x, y)),
    }
