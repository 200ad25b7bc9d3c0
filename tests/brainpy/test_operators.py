"""The operator interfaces of `compat.brainpy` and `compat.brainstate`, past the old programs."""

import copy
import inspect
import types

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pytest

import compat
from compat import brainpy, brainstate
from compat._dispatch import convention
from compat.jax.interpreters import ad, batching, mlir, xla
from compat.jax.lib import xla_client
from tests._builder.handlers import primitive_giving
from tests.helpers import f32, kernel_failure, like_first, lower_for, no_new_native_code

X = np.float32([1, 2])


def double_kernel(out, x):
    if x[0] < 0:
        raise ValueError("negative")
    for i in range(x.size):
        out[i] += 2 * x[i]


def double(**options):
    return brainpy.register_op_with_numba("double", double_kernel, like_first, **options)


@numba.njit
def triple_kernel(x, out):
    for i in range(x.size):
        out[i] = 3 * x[i]


@pytest.fixture(params=["brainpy", "brainstate"])
def triple(request):
    if request.param == "brainpy":
        return brainpy.XLACustomOp(triple_kernel, name="triple")
    return brainstate.XLACustomOp("triple", triple_kernel)


def report_kernel(out, ins):
    first, second = ins
    out[0], out[1] = first[()], second[()]
    out[2] = first.itemsize


report = brainpy.CustomOpByNumba(f32(3), report_kernel, multiple_results=False)


def test_the_signatures_are_the_originals():
    def names(function):
        return " ".join(inspect.signature(function).parameters)

    rules = "batching_translation jvp_translation transpose_translation"
    assert names(brainpy.register_op_with_numba) == (
        f"op_name cpu_func out_shapes gpu_func_translation {rules} multiple_results"
    )
    assert names(brainpy.CustomOpByNumba) == f"eval_shape con_compute name {rules} multiple_results"
    assert names(brainpy.XLACustomOp) == f"cpu_kernel gpu_kernel {rules} outs name"
    assert names(brainpy.compile_cpu_signature_with_numba) == (
        "c func abs_eval_fn multiple_results inputs description"
    )
    assert names(brainstate.XLACustomOp) == (
        f"name cpu_kernel_generator gpu_kernel_generator {rules}"
    )
    assert brainstate.__all__ == ["XLACustomOp", "defjvp"]


def test_keywords_arrive_in_the_originals_order_and_a_new_value_needs_no_compile():
    bind = report.op.bind
    assert report(b=0.25, a=0.5).tolist() == [0.5, 0.25, 4]
    with no_new_native_code():
        both = jax.jit(lambda: (bind(a=1.5, b=2.5), bind(b=2.5, a=1.5), bind(a=-0.0, b=0.0)))
        first, second, zeros = both()
    assert (first.tolist(), second.tolist()) == ([1.5, 2.5, 4], [2.5, 1.5, 4])
    assert np.signbit(zeros[:2]).tolist() == [True, False]


def test_keywords_have_jaxs_default_width(x64):
    assert report(a=0.5, b=2**40).tolist() == [0.5, 2**40, 8]


@pytest.mark.hazard(8)
def test_rules_see_each_calls_own_keywords(triple):
    seen = []

    @triple.def_jvp_rule
    def _(primals, tangents, *, outs, x):
        seen.append(x)
        assert [(out.shape, out.dtype, out.size) for out in outs] == [((2,), np.float32, 2)]
        return triple(*primals, outs=outs), triple(*tangents, outs=outs)

    # The kernel has a parameter x too, which the keyword must not reach.
    values = [1, 1.0, True, [1, 2], [1, 3], {"a": "text"}]
    total = jax.jit(lambda x: sum(triple(x, outs=[x], x=value)[0] for value in values))
    assert jax.jvp(total, (X,), (X,))[1].tolist() == [18, 36]
    assert repr(seen) == repr(values)


@pytest.mark.parametrize("value", ["text", None, np.ones(2), [1, "a"], [[1], [2, 3]], 1j])
def test_a_keyword_that_is_no_number_is_refused(value):
    with pytest.raises(TypeError, match="report_kernel: keyword 'a' reaches the kernel"):
        report(a=value, b=1)


