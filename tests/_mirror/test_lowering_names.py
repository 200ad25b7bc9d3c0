"""The helpers of lowering rules through the mirror."""

import ctypes
import gc
import importlib

import numpy as np
import pytest

from compat import jax
from compat._mirror.lookup import ABSENT, own
from compat.jax.extend.core import Primitive
from compat.jax.extend.mlir import ir
from compat.jax.extend.mlir.dialects import stablehlo
from compat.jax.interpreters import mlir
from compat.jaxlib import hlo_helpers
from tests._mirror.calls import calls, calls_in

MLIR, HELPERS = "jax.interpreters.mlir", "jaxlib.hlo_helpers"
X = np.arange(6, dtype=np.float32).reshape(2, 3)
AVAL = jax.core.ShapedArray((2, 3), np.float32)
DIALECTS = "arith builtin chlo func math memref mhlo mpmd scf sdy sparse_tensor stablehlo vector"


def lowered_by(rule, out=AVAL, **options):
    primitive = Primitive("by_hand")
    primitive.def_abstract_eval(lambda *_: out)
    mlir.register_lowering(primitive, rule, **options)
    return jax.jit(lambda *args: primitive.bind(*args))


@pytest.fixture
def in_module():
    with mlir.make_ir_context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            yield module


@calls_in(MLIR, "aval_to_ir_type aval_to_ir_types shape_tensor register_lowering")
@calls("jax.extend.mlir.lower_with_sharding_in_types")
def test_helpers_work_with_and_without_the_modules_context():
    def rule(ctx, x):
        types = [mlir.aval_to_ir_type(AVAL), mlir.aval_to_ir_type(ctx.module_context, AVAL)]
        types += [
            *mlir.aval_to_ir_types(aval=AVAL),
            *mlir.aval_to_ir_types(ctx.module_context, AVAL),
        ]
        assert [str(each) for each in types] == ["tensor<2x3xf32>"] * 4
        both = mlir.shape_tensor([1, 2]), mlir.shape_tensor(ctx.module_context, [10, 20])
        total = stablehlo.AddOp(*both).result
        return [jax.extend.mlir.lower_with_sharding_in_types(ctx, total, ctx.avals_out[0])]

    out = jax.core.ShapedArray((2,), np.int32)
    assert lowered_by(rule, out, inline=True, cacheable=False)(X).tolist() == [11, 22]


@calls_in(MLIR, "ir_constant ir_constants")
def test_constants_narrow_only_on_request(in_module):
    wide = np.array([2**40], np.int64)
    made = [mlir.ir_constant(wide, canonicalize_types=False), *mlir.ir_constants(wide, False)]
    made += [mlir.ir_constant(wide % 7, True), *mlir.ir_constants(np.int32([1]), aval=None)]
    assert [str(value.type) for value in made] == ["tensor<1xi64>"] * 2 + ["tensor<1xi32>"] * 2


@calls_in(MLIR, "flatten_ir_types flatten_ir_values flatten_lowering_ir_args")
@calls_in(MLIR, "unflatten_ir_values_like_types")
def test_flattening(in_module):
    a, b, c = (hlo_helpers.hlo_s32(n) for n in range(3))
    assert mlir.flatten_ir_values([a, (b, c)]) == [a, b, c]
    assert mlir.flatten_lowering_ir_args([[a], b]) == [a, b]
    types = [a.type, (b.type, c.type)]
    assert mlir.flatten_ir_types(types) == [a.type] * 3
    assert mlir.unflatten_ir_values_like_types([a, b, c], types) == [a, (b, c)]


@calls_in(MLIR, "dense_int_array dense_int_array_v6 dense_bool_array dense_bool_elements")
@calls_in(HELPERS, "dense_int_array dense_int_array_v6")
@pytest.mark.parametrize("helpers", [mlir, hlo_helpers], ids=["mlir", "hlo_helpers"])
def test_attributes_are_of_the_kind_that_stablehlo_takes(helpers):
    def rule(ctx, x):
        flipped = stablehlo.ReverseOp(x, helpers.dense_int_array([1])).result
        axes = helpers.dense_int_array_v6([0, 1])
        assert "[true, false]" in str(mlir.dense_bool_elements([True, False]))
        assert "true, false" in str(mlir.dense_bool_array([True, False]))
        return stablehlo.BroadcastInDimOp(x.type, flipped, axes).results

    assert lowered_by(rule)(X).tolist() == [[2, 1, 0], [5, 4, 3]]


@calls_in(HELPERS, "ensure_hlo_s32 hlo_add hlo_const hlo_min hlo_s32 ir_constant ir_constant_i32")
@calls_in(HELPERS, "shape_tensor")
def test_arithmetic_on_sizes():
    h = hlo_helpers

    def rule(ctx, n):
        sizes = [h.hlo_add(1, 2), h.hlo_min(1, 2), h.hlo_add(n, 1), h.hlo_min(4, n)]
        sizes += [h.ensure_hlo_s32(5), h.ensure_hlo_s32(n), h.hlo_s32(6), h.ir_constant_i32(8)]
        sizes += [h.hlo_const(np.array(9, np.int32)), h.ir_constant(np.array(10, np.int32))]
        return [h.shape_tensor(sizes)]

    found = lowered_by(rule, jax.core.ShapedArray((10,), np.int32))(np.int32(7))
    assert found.tolist() == [3, 1, 8, 4, 5, 7, 6, 8, 9, 10]


