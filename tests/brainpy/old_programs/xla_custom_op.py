"""brainpy's `XLACustomOp`."""

import brainpy as bp
import jax
import jax.numpy as jnp
import numba
from jax.interpreters import ad, mlir


@numba.njit(fastmath=True)
def scatter_kernel(weight, indices, vector, out):
    out.fill(0)
    for i in range(vector.shape[0]):
        out[indices[i]] += weight[0] * vector[i]


def scatter(weight, indices, vector, size):
    outs = [jax.ShapeDtypeStruct((size,), vector.dtype)]
    return scatter_op(weight, indices, vector, outs=outs, size=size)[0]


def jvp_weight(weight_dot, weight, indices, vector, *, outs, size):
    return scatter_op(weight_dot, indices, vector, outs=outs, size=size)


def jvp_vector(vector_dot, weight, indices, vector, *, outs, size):
    return [scatter(weight, indices, vector_dot, outs[0].shape[0])]


def transpose(ct, weight, indices, vector, *, outs, size):
    if ad.is_undefined_primal(vector):
        return weight, indices, weight[0] * ct[0][indices]
    return jnp.inner(ct[0][indices], vector)[None], indices, vector


scatter_op = bp.math.XLACustomOp(cpu_kernel=scatter_kernel)
scatter_op.defjvp(jvp_weight, None, jvp_vector)
scatter_op.def_transpose_rule(transpose)


# Several results, whose shapes the op knows, and a whole JVP rule.
@numba.njit
def peak_kernel(x, value, where):
    where[0] = 0
    for i in range(x.size):
        if x[i] > x[where[0]]:
            where[0] = i
    value[0] = x[where[0]]


def peak_shapes(x):
    return [jax.ShapeDtypeStruct((1,), x.dtype), jax.ShapeDtypeStruct((1,), jnp.int32)]


def peak_jvp(primals, tangents, *, outs):
    value, where = peak.primitive.bind(*primals, outs=outs)
    return [value, where], [tangents[0][where], ad.Zero(outs[1].update(dtype=jax.dtypes.float0))]


peak = bp.math.XLACustomOp(peak_kernel, jvp_translation=peak_jvp, outs=peak_shapes, name="peak")

# No kernel, but a lowering of its own.
shift = bp.math.XLACustomOp()
shift.def_mlir_lowering("cpu", mlir.lower_fun(lambda x, outs, by: [x + by], multiple_results=True))


def results():
    weight, indices, vector = jnp.array([2.0]), jnp.array([0, 2, 0]), jnp.array([1.0, 5.0, 3.0])
    rows = jnp.array([[1.0, 5.0, 3.0], [7.0, 0.0, 2.0]])

    def loss(weight, vector):
        return (scatter(weight, indices, vector, 3) * jnp.array([1.0, 10.0, 100.0])).sum()

    return {
        "eager": scatter(weight, indices, vector, 4),
        "grad": jax.jit(jax.grad(loss, argnums=(0, 1)))(weight, vector),
        "vmap": jax.vmap(lambda row: scatter(weight, indices, row, 3))(rows),
        "vmap of grad": jax.vmap(jax.grad(loss), in_axes=(None, 0))(weight, rows),
        "several results": peak(vector),
        "jvp rule": jax.jacfwd(lambda x: peak(x)[0])(vector),
        "mlir rule": jax.vmap(lambda row: shift(row, outs=[row], by=0.5))(rows),
    }