def test_an_integer_keyword_is_never_cut_short():
    with pytest.raises(ValueError, match="keyword 'a' does not fit in int32"):
        report(a=2**31, b=1)


def test_boxed_inputs_are_unwrapped(triple):
    variable = compat.Variable(jnp.asarray(X))
    assert double().bind(variable).tolist() == [2, 4]
    variable.value = variable.value + 1
    assert triple(variable, outs=[X])[0].tolist() == [6, 9]
    boxed = jax.jit(lambda x: triple(types.SimpleNamespace(value=x), outs=[x]))
    assert boxed(X)[0].tolist() == [3, 6]


def test_outs_may_change_between_calls(triple):
    shapes = [f32(2), f32(3), types.SimpleNamespace(shape=[4], dtype="f4"), f32(2)]
    results = [triple(X, outs=[shape])[0].tolist() for shape in shapes]
    assert results == [[3, 6], [3, 6, 0], [3, 6, 0, 0], [3, 6]]


def test_an_abstract_eval_replaces_outs():
    op = brainpy.XLACustomOp(triple_kernel, name="triple")
    assert op(X, outs=[X], extra=1)[0].tolist() == [3, 6]
    op.def_abstract_eval(lambda x, outs, extra: [x.update(shape=(x.size + extra,))])
    assert op(X, outs=[X], extra=1)[0].tolist() == [3, 6, 0]


@pytest.mark.parametrize("register", [lambda primitive: None, brainpy.register_general_batching])
def test_vmap_is_one_native_call(register):
    primitive = double()
    register(primitive)
    mapped, rows = jax.jit(jax.vmap(primitive.bind, 1)), np.float32([[1, 2], [3, 4]])
    assert mapped(rows).tolist() == [[2, 6], [4, 8]]
    assert "while" not in mapped.lower(rows).as_text()


def test_general_batching_replaces_an_earlier_rule_and_yields_to_a_later_one():
    primitive = double(batching_translation=lambda args, axes: (args[0], 0))
    assert jax.vmap(primitive.bind)(X[None]).tolist() == [[1, 2]]
    brainpy.register_general_batching(primitive)
    assert jax.vmap(primitive.bind)(X[None]).tolist() == [[2, 4]]
    batching.primitive_batchers[primitive] = lambda args, axes: (-args[0], 0)
    assert jax.vmap(jax.vmap(primitive.bind))(X[None, None]).tolist() == [[[-1, -2]]]


def test_general_batching_serves_any_primitive():
    primitive, _ = primitive_giving((), (2,), multiple_results=True)
    rule = mlir.lower_fun(lambda x, y, by: [x @ y * by, x], multiple_results=True)
    mlir.register_lowering(primitive, rule)
    brainpy.register_general_batching(primitive)
    mapped = jax.jit(jax.vmap(lambda x: primitive.bind(x, X, by=10), in_axes=1))
    dots, columns = mapped(np.float32([[1, 0, 1], [0, 1, 1]]))
    assert (dots.tolist(), columns.tolist()) == ([10, 20, 30], [[1, 0], [0, 1], [1, 1]])


def test_jaxs_own_helpers_give_rules_to_the_primitive():
    primitive = double()
    with pytest.raises(NotImplementedError, match=r"double has no derivative.*jvp_translation="):
        jax.jvp(primitive.bind, (X,), (X,))
    ad.defjvp(primitive, lambda tangent, x: primitive.bind(tangent))
    gradient = jax.grad(lambda x: primitive.bind(x).sum())
    with pytest.raises(NotImplementedError, match="double is applied to a tangent"):
        gradient(X)
    ad.deflinear2(primitive, lambda cotangent, x: [primitive.bind(cotangent)])
    assert gradient(X).tolist() == [2, 2]
    assert jax.vmap(gradient)(np.stack([X, X])).tolist() == [[2, 2], [2, 2]]


