"""Builder-style rules."""

import ctypes

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat._dispatch import convention
from compat.jax.interpreters import mlir, xla
from compat.jax.lib import xla_client
from tests._builder.handlers import cells, entry, primitive_giving, registered, shape
from tests._mirror.calls import calls
from tests.helpers import f32, like_first, lower_for

ops = xla_client.ops
X = np.arange(6, dtype=np.float32).reshape(2, 3)
our_builder = pytest.mark.skipif(
    not convention.USE_FFI, reason="no need for our builder: jaxlib has XLA's"
)


def client(*names):
    return [f"{home}.xla_client.{name}" for home in ("jax.lib", "jaxlib") for name in names]


def call(c, target, operands, result, **options):
    layouts = [c.get_shape(operand) for operand in operands]
    return ops.CustomCallWithLayout(c, target, operands, result, layouts, **options)


def copy_six(out, ins):
    cells(out, 6)[:] = entry(ins, 0, 6)


COPY = registered(copy_six)


def op_with(rule, out_shapes=like_first):
    op = compat.CustomOp("old_rule", out_shapes=out_shapes)
    op.def_xla_translation("cpu", rule)
    return op


@calls(
    "jax.interpreters.xla.backend_specific_translations",
    *client("ops", "XlaBuilder", "XlaOp", "register_custom_call_target"),
)
def test_a_rule_in_the_table_gets_a_builder_its_operands_and_keywords():
    def scale(out, ins):
        cells(out, 6)[:] = entry(ins, 0, 6) * entry(ins, 1, 1)

    def rule(c, x, *, by):
        assert isinstance(c, xla_client.XlaBuilder)
        assert isinstance(x, xla_client.XlaOp)
        assert str(c.get_shape(x)) == "f32[2,3]{1,0}"
        return call(c, registered(scale), [x, ops.Constant(c, np.float32(by))], c.get_shape(x))

    primitive, run = primitive_giving((2, 3))
    xla.backend_specific_translations["cpu"][primitive] = rule
    assert run(X, by=2).tolist() == [[0, 2, 4], [6, 8, 10]]


@calls("jax.interpreters.xla.translations", "jax.interpreters.xla.register_translation")
def test_a_platforms_rule_comes_before_the_common_one_and_after_an_mlir_rule():
    primitive, run = primitive_giving(())
    xla.translations[primitive] = lambda c: ops.Constant(c, np.float32(1))
    assert run() == 1

    def new_style(context, avals_in, avals_out, *, value):
        assert (context.platform, list(avals_in), avals_out[0].shape) == ("cpu", [], ())
        return [ops.Constant(context.builder, np.float32(value))]

    xla.register_translation(primitive, new_style, platform="cpu")
    assert run(value=2) == 2
    mlir.register_lowering(primitive, mlir.lower_fun(lambda: jnp.float32(3), False), "cpu")
    xla.backend_specific_translations["cpu"][primitive] = lambda c: ops.Constant(c, np.float32(4))
    assert run() == 3


@calls(*client("dtype_to_etype"))
def test_dtypes_have_their_element_types():
    kinds = xla_client.PrimitiveType
    got = list(map(xla_client.dtype_to_etype, [bool, "uint8", np.float64, jnp.bfloat16]))
    assert got == [kinds.PRED, kinds.U8, kinds.F64, kinds.BF16]


@calls(*client("register_cpu_custom_call_target"))
def test_the_oldest_way_to_register_works():
    target = registered(copy_six, xla_client.register_cpu_custom_call_target)
    op = op_with(lambda c, x: ops.CustomCall(c, target, [x], shape(2, 3)))
    assert op(X).tolist() == X.tolist()


@pytest.mark.parametrize("count", [1, 2])
def test_a_tuple_of_results_arrives_as_a_table_even_if_it_has_one(count):
    def fill(out, ins):
        for i in range(count):
            entry(out, i, 2)[:] = i + 5

    result = xla_client.Shape.tuple_shape([shape(2)] * count)
    primitive, run = primitive_giving(*[(2,)] * count, multiple_results=True)
    rule = lambda c, **_: call(c, registered(fill), [], result)  # noqa: E731
    xla.backend_specific_translations["cpu"][primitive] = rule
    for results in (run(), op_with(rule, [f32(2)] * count)()):
        assert [r.tolist() for r in results] == [[5, 5], [6, 6]][:count]


