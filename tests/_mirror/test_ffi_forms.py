"""ffi_call and ffi_lowering, with an untyped handler of our own and a typed one of jaxlib's."""

import ctypes
import functools

import numpy as np
import pytest

from compat import jax
from compat.jax import ffi

from .calls import calls

M = np.float32([[1, 2, 3], [4, 5, 6]])
FLAT = jax.ShapeDtypeStruct((6,), np.float32)
FLOATS = ctypes.POINTER(ctypes.c_float)
CALLS = []


@ctypes.CFUNCTYPE(None, FLOATS, ctypes.POINTER(FLOATS))
def _subtract_six(out, inputs):
    """Shows both buffers in the order of their memory."""
    CALLS.append(inputs[0][0])
    for i in range(6):
        out[i] = inputs[0][i] - inputs[1][i]


@calls("jax.ffi.pycapsule", "jax.ffi.register_ffi_target")
@pytest.fixture(scope="module")
def subtract():
    ffi.register_ffi_target("subtract_six", ffi.pycapsule(_subtract_six), "cpu", api_version=0)
    return functools.partial(ffi.ffi_call, "subtract_six", custom_call_api_version=1)


@calls("jax.ffi.ffi_call")
def test_an_untyped_handler_in_both_forms(subtract):
    assert subtract(FLAT)(M, M * 0).tolist() == [1, 2, 3, 4, 5, 6]
    [by_columns] = subtract([FLAT], M, M * 0, input_layouts=[(1, 0), None])
    assert by_columns.tolist() == [1, 4, 2, 5, 3, 6]
    aliased = jax.jit(subtract(M, input_output_aliases={0: 0}))
    assert "output_operand_alias" in aliased.lower(M, M).as_text()
    with pytest.raises(ValueError, match="input_output_aliases"):
        subtract(FLAT, input_output_aliases={0: 0})(M, M)
    with pytest.raises(ValueError, match="input layouts"):
        subtract(FLAT, input_layouts=[None])(M, M)


def test_each_method_under_vmap(subtract):
    def each(columns, pairs):
        whole = subtract(M[0], vmap_method="broadcast_all")
        return (
            jax.vmap(whole, (1, None))(columns, M[0]),
            jax.vmap(subtract(M[0], vectorized=True))(M, M[::-1]),
            jax.vmap(subtract(FLAT), (0, None))(pairs, M),
        )

    broadcast, vectorized, looped = jax.jit(each)(M.T, np.stack([M, 2 * M]))
    assert broadcast.tolist() == [[0, 0, 0], [3, 3, 3]]
    assert vectorized.tolist() == [[-3, -3, -3], [3, 3, 3]]
    assert looped.tolist() == [[0] * 6, [1, 2, 3, 4, 5, 6]]


def test_a_call_with_a_side_effect_is_kept(subtract):
    def unused(x):
        subtract(FLAT, has_side_effect=True)(x + 40, x)
        return x + 1

    CALLS.clear()
    jax.jit(unused)(M).block_until_ready()
    jax.effects_barrier()
    assert CALLS == [41]


@calls("jax.ffi.ffi_lowering")
def test_a_lowering_rule_honours_its_layouts(subtract):
    primitive = jax.extend.core.Primitive("subtract_six")
    primitive.def_abstract_eval(lambda *_: jax.core.ShapedArray((6,), np.float32))
    rule = jax.extend.ffi.ffi_lowering("subtract_six", operand_layouts=[(0, 1)] * 2, api_version=1)
    jax.interpreters.mlir.register_lowering(primitive, rule)
    assert jax.jit(primitive.bind)(M, M * 0).tolist() == [1, 4, 2, 5, 3, 6]


def test_a_typed_handler_gets_its_attributes():
    square = np.float32([[4, 2], [2, 2]])
    results = [square, jax.ShapeDtypeStruct((), np.int32)]
    if not hasattr(ffi, "include_dir"):
        with pytest.raises(NotImplementedError, match="cannot honour the typed FFI"):
            ffi.ffi_call("factor", results, square)
        return
    from jaxlib.cpu import _lapack

    if "lapack_spotrf_ffi" not in _lapack.registrations():
        pytest.skip("no typed handler in jaxlib")
    _lapack.initialize()
    ffi.register_ffi_target("factor", _lapack.registrations()["lapack_spotrf_ffi"])
    lower, upper = np.uint8(ord("L")), np.uint8(ord("U"))
    by_columns = {"input_layouts": [(1, 0)], "output_layouts": [(1, 0), None]}
    factor = ffi.ffi_call("factor", results, **by_columns)
    assert factor(square, uplo=lower)[0].tolist() == [[2, 2], [1, 1]]
    assert factor(square, uplo=upper)[0].tolist() == [[2, 1], [2, 1]]
    inline, status = ffi.ffi_call("factor", results, square, vectorized=True, uplo=lower)
    assert (inline.tolist(), status) == ([[2, 1], [2, 1]], 0)