def test_an_eager_rule_sees_concrete_primals():
    primitive = double()
    brainpy.defjvp(primitive, lambda tangent, x: tangent * (7 if x[0] > 0 else 0))
    assert jax.jvp(primitive.bind, (X,), (X,))[1].tolist() == [7, 14]


def test_a_tangent_may_differ_in_precision_and_in_axes_of_size_one_but_no_more(triple):
    def gradient(x):
        return jax.grad(lambda x: triple(x, outs=[x])[0].sum())(x)

    triple.defjvp(lambda tangent, x, outs: triple(tangent, outs=outs), None)
    triple.def_transpose_rule(lambda ct, x, outs: [3 * ct[0].sum().astype("f2")])
    assert (gradient(X[:1]).tolist(), gradient(X[:1]).dtype) == ([3], np.float32)
    with pytest.raises(TypeError, match=r"returned float32\[\] where float32\[2\] is needed"):
        gradient(X)


def test_a_later_lowering_replaces_the_kernel_and_the_reverse():
    op = brainstate.XLACustomOp("triple", triple_kernel)
    assert op(X, outs=[X])[0].tolist() == [3, 6]
    op.def_xla_translation("cpu", lambda c, x, outs: xla_client.ops.Tuple(c, [x]))
    assert op(X, outs=[X])[0].tolist() == [1, 2]
    op.def_mlir_lowering("cpu", mlir.lower_fun(lambda x, outs: [-x], multiple_results=True))
    assert op(X, outs=[X])[0].tolist() == [-1, -2]
    op.def_cpu_kernel(lambda outs: triple_kernel)
    assert op(X, outs=[X])[0].tolist() == [3, 6]


def test_gpu_rules_and_kernels_serve_the_gpu_alone():
    def rule(c, x):
        shape = c.get_shape(x)
        return xla_client.ops.CustomCallWithLayout(c, b"on_gpu", [x], shape, [shape])

    primitive = double(gpu_func_translation=rule)
    assert "@on_gpu(" in lower_for("cuda", primitive.bind, X)
    assert primitive.bind(X).tolist() == [2, 4]
    with pytest.raises(NotImplementedError, match="double has no kernel for cuda"):
        lower_for("cuda", double().bind, X)
    op = brainstate.XLACustomOp("op", None, lambda outs, f: lambda x: [f(x)])
    assert "cosine" in lower_for("cuda", lambda x: op(x, outs=[x], f=jnp.cos), X)


@pytest.mark.hazard(9)
def test_a_kernels_exception_is_raised():
    with kernel_failure("double: the kernel raised ValueError: negative"):
        double().bind(-X).block_until_ready()


def compiled_in_a_rule(kernel, shapes, multiple_results):
    def rule(c, *inputs, **description):
        name, operands, layouts, result = brainpy.compile_cpu_signature_with_numba(
            c, kernel, lambda *_, **__: shapes, multiple_results, inputs, description
        )
        return xla_client.ops.CustomCallWithLayout(c, name, operands, result, layouts)

    primitive, run = primitive_giving((2,), multiple_results=multiple_results)
    xla.backend_specific_translations["cpu"][primitive] = rule
    return run


def test_a_kernel_that_is_compiled_in_a_rule_may_give_a_tuple_of_one():
    def kernel(outs, ins):
        outs[0][0] = ins[0][1] * ins[1][()]

    [result] = compiled_in_a_rule(kernel, [f32(2)], True)(X, by=0.25)
    assert result.tolist() == [0.5, 0]


def test_a_kernel_that_is_compiled_in_a_rule_never_fails_in_silence(caplog):
    run = compiled_in_a_rule(double_kernel, f32(2), False)
    message = "double_kernel: the kernel raised ValueError: negative"
    if convention.USE_FFI:
        with kernel_failure(message):
            run(-X).block_until_ready()
    else:
        assert np.isnan(run(-X)).all()
        assert caplog.messages == [message]
    assert run(X).tolist() == [2, 4]


