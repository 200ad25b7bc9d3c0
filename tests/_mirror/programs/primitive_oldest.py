"""A primitive with all its rules, as a library would have written it for JAX 0.4.13.

``multiply_add(x, y, z)`` is ``x * y + z``. ``positives`` counts cells, and has an integer result.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import core
from jax import linear_util as lu
from jax.abstract_arrays import ShapedArray
from jax.interpreters import ad, batching, mlir, xla
from jax.interpreters import partial_eval as pe
from jax.util import safe_map, safe_zip
from jaxlib.mlir.dialects import stablehlo

multiply_add_p = core.Primitive("multiply_add")
positives_p = core.Primitive("positives")


def multiply_add(x, y, z):
    return multiply_add_p.bind(x, y, z)


def multiply_add_abstract_eval(x, y, z):
    x = core.raise_to_shaped(x, weak_type=False)
    return ShapedArray(x.shape, x.dtype, named_shape={})


def multiply_add_lowering(ctx, x, y, z):
    result = stablehlo.AddOp(stablehlo.MulOp(x, y).result, z).result
    assert result.type == mlir.aval_to_ir_type(ctx.avals_out[0])
    return [result]


def multiply_add_jvp(primals, tangents):
    x, y, z = primals
    dx, dy, dz = tangents
    total = ad.instantiate_zeros_aval(core.raise_to_shaped(core.get_aval(z)), dz)
    if type(dx) is not ad.Zero:
        total = multiply_add(dx, y, total)
    if not isinstance(dy, ad.Zero):
        total = multiply_add(x, dy, total)
    return multiply_add(x, y, z), total


def multiply_add_transpose(cotangent, x, y, z):
    if type(cotangent) is ad.Zero:
        return [ad.Zero(a.aval) if ad.is_undefined_primal(a) else None for a in (x, y, z)]
    zeros = ad.zeros_like_jaxval(cotangent)
    return (
        multiply_add(cotangent, y, zeros) if ad.is_undefined_primal(x) else None,
        multiply_add(x, cotangent, zeros) if ad.is_undefined_primal(y) else None,
        cotangent if ad.is_undefined_primal(z) else None,
    )


def multiply_add_batch(args, axes):
    size = next(a.shape[i] for a, i in safe_zip(args, axes) if i is not batching.not_mapped)

    def in_front(arg, axis):
        if axis is batching.not_mapped:
            return batching.broadcast(arg, size, 0)
        return batching.moveaxis(arg, axis, 0)

    return multiply_add(*safe_map(in_front, args, axes)), 0


multiply_add_p.def_impl(lambda *args: xla.apply_primitive(multiply_add_p, *args))
multiply_add_p.def_abstract_eval(multiply_add_abstract_eval)
mlir.register_lowering(multiply_add_p, multiply_add_lowering)
ad.primitive_jvps[multiply_add_p] = multiply_add_jvp
ad.primitive_transposes[multiply_add_p] = multiply_add_transpose
batching.primitive_batchers[multiply_add_p] = multiply_add_batch


def positives(x):
    return positives_p.bind(x)


def count(x):
    return jnp.sum(x > 0, dtype=np.int32)


def positives_abstract_eval(x):
    _, [aval], _ = pe.trace_to_jaxpr_dynamic(lu.wrap_init(lambda x: [count(x)]), [x])
    return aval


def positives_jvp(primals, tangents):
    result = positives(*primals)
    return result, ad.Zero.from_value(result)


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
    return {name: np.asarray(value).tolist() for name, value in found.items()}
