"""Bare primitives with builder-style rules, as brainpy's own sparse operators were written."""

import ctypes
from functools import partial

import jax
import jax.numpy as jnp
import numba
import numpy as np
from brainpy.math import XLACustomOp, compile_cpu_signature_with_numba, defjvp
from jax import core
from jax.interpreters import mlir, xla
from jax.lib import xla_client
from jaxlib.hlo_helpers import custom_call


def csr_abstract(data, indices, indptr, vector, *, shape):
    return core.ShapedArray((shape[0],), data.dtype)


@numba.njit
def csr_kernel(out, ins):
    data, indices, indptr, vector, shape = ins
    out.fill(0)
    for row in range(shape[0]):
        for j in range(indptr[row], indptr[row + 1]):
            out[row] += data[j] * vector[indices[j]]


def csr_translation(c, *inputs, shape):
    name, inputs, in_layouts, out_layout = compile_cpu_signature_with_numba(
        c, csr_kernel, csr_abstract, False, inputs, description={"shape": shape}
    )
    return xla_client.ops.CustomCallWithLayout(
        c,
        name,
        operands=inputs,
        operand_shapes_with_layout=in_layouts,
        shape_with_layout=out_layout,
    )


csr_p = core.Primitive("csr_matvec")
csr_p.def_abstract_eval(csr_abstract)
csr_p.def_impl(partial(xla.apply_primitive, csr_p))
xla.backend_specific_translations["cpu"][csr_p] = csr_translation
defjvp(csr_p, None, None, None, lambda dot, *xs, shape: csr_p.bind(*xs[:3], dot, shape=shape))


# A handler of the program's own, registered by capsule. Its first operand is the length.
@numba.cfunc("void(CPointer(voidptr), CPointer(voidptr))")
def sum_and_difference(outs, ins):
    size = numba.carray(ins[0], 1, np.int32)[0]
    x, y = numba.carray(ins[1], size, np.float32), numba.carray(ins[2], size, np.float32)
    total, gap = numba.carray(outs[0], size, np.float32), numba.carray(outs[1], size, np.float32)
    for i in range(size):
        total[i], gap[i] = x[i] + y[i], x[i] - y[i]


new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
CAPSULE_NAME = b"xla._CUSTOM_CALL_TARGET"
TARGET = f"sum_and_difference_{sum_and_difference.address}"
xla_client.register_custom_call_target(
    TARGET.encode(), new_capsule(sum_and_difference.address, CAPSULE_NAME, None), "cpu"
)


def pair_translation(c, x, y, *, outs):
    shape = c.get_shape(x)
    return xla_client.ops.CustomCallWithLayout(
        c,
        TARGET.encode(),
        operands=(xla_client.ops.ConstantLiteral(c, np.int32(shape.dimensions()[0])), x, y),
        operand_shapes_with_layout=(
            xla_client.Shape.array_shape(np.dtype(np.int32), (), ()),
            shape,
            shape,
        ),
        shape_with_layout=xla_client.Shape.tuple_shape([shape, shape]),
    )


def pair_lowering(ctx, x, y, *, outs):
    return custom_call(
        call_target_name=TARGET,
        result_types=[x.type, y.type],
        operands=[mlir.ir_constant(np.int32(outs[0].size)), x, y],
        operand_layouts=[(), (0,), (0,)],
        result_layouts=[(0,), (0,)],
    ).results


by_builder, by_mlir = XLACustomOp(), XLACustomOp()
by_builder.def_xla_translation("cpu", pair_translation)
by_mlir.def_mlir_lowering("cpu", pair_lowering)


def results():
    matrix = jnp.array([1.0, 2.0, 3.0]), jnp.array([0, 2, 1]), jnp.array([0, 2, 3])
    matvec = partial(csr_p.bind, *matrix, shape=(2, 3))
    x, y = jnp.array([1.0, 10.0, 100.0]), jnp.ones(3)
    return {
        "eager": matvec(x),
        "jvp": jax.jit(lambda x, y: jax.jvp(matvec, (x,), (y,)))(x, y),
        "capsule": by_builder(x, y, outs=[x, x]),
        "capsule under vmap": jax.vmap(lambda x: by_builder(x, y, outs=[y, y])[1])(jnp.eye(3)),
        "capsule from MLIR": by_mlir(x, y, outs=[x, x]),
    }
