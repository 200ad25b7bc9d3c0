"""brainpy's `CustomOpByNumba` and `register_op_with_numba`."""

import brainpy.math as bm
import jax
import jax.numpy as jnp
import numba
from brainpy._src.math.op_register import register_general_batching, register_op_with_numba
from jax.core import ShapedArray
from jax.interpreters import ad, batching


# One input and one result, both bare.
def cumsum_kernel(out, x):
    total = 0.0
    for i in range(x.shape[0]):
        total += x[i]
        out[i] = total


def cumsum_jvp(primals, tangents):
    return cumsum_p.bind(*primals), cumsum_p.bind(*tangents)


def cumsum_transpose(cotangent, x):
    assert ad.is_undefined_primal(x)
    return (cumsum_p.bind(cotangent[::-1])[::-1],)


cumsum_p = register_op_with_numba("cumsum", cumsum_kernel, lambda x: x, jvp_translation=cumsum_jvp)
ad.primitive_transposes[cumsum_p] = cumsum_transpose
register_general_batching(cumsum_p)


# Several inputs, several results, and keywords, which follow the inputs: sorted by name in a
# call of the op, and as they are written in a call of its primitive.
def pool_shapes(x, weights, *, window, offsets, negate):
    return ShapedArray((x.size // window,), x.dtype), ShapedArray((), jnp.int32)


@numba.njit
def pool_kernel(outs, ins):
    pooled, count = outs
    x, weights, negate, offsets, window = ins
    for i in range(pooled.size):
        total = offsets[i]
        for j in range(window[()]):
            total += x[i * window[()] + j] * weights[j]
        pooled[i] = -total if negate[()] else total
    count[()] = x.size


pool = bm.CustomOpByNumba(pool_shapes, pool_kernel)


def order_kernel(out, ins):
    out[0], out[1] = ins[0][()], ins[1][()]


order_p = register_op_with_numba("order", order_kernel, ShapedArray((2,), jnp.int32))


# A tuple of one result, with rules that are put in JAX's tables afterwards.
def square_kernel(outs, x):
    for i in range(x.size):
        outs[0][i] = x[i] * x[i]


def square_batch(args, axes):
    # Off by 100, so that the results show whose rule ran.
    (flat,) = square(args[0].reshape(-1))
    return (flat.reshape(args[0].shape) + 100,), axes


square = bm.CustomOpByNumba(lambda x: [x], square_kernel, name="square")
batching.primitive_batchers[square.op] = square_batch
bm.defjvp(square.op, lambda tangent, x: [2 * x * tangent])


def results():
    x, rows = jnp.arange(1.0, 5.0), jnp.arange(6.0).reshape(2, 3)
    weights = jnp.array([1.0, 10.0])
    return {
        "eager": cumsum_p.bind(x),
        "jit": jax.jit(cumsum_p.bind)(x),
        "jvp": jax.jvp(cumsum_p.bind, (x,), (jnp.ones(4),))[1],
        "grad": jax.grad(lambda x: cumsum_p.bind(x).sum())(x),
        "general batching": jax.vmap(cumsum_p.bind, in_axes=1)(rows),
        "keywords": pool(x, weights, window=2, offsets=(0.5, 0.25), negate=False),
        "other keywords": jax.jit(
            lambda x: pool(x, weights, window=2, offsets=(1.0, 2.0), negate=True)
        )(x),
        "keywords of bind": jax.jit(lambda: order_p.bind(z=1, a=2))(),
        "tuple of one": square(x),
        "batching rule": jax.vmap(square, in_axes=1)(rows),
        "defjvp": jax.grad(lambda x: square(x)[0].sum())(x),
    }
