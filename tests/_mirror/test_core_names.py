"""Abstract values, jaxprs and traces through the mirror."""

from functools import partial

import jax as plain_jax
import jax.numpy as jnp
import numpy as np
import pytest

from compat import jax
from compat.jax import core, lax
from compat.jax.extend import core as new_core
from compat.jax.extend import linear_util as lu
from compat.jax.interpreters import ad, batching, mlir, xla
from compat.jax.interpreters import partial_eval as pe
from tests._mirror.calls import calls, calls_in

X = np.array([1.0, 2.0], np.float32)
AVAL = plain_jax.core.ShapedArray((2,), np.float32)


@pytest.mark.hazard(20)
def test_primitive_gives_no_warning_under_either_spelling():
    from compat.jax.core import Primitive as Old
    from compat.jax.extend.core import Primitive as New

    assert Old is New is type(plain_jax.lax.add_p)


@pytest.mark.hazard(21)
@calls("jax.interpreters.batching.not_mapped")
def test_not_mapped_is_the_axis_of_an_unmapped_argument():
    primitive, seen = core.Primitive("first"), []

    def rule(args, axes):
        seen.extend(axis is batching.not_mapped for axis in axes)
        return args[0], axes[0]

    batching.primitive_batchers[primitive] = rule
    assert jax.vmap(primitive.bind, (0, None))(X, X).tolist() == [1, 2]
    assert seen == [False, True]


@pytest.mark.hazard(22)
def test_either_spelling_finds_a_nested_jit():
    from compat.jax.experimental.pjit import pjit_p
    from compat.jax.extend.core.primitives import jit_p

    eqns = jax.make_jaxpr(lambda x: lax.neg(jax.jit(lax.sin)(x)))(X).eqns
    assert [eqn.primitive is jit_p for eqn in eqns] == [True, False]
    assert pjit_p is jit_p


@calls("jax.typeof", "jax.core.get_type", "jax.interpreters.xla.abstractify")
def test_a_type_never_holds_the_value():
    for typeof in (jax.typeof, core.get_type, xla.abstractify):
        assert typeof(X) == typeof(jnp.zeros(2)) == typeof(np.ones(2)) == AVAL
        assert type(typeof(X)) is type(AVAL)
        assert typeof(1.0).weak_type
    seen = []
    jax.grad(lambda x: seen.append(jax.typeof(x)) or x.sum())(X)
    assert seen == [AVAL]
    with pytest.raises(TypeError, match="not a valid JAX type"):
        jax.typeof("text")


@calls_in("jax.core", "get_aval concrete_aval raise_to_shaped")
@calls("jax.interpreters.xla.pytype_aval_mappings")
def test_raise_to_shaped():
    for get in (core.get_aval, core.concrete_aval, xla.pytype_aval_mappings[np.ndarray]):
        assert core.raise_to_shaped(get(X)) == AVAL
    assert core.raise_to_shaped(AVAL, weak_type=True).weak_type
    assert core.raise_to_shaped(core.abstract_token, weak_type=True) is core.abstract_token


@calls("jax.core.is_concrete")
def test_values_are_concrete_under_grad_and_not_under_jit_or_vmap():
    seen = []

    def look(x):
        seen.append(core.is_concrete(x))
        return x.sum()

    for function in (look, jax.grad(look), jax.jit(look), jax.vmap(look)):
        function(X)
    assert seen == [True, True, False, False]


@calls_in("jax.core", "is_opaque_dtype has_opaque_dtype check_valid_jaxtype")
def test_questions_about_dtypes():
    key = jax.extend.random.seed_with_impl(jax.extend.random.threefry_prng_impl, 0)
    assert (core.has_opaque_dtype(key), core.is_opaque_dtype(key.dtype)) == (True, True)
    assert (core.has_opaque_dtype(X), core.is_opaque_dtype(X.dtype)) == (False, False)
    core.check_valid_jaxtype(X)
    with pytest.raises(TypeError, match="not a valid JAX type"):
        core.check_valid_jaxtype("text")


@calls("jax.extend.core.unmapped_aval")
def test_unmapped_aval_in_both_forms():
    made = [
        core.unmapped_aval(5, core.no_axis_name, 1, AVAL),
        core.unmapped_aval(5, "i", axis=1, aval=AVAL),
        core.unmapped_aval(5, axis_name="i", axis=1, aval=AVAL),
        new_core.unmapped_aval(5, 1, AVAL),
        new_core.unmapped_aval(5, 1, AVAL, None),
        new_core.unmapped_aval(5, 1, aval=AVAL),
    ]
    assert [aval.shape for aval in made] == [(2, 5)] * 6
    assert new_core.mapped_aval(5, 1, made[0]) == AVAL


