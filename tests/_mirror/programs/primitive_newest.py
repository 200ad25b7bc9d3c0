"""The primitive of primitive_oldest.py, as a library would write it for the newest JAX."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.api_util import debug_info
from jax.core import ShapedArray
from jax.extend.core import Primitive
from jax.extend.mlir.dialects import stablehlo
from jax.interpreters import ad, batching, mlir, xla
from jax.interpreters import partial_eval as pe

multiply_add_p = Primitive("multiply_add")
positives_p = Primitive("positives")


def multiply_add(x, y, z):
    return multiply_add_p.bind(x, y, z)


def multiply_add_abstract_eval(x, y, z):
    return ShapedArray(x.shape, x.dtype, sharding=None)


def multiply_add_lowering(ctx, x, y, z):
    result = stablehlo.AddOp(stablehlo.MulOp(x, y).result, z).result
    assert result.type == mlir.aval_to_ir_type(ctx.module_context, ctx.avals_out[0])
    return [result]


def multiply_add_jvp(primals, tangents):
    x, y, z = primals
    dx, dy, dz = tangents
    total = ad.instantiate_zeros(dz)
    if type(dx) is not ad.Zero:
        total = multiply_add(dx, y, total)
    if not isinstance(dy, ad.Zero):
        total = multiply_add(x, dy, total)
    return multiply_add(x, y, z), total


def multiply_add_transpose(cotangent, x, y, z):
    if type(cotangent) is ad.Zero:
        return [ad.Zero(a.aval) if ad.is_undefined_primal(a) else None for a in (x, y, z)]
    zeros = ad.zeros_like_aval(jax.typeof(cotangent))
    return (
        multiply_add(cotangent, y, zeros) if ad.is_undefined_primal(x) else None,
        multiply_add(x, cotangent, zeros) if ad.is_undefined_primal(y) else None,
        cotangent if ad.is_undefined_primal(z) else None,
    )


def multiply_add_batch(args, axes):
    size = next(arg.shape[axis] for arg, axis in zip(args, axes) if axis is not None)

    def in_front(arg, axis):
        if axis is None:
            return batching.broadcast(arg, size, 0, None)
        return batching.bdim_at_front(arg, axis, size, mesh_axis=None)

    return multiply_add(*map(in_front, args, axes)), 0


multiply_add_p.def_impl(lambda *args: xla.apply_primitive(multiply_add_p, *args))
multiply_add_p.def_abstract_eval(multiply_add_abstract_eval)
mlir.register_lowering(multiply_add_p, multiply_add_lowering, cacheable=False)
ad.primitive_jvps[multiply_add_p] = multiply_add_jvp
ad.primitive_transposes[multiply_add_p] = multiply_add_transpose
batching.primitive_batchers[multiply_add_p] = multiply_add_batch


def positives(x):
    return positives_p.bind(x)


def count(x):
    return jnp.sum(x > 0, dtype=np.int32)


def positives_abstract_eval(x):
    info = debug_info("positives", count, (x,), {})
    [aval] = pe.abstract_eval_fun(lambda x: [count(x)], x, debug_info=info)
    return aval


def positives_jvp(primals, tangents):
    result = positives(*primals)
    return result, ad.Zero(ShapedArray(result.shape, jax.dtypes.float0))


positives_p.def_impl(count)
positives_p.def_abstract_eval(positives_abstract_eval)
mlir.register_lowering(positives_p, mlir.lower_fun(count, multiple_results=False))
ad.primitive_jvps[positives_p] = positives_jvp


def results():
    x, y, z = jnp.array([[1.0, -2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, -9.0]])
    rows = jnp.stack([x, 2 * x], axis=1)

    def loss(x, y, z):
        return multiply_add(x, y, z).sum() * positives(x)

    found = {
        "eager": multiply_add(x, y, z),
        "jit": jax.jit(multiply_add)(x, y, z),
        "jvp": jax.jvp(lambda y: multiply_add(x, y, z), (y,), (z,))[1],
        "grad": jax.jit(jax.grad(loss, (0, 1, 2)))(x, y, z),
        "vmap": jax.vmap(multiply_add, (1, None, None))(rows, y, z),
        "hessian": jax.hessian(lambda x: multiply_add(x, x, z).sum())(x),
    }
    return jax.tree.map(lambda value: value.tolist(), {k: jnp.asarray(v) for k, v in found.items()})