@calls_in(HELPERS, "dtype_to_ir_type shape_dtype_to_ir_type hlo_u8 ir_constant_u8")
@calls_in(HELPERS, "mk_result_types_and_shapes DimensionSize ShapeTypePair")
def test_types_of_results(in_module):
    h = hlo_helpers
    f64 = h.dtype_to_ir_type(np.float64)
    assert str(h.shape_dtype_to_ir_type((2,), np.uint8)) == "tensor<2xui8>"
    assert {str(h.hlo_u8(1).type), str(h.ir_constant_u8(1).type)} == {"tensor<ui8>"}
    assert str(h.hlo_const(np.array(2**40)).type) == "tensor<i64>"
    [fixed], no_shapes = h.mk_result_types_and_shapes([((2, 3), f64)])
    [loose], [shape] = h.mk_result_types_and_shapes([((2, h.hlo_s32(3)), f64)])
    assert (str(fixed), no_shapes) == ("tensor<2x3xf64>", None)
    assert (str(loose), str(shape.type)) == ("tensor<2x?xf64>", "tensor<2xi32>")
    assert (h.DimensionSize.__args__, h.ShapeTypePair.__args__[1]) == ((int, ir.Value), ir.Type)


@calls(f"{MLIR}.emit_python_callback")
def test_a_callback_stays_alive_without_the_rules_help():
    def rule(ctx, x):
        given = (ctx, lambda x: (np.asarray(x) + 1,), None, [x], ctx.avals_in, ctx.avals_out)
        [y], _, _ = mlir.emit_python_callback(*given, False, operand_layouts=None)
        given = (*given[:3], [y], *given[4:])
        return mlir.emit_python_callback(*given, has_side_effect=False, returns_token=False)[0]

    compiled = lowered_by(rule, cacheable=False).lower(X).compile()
    gc.collect()
    assert compiled(X).tolist() == [[2, 3, 4], [5, 6, 7]]


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p))
def copy_in_memory_order(out, ins):
    ctypes.memmove(out, ins[0], X.nbytes)


@pytest.fixture(scope="module")
def target():
    capsule = jax.ffi.pycapsule(copy_in_memory_order)
    jax.lib.xla_client.register_custom_call_target("copy_in_memory_order", capsule, "cpu")
    return "copy_in_memory_order"


# The operand is in column-major order, so a form that lost the layouts would give X back.
LAYOUTS = {"operand_layouts": [(0, 1)], "result_layouts": [(1, 0)]}
FORMS = {
    "mlir keywords": lambda name, x: (
        mlir.custom_call(name, result_types=[x.type], operands=[x], **LAYOUTS).results
    ),
    "mlir positional": lambda name, x: mlir.custom_call(name, [x.type], [x], **LAYOUTS).results,
    "helpers keywords": lambda name, x: (
        hlo_helpers.custom_call(name, result_types=[x.type], operands=[x], **LAYOUTS).results
    ),
    "helpers positional": lambda name, x: hlo_helpers.custom_call(
        name.encode(), [x.type], [x], *LAYOUTS.values()
    ),
    "helpers out_types": lambda name, x: hlo_helpers.custom_call(
        name, out_types=[x.type], operands=[x], **LAYOUTS
    ),
}


@calls(f"{MLIR}.custom_call", f"{HELPERS}.custom_call")
@pytest.mark.parametrize("form", FORMS)
def test_a_custom_call_runs_in_every_form(form, target, capfd):
    assert lowered_by(lambda ctx, x: FORMS[form](target, x))(X).tolist() == [[0, 3, 1], [4, 2, 5]]
    assert capfd.readouterr().err == ""


def test_a_custom_call_keeps_every_option(in_module):
    x = hlo_helpers.hlo_const(X)
    options = {"operand_output_aliases": {0: 1}, "backend_config": {"mode": ir.StringAttr.get("a")}}
    text = str(
        mlir.custom_call(
            "f", result_types=[x.type] * 2, operands=[x], has_side_effect=True, **options
        )
    )
    assert "output_tuple_indices = [1], operand_index = 0" in text
    assert 'mhlo.backend_config = {mode = "a"}' in text
    assert "has_side_effect = true" in text
    with pytest.raises(TypeError, match=r"Write custom_call\(name, result_types="):
        hlo_helpers.custom_call("f", [x.type])


@calls_in("jax.extend.mlir", "ir passmanager")
@calls_in("jax.extend.mlir.dialects", DIALECTS)
def test_the_bindings_are_jaxlibs():
    found = []
    for name in ["ir", "passmanager", *(f"dialects.{each}" for each in DIALECTS.split())]:
        theirs = own(f"jaxlib.mlir.{name}")
        if theirs is not ABSENT:
            ours = importlib.import_module(f"compat.jax.extend.mlir.{name}")
            [member, *_] = (n for n in dir(theirs) if n.endswith(("Op", "Context", "PassManager")))
            assert getattr(ours, member) is getattr(theirs, member)
            found.append(name)
    assert {"ir", "dialects.stablehlo", "dialects.func", "dialects.chlo"} <= set(found)