@calls_in("jax.extend.core", "Var gensym")
def test_variables_in_every_form():
    made = [core.Var(AVAL), core.Var("", AVAL), core.Var(3, "_x", AVAL), core.Var(aval=AVAL)]
    made += [core.Var(count=1, suffix="", aval=AVAL), core.Var(AVAL, initial_qdd=None)]
    makers = [core.gensym(), core.gensym("_x"), core.gensym([], "_x"), core.gensym(suffix="_x")]
    made += [make(AVAL) for make in makers]
    assert [(type(var), var.aval) for var in made] == [(core.Var, AVAL)] * 10
    assert len(set(made)) == 10
    with pytest.raises(TypeError, match=r"Var\(aval\)"):
        core.Var(shape=(2,))


@calls_in("jax.extend.core", "JaxprEqn new_jaxpr_eqn Jaxpr ClosedJaxpr DebugInfo")
@calls("jax.core.JaxprDebugInfo")
def test_a_jaxpr_built_by_hand_runs_and_differentiates():
    a, b, c, d = (core.Var(AVAL) for _ in range(4))
    first = core.new_jaxpr_eqn([a, a], [b], lax.add_p, {}, core.no_effects, ctx=None)
    rest = {"primitive": lax.neg_p, "params": {}, "source_info": first.source_info}
    eqns = [
        first,
        core.JaxprEqn([b], [c], lax.neg_p, {}, core.no_effects, first.source_info),
        core.JaxprEqn(invars=[c], outvars=[d], effs=core.no_effects, ctx=None, **rest),
    ]
    unnamed = core.DebugInfo("test", "f", None, None)
    named = core.JaxprDebugInfo("test", "f", ("a",), ("result",))
    jaxprs = [
        core.Jaxpr([], [a], [d], eqns),
        core.Jaxpr([], [a], [d], eqns, core.no_effects, named),
    ]
    jaxprs += [core.Jaxpr([], [a], [d], eqns, debug_info=unnamed, is_high=False)]
    for jaxpr in jaxprs:
        core.check_jaxpr(jaxpr)
        function = core.jaxpr_as_fun(core.ClosedJaxpr(jaxpr=jaxpr, consts=[]))
        assert jax.grad(lambda x, f=function: f(x)[0].sum())(X).tolist() == [2, 2]
    with pytest.raises(TypeError, match="JaxprEqn takes invars, outvars"):
        core.JaxprEqn([b], [c])


@calls("jax.core.traverse_jaxpr_params")
def test_traverse_jaxpr_params():
    [eqn] = jax.make_jaxpr(jax.jit(lambda x: lax.sin(lax.cos(x))))(X).eqns
    assert core.traverse_jaxpr_params(lambda jaxpr: len(jaxpr.eqns), eqn.params) == {"jaxpr": 2}


@calls_in("jax.interpreters.partial_eval", "trace_to_jaxpr_dynamic abstract_eval_fun debug_info")
@calls("jax.extend.linear_util.wrap_init", "jax.api_util.debug_info")
def test_tracing_takes_any_debug_info_and_keeps_constants_apart():
    weights = jnp.array([10.0, 100.0])

    def scale(x):
        return [x * weights]

    tree = jax.tree_util.tree_structure((X,))
    old = pe.debug_info(scale, tree, None, False, "test")
    new = jax.api_util.debug_info("test", scale, (X,), {})
    for info in (None, new, core.DebugInfo("test", "scale", None, None)):
        for extra in ((), (old,)):
            wrapped = lu.wrap_init(scale, debug_info=info)
            jaxpr, avals, consts = pe.trace_to_jaxpr_dynamic(wrapped, [AVAL], *extra, lower=False)
            assert (len(jaxpr.constvars), len(jaxpr.invars), list(avals)) == (1, 1, [AVAL])
            assert core.eval_jaxpr(jaxpr, consts, X)[0].tolist() == [10, 200]
            assert len(pe.convert_constvars_jaxpr(jaxpr).invars) == 2
        assert list(pe.abstract_eval_fun(scale, AVAL, debug_info=info)) == [AVAL]