def test_tuples_can_be_built_and_taken_apart():
    def swap(c, x, y):
        pair = ops.Tuple(c, [x, ops.Tuple(c, [y])])
        assert len(c.get_shape(pair).tuple_shapes()) == 2
        inner = ops.GetTupleElement(ops.GetTupleElement(pair, 1), 0)
        return ops.Tuple(c, [inner, ops.GetTupleElement(pair, 0)])

    first, second = op_with(swap, lambda x, y: (y, x))(X, np.int32(7))
    assert (first.tolist(), second.tolist()) == (7, X.tolist())


@pytest.mark.hazard(1)
@pytest.mark.parametrize(
    ("operand", "result", "expected"),
    [
        ((1, 0), (1, 0), [[0, 1, 2], [3, 4, 5]]),
        ((0, 1), (1, 0), [[0, 3, 1], [4, 2, 5]]),
        ((1, 0), (0, 1), [[0, 2, 4], [1, 3, 5]]),
    ],
)
def test_layouts_are_honoured(operand, result, expected):
    shapes = shape(2, 3, layout=result), [shape(2, 3, layout=operand)]
    op = op_with(lambda c, x: ops.CustomCallWithLayout(c, COPY, [x], *shapes))
    assert jax.jit(lambda x: op(x.T))(X.T.copy()).tolist() == expected


def test_constants_keep_their_width():
    seen = []

    def read(out, ins):
        kinds = [(1, np.int64), (1, np.float64), (1, np.bool_), (4, np.int16), (3, np.bool_)]
        seen.extend(entry(ins, i, *kind).tolist() for i, kind in enumerate(kinds))
        cells(out, 1)[:] = 0

    def rule(c):
        values = [2**40, 0.1, True, np.int16([[1, 2], [3, 4]]).T, np.array([True, False, True])]
        return call(c, registered(read), [ops.ConstantLiteral(c, v) for v in values], shape())

    op_with(rule, f32())().block_until_ready()
    assert seen == [[2**40], [0.1], [True], [1, 3, 2, 4], [True, False, True]]


@calls(*client("ShapeIndex"))
@pytest.mark.parametrize("is_tuple", [False, True])
def test_an_aliased_result_starts_as_its_operand(is_tuple):
    def bump(out, ins):
        (entry(out, 1, 6) if is_tuple else cells(out, 6))[0] += 10

    def rule(c, x):
        result = xla_client.Shape.tuple_shape([shape(1), shape(2, 3)]) if is_tuple else shape(2, 3)
        index = xla_client.ShapeIndex
        pairs = [(index([1] if is_tuple else []), (0, index([])))]
        whole = ops.CustomCallWithAliasing(
            c, registered(bump), [x], result, [shape(2, 3)], output_operand_aliasing=pairs
        )
        return ops.GetTupleElement(whole, 1) if is_tuple else whole

    x = jnp.asarray(X)
    assert op_with(rule)(x).tolist() == [[10, 1, 2], [3, 4, 5]]
    assert x.tolist() == X.tolist()


@pytest.mark.parametrize("has_side_effect", [False, True])
def test_only_a_call_with_a_side_effect_runs_unused(has_side_effect):
    seen = []

    def note(out, ins):
        seen.append(entry(ins, 0, 6).sum())

    def rule(c, x):
        effect = call(c, registered(note), [x], shape(), has_side_effect=has_side_effect)
        return ops.GetTupleElement(ops.Tuple(c, [effect, call(c, COPY, [x], shape(2, 3))]), 1)

    op_with(rule)(X).block_until_ready()
    assert seen == [15] * has_side_effect