def test_a_kernel_may_return_a_value_only_if_it_writes_its_outputs():
    def writes(out, x):
        out[0] = x[1]
        return out, x

    assert brainpy.register_op_with_numba("op", writes, like_first).bind(X).tolist() == [2, 0]
    with pytest.raises(TypeError, match="op: the kernel returns float32, which would be lost"):
        brainpy.register_op_with_numba("op", lambda out, x: x[0], like_first).bind(X)


def writes_an_input(out, ins):
    ins[1].flat[0] = out[0]


def rebinds_the_output(out, ins):
    out = ins[0]  # noqa: F841


@pytest.mark.hazard(11)
@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (writes_an_input, "writes to input 1"),
        (rebinds_the_output, "assigns to the name 'out'"),
        (lambda x, y, out: None, r"takes \(x, y, out\), where \(outs, ins\) is needed"),
    ],
)
def test_a_kernel_that_would_give_wrong_numbers_is_refused(kernel, message):
    with pytest.raises(TypeError, match=f"op: the kernel {message}"):
        brainpy.register_op_with_numba("op", kernel, like_first).bind(X, X)


def test_a_copy_of_an_op_keeps_its_rules(triple):
    brainstate.defjvp(triple, lambda tangent, x, outs: [5 * tangent])
    twin = copy.deepcopy(triple)
    assert jax.jvp(lambda x: twin(x, outs=[x]), (X,), (X,))[1][0].tolist() == [5, 10]


TAICHI = types.SimpleNamespace(_is_wrapped_kernel=True)


@pytest.mark.parametrize(
    ("use", "kind", "message"),
    [
        (lambda: brainpy.XLACustomOp(TAICHI), NotImplementedError, "cpu_kernel is a Taichi kernel"),
        (lambda: brainpy.XLACustomOp(None, TAICHI), NotImplementedError, "gpu_kernel is a Taichi"),
        (lambda: brainpy.XLACustomOp(None, triple_kernel), ValueError, "gpu_kernel must be None"),
        (lambda: brainpy.XLACustomOp(triple_kernel)(X), ValueError, "output shapes are unknown"),
        (lambda: brainpy.XLACustomOp(triple_kernel)(X, outs=X), TypeError, "outs is a ndarray"),
        (lambda: brainpy.XLACustomOp()(X, outs=[2]), TypeError, "cannot read output shapes"),
        (lambda: brainpy.XLACustomOp()(X, outs=[X]), NotImplementedError, "no kernel for cpu"),
        (lambda: brainpy.CustomOpByNumba(None, double_kernel), ValueError, "eval_shape is None"),
        (lambda: brainpy.CustomOpByNumba(like_first), TypeError, "the kernel is a NoneType"),
        (lambda: double(multiple_results=True).bind(X), ValueError, "needs a list or tuple"),
        (lambda: double(jvp_translation=1), TypeError, "jvp_translation must be a function"),
        (lambda: double().bind("text"), TypeError, r"double: input 0 \(str\) is no JAX array"),
        (lambda: brainpy.defjvp(report, None), TypeError, r"CustomOpByNumba, pass its \.op"),
    ],
)
def test_bad_input_is_refused_with_its_cause(use, kind, message):
    with pytest.raises(kind, match=message):
        use()


def test_brainpys_rules_get_numbers_and_numpy_inputs_as_jax_arrays():
    @numba.njit
    def gather(x, weight, order, out):
        for i in range(out.size):
            out[i] = weight[()] * x[order[i]]

    def jvp(tangent, x, weight, order, **_):
        return [weight.reshape(1) * tangent[order.at[:].get()]]

    def batch(inputs, axes, **_):
        x, weight, order = inputs
        return [weight.reshape(1) * x[:, order.at[:].get()]], [0]

    op = brainpy.XLACustomOp(gather, batching_translation=batch)
    op.defjvp(jvp, None, None)

    def swap(x):
        return op(x, 2.0, np.array([1, 0]), outs=[x])[0]

    for transform in (lambda f: f, jax.jit):
        assert transform(jax.grad(lambda x: swap(x) @ X))(X).tolist() == [4, 2]
        assert transform(jax.vmap(swap))(np.stack([X, -X])).tolist() == [[4, 2], [-4, -2]]