@calls("jax.extend.core.get_opaque_trace_state", "jax.core.trace_ctx")
@calls("jax.core.unsafe_get_current_trace_DO_NOT_USE")
@pytest.mark.parametrize("transform", [jax.make_jaxpr, jax.grad, jax.vmap])
def test_the_trace_state_tells_traces_apart(transform):
    def states():
        return new_core.get_opaque_trace_state(), core.trace_ctx.trace

    seen = [states()]

    def look(x):
        seen.append(states())
        assert seen[-1][0] == new_core.get_opaque_trace_state()
        assert core.trace_ctx.trace is seen[-1][1] is core.unsafe_get_current_trace_DO_NOT_USE()
        assert not core.trace_ctx.is_top_level()
        return x.sum()

    transform(lambda x: look(x))(X)
    transform(lambda x: look(x))(X)
    assert [a[0] == b[0] for a in seen for b in seen] == [
        i == j for i in range(3) for j in range(3)
    ]
    assert seen[0][0] == core.get_opaque_trace_state()
    assert core.get_opaque_trace_state("nnx") == core.get_opaque_trace_state(convention="nnx")
    assert core.trace_ctx.is_top_level()


@calls_in("jax.extend.core", "nonempty_axis_env_DO_NOT_USE unsafe_get_axis_names_DO_NOT_USE")
@calls_in(
    "jax.extend.core", "unsafe_am_i_under_a_jit_DO_NOT_USE unsafe_am_i_under_a_vmap_DO_NOT_USE"
)
def test_questions_about_enclosing_transformations():
    seen = []

    def look(x):
        under = (core.unsafe_am_i_under_a_jit_DO_NOT_USE, core.unsafe_am_i_under_a_vmap_DO_NOT_USE)
        names = core.unsafe_get_axis_names_DO_NOT_USE()
        seen.append((under[0](), under[1](), core.nonempty_axis_env_DO_NOT_USE(), names))
        return x

    for function in (look, jax.make_jaxpr(look), jax.vmap(look, axis_name="i")):
        function(X)
    assert seen == [(False, False, False, []), (True, False, False, []), (False, True, True, ["i"])]


@calls_in("jax.extend.core", "create_call_primitive register_call_primitive_rules")
def test_a_primitive_that_calls_a_jaxpr():
    weights = jnp.array([10.0, 100.0])
    body = jax.make_jaxpr(lambda x, y: (x * y * weights, (x > 1).astype(np.int32)))(X, X)
    registered = core.Primitive("registered")
    new_core.register_call_primitive_rules(registered, name="registered")
    for primitive in (new_core.create_call_primitive("created"), registered):

        def call(x, y=X, primitive=primitive):
            return primitive.bind(x, y, call_jaxpr=body)

        assert [eqn.primitive for eqn in jax.make_jaxpr(call)(X).eqns] == [primitive]
        assert [out.tolist() for out in call(X)] == [[10, 400], [0, 1]]
        assert jax.jit(call)(X)[0].tolist() == [10, 400]
        assert jax.grad(lambda x: call(x)[0].sum())(X).tolist() == [10, 200]
        assert jax.vmap(call, 1)(np.stack([X, -X], 1))[0].tolist() == [[10, 400], [-10, -400]]
        assert jax.linear_transpose(partial(linear, primitive), X)(X)[0].tolist() == [3, 6]


def linear(primitive, x):
    return primitive.bind(x, X, call_jaxpr=jax.make_jaxpr(lambda x, y: [3 * x])(X, X))[0]


@calls_in("jax.extend.core", "CallPrimitive call_impl")
@calls("jax.core.call")
def test_a_primitive_that_calls_a_wrapped_function():
    primitive = core.CallPrimitive("mine")
    primitive.def_impl(core.call_impl)
    mlir.register_lowering(primitive, partial(mlir.core_call_lowering, name="mine"))
    takes_subfuns = isinstance(lax.add_p.get_bind_params({}), dict)
    for bind in (primitive.bind, core.call):

        def call(x, y, bind=bind):
            fun = lu.wrap_init(lambda x: [x * y])
            return (bind(x, subfuns=(fun,)) if takes_subfuns else bind(fun, x))[0]

        assert call(X, X).tolist() == jax.jit(call)(X, X).tolist() == [1, 4]
        assert jax.jvp(call, (X, X), (X, 2 * X))[1].tolist() == [3, 12]


@calls("jax.extend.core.primitives.xla_pmap_p")
def test_a_table_of_rules_may_name_the_pmap_primitive():
    from compat.jax.extend.core.primitives import jit_p, xla_pmap_p

    [eqn] = jax.make_jaxpr(jax.pmap(lax.sin))(X).eqns
    assert xla_pmap_p.name == "xla_pmap"
    assert eqn.primitive in {xla_pmap_p, jit_p}