@pytest.mark.parametrize("opaque", [b"", b'\0\xff"\\ {a = 1}\n\0'])
def test_a_handler_of_the_unified_convention_gets_the_opaque_bytes(opaque):
    seen = []

    def read(out, ins, text, length, status):
        seen.append(ctypes.string_at(text, length) if length else b"")
        copy_six(out, ins)

    version = ops.CustomCallApiVersion.API_VERSION_STATUS_RETURNING_UNIFIED
    options = {"opaque": opaque, "api_version": version}
    op = op_with(lambda c, x: call(c, registered(read), [x], shape(2, 3), **options))
    assert op(X).tolist() == X.tolist()
    assert seen == [opaque]


def test_a_rule_runs_under_vmap_and_scan():
    op = op_with(lambda c, x: call(c, COPY, [x], shape(2, 3)))
    stack = np.stack([X, -X])
    assert jax.vmap(op)(stack).tolist() == stack.tolist()
    assert jax.lax.map(op, stack).tolist() == stack.tolist()


def test_a_gpu_rule_keeps_its_target_and_descriptor():
    op = compat.CustomOp("on_gpu", out_shapes=like_first)
    op.def_xla_translation("gpu", lambda c, x: call(c, COPY, [x], shape(2, 3), opaque=b"blocks=4"))
    text = lower_for("cuda", op, X)
    assert f"@{COPY.decode()}(" in text
    assert 'backend_config = "blocks=4"' in text


@pytest.mark.parametrize(
    ("rule", "got"),
    [
        (lambda c, x: call(c, COPY, [x], shape(3, 2)), r"float32\[3,2\]"),
        (lambda c, x: call(c, COPY, [x], shape(2, 3, dtype="i4")), r"int32\[2,3\]"),
        (lambda c, x: ops.Tuple(c, [x, x]), r"float32\[2,3\], float32\[2,3\]"),
        (lambda c, x: [x], "a list"),
    ],
)
def test_a_wrong_result_is_refused(rule, got):
    with pytest.raises(TypeError, match=rf"old_rule: the translation rule returned {got}, where"):
        op_with(rule)(X)


def test_bad_arguments_are_refused_at_once():
    op = compat.CustomOp("op")
    with pytest.raises(ValueError, match="op: the platform is 'host'"):
        op.def_xla_translation("host", print)
    with pytest.raises(TypeError, match="op: a translation rule must be a function"):
        op.def_xla_translation("cpu", None)


@our_builder
@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (lambda c, x: ops.Add(x, x), "xla_client.ops.Add"),
        (lambda c, x: c.set_sharding(None), "XlaBuilder.set_sharding"),
        (lambda c, x: xla_client.XlaBuilder("inner"), r"XlaBuilder\(\)"),
        (lambda c, x: call(c, COPY, [ops.Tuple(c, [x])], shape(2, 3)), "A tuple as a custom .*"),
    ],
)
def test_another_operation_is_named_with_the_way_out(rule, name):
    with pytest.raises(NotImplementedError, match=rf"(?s){name} is not .*op\.def_mlir_lowering\("):
        op_with(rule)(X)


@our_builder
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda c, x: ops.CustomCallWithLayout(c, COPY, [x], shape(2, 3), []), "1 operand.* and 0"),
        (lambda c, x: ops.CustomCallWithLayout(c, COPY, [x], shape(6), [shape(6)]), "declared as"),
        (lambda c, x: ops.CustomCall(c, COPY, [X], shape(2, 3)), "not a ndarray.*ops.Constant"),
        (lambda c, x: ops.GetTupleElement(ops.Tuple(c, [x]), -1), "has no element -1"),
        (lambda c, x: ops.Constant(c, "six"), "a number or an array, not a str"),
    ],
)
def test_our_builder_checks_its_arguments(rule, message):
    with pytest.raises((TypeError, ValueError), match=message):
        op_with(rule)(X)


@our_builder
def test_a_python_float_that_is_declared_as_32_bits_is_not_misread():
    def copy(out, ins):
        cells(out, 1)[:] = entry(ins, 0, 1)

    def rule(c):
        half = ops.ConstantLiteral(c, 0.5)
        return ops.CustomCallWithLayout(c, registered(copy), [half], shape(), [shape()])

    assert op_with(rule, f32())() == 0.5