DIMENSIONS = {
    "diff_dim": ((5, 2), 3),
    "diff_shape": (((5, 4), (2, 1)), (3, 3)),
    "dilate_shape": (((3, 0), (2, 2)), (5, 0)),
    "greater_equal_dim": ((2, 3), False),
    "greater_equal_shape": (((3, 3), (3, 2)), True),
    "is_special_dim_size": ((3,), False),
    "max_dim": ((2, 3), 3),
    "min_dim": ((2, 3), 2),
    "non_negative_dim": ((-2,), 0),
    "same_shape_sizes": (((2, 3), (6,)), True),
    "stride_shape": (((10, 1), (3, 3), (2, 2)), (4, 0)),
    "sum_dim": ((1, 2, 3), 6),
    "sum_shapes": (((1, 2), (3, 4)), (4, 6)),
    "symbolic_equal_dim": ((2, 3), False),
    "symbolic_equal_one_of_dim": ((2, [1, 2]), True),
    "symbolic_equal_shape": (((2,), (2, 1)), False),
}


@calls_in("jax.core", " ".join(DIMENSIONS))
def test_arithmetic_on_dimensions():
    found = {name: getattr(core, name)(*args) for name, (args, _) in DIMENSIONS.items()}
    assert found == {name: expected for name, (_, expected) in DIMENSIONS.items()}


@calls_in("jax.core", "NamedShape as_named_shape")
def test_a_shape_with_no_named_axis():
    shape = core.as_named_shape((2, 3))
    assert (shape.positional, shape.rank, shape.total, shape[1]) == ((2, 3), 2, 6, 3)
    assert shape == core.NamedShape(2, 3) == core.as_named_shape(shape) == (2, 3)


@calls_in("jax.interpreters.ad", "instantiate_zeros_aval zeros_like_jaxval")
def test_zeros_as_arrays():
    assert ad.zeros_like_jaxval(X).tolist() == [0, 0]
    assert ad.instantiate_zeros_aval(AVAL, ad.Zero(AVAL)).tolist() == [0, 0]
    assert ad.instantiate_zeros_aval(AVAL, X) is X


@calls("jax.interpreters.ad.jvp")
def test_jvp_of_a_wrapped_function():
    fun = lu.wrap_init(lambda x, y: [x * y, y + 1])
    outs, tangents = ad.jvp(fun).call_wrapped([X, X], [3 * X, ad.Zero(AVAL)])
    assert [np.asarray(x).tolist() for x in (*outs, *tangents)] == [[1, 4], [2, 3], [3, 12], [0, 0]]


@calls_in("jax.interpreters.ad", "backward_pass backward_pass_internal")
def test_the_backward_pass_in_both_forms():
    jaxpr = jax.make_jaxpr(lambda x, y: x * y)(X, X).jaxpr
    primals = [ad.UndefinedPrimal(AVAL), X]
    found = [
        ad.backward_pass(jaxpr, (), False, [], primals, [X]),
        ad.backward_pass(jaxpr, False, [], primals, [X]),
        ad.backward_pass(jaxpr, (), False, consts=[], primals_in=primals, cotangents_in=[X]),
        ad.backward_pass_internal(jaxpr, False, [], primals, cts_in=[X]),
    ]
    assert [cotangents[0].tolist() for cotangents in found] == [[1, 4]] * 4


@calls_in("jax.interpreters.batching", "broadcast bdim_at_front defreducer")
def test_helpers_of_batching_rules():
    assert batching.broadcast(X, 2, 1).tolist() == [[1, 1], [2, 2]]
    assert batching.broadcast(X, 1, 0, mesh_axis=None).tolist() == [[1, 2]]
    assert batching.bdim_at_front(X, None, 1, mesh_axis=None).tolist() == [[1, 2]]
    for identity in ((), (None,)):
        total = core.Primitive("total")
        total.def_impl(lambda x, axes: jnp.sum(x, axes))
        batching.defreducer(total, *identity)
        batched = jax.vmap(lambda x, total=total: total.bind(x, axes=(0,)))
        assert batched(np.stack([X, 10 * X])).tolist() == [3, 30]


@calls_in("jax.interpreters.batching", "broadcast_batcher vectorized_batcher")
def test_elementwise_rules_with_and_without_axis_data():
    for rule in (batching.broadcast_batcher, batching.vectorized_batcher):
        for leading in ((), (None,)):
            plus = core.Primitive("plus")
            plus.def_impl(lambda x, y, scale: scale * (x + y))
            batching.primitive_batchers[plus] = partial(rule, plus, *leading)
            assert jax.vmap(partial(plus.bind, scale=10))(X, X).tolist() == [20, 40]
