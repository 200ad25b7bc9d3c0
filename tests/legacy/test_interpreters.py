"""The stack of traces, old traces and interpreters of jaxprs. This file plays the old library."""

import functools
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from compat import legacy
from compat._names.version_text import numbers

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

RELEASE = numbers(jax.__version__)


@pytest.fixture
def like_the_oldest():
    return legacy.install(like="0.4.13")


def seen_within(transform, read):
    """Return what is read outside a transformation, and then within it."""
    seen = [read()]
    transform(lambda x: seen.append(read()) or x)(jnp.ones(1))
    return seen[:2]


def grad(f):
    return jax.grad(lambda x: f(x).sum())


def scan(f):
    return lambda x: lax.scan(lambda carry, _: (f(carry), None), x, None, 1)


@pytest.mark.parametrize(
    ("transform", "stages"),
    [(jax.jit, True), (scan, True), (jax.checkpoint, True), (jax.vmap, False), (grad, False)],
)
def test_the_stack_shows_each_transformation(like_the_oldest, transform, stages):
    stack = jax.core.thread_local_state.trace_state.trace_stack
    outer, inner = seen_within(transform, lambda: (stack.stack[-1].level, jax.core.cur_sublevel()))
    assert (outer[0], inner > outer) == (0, True)
    # Only a transformation that stages takes operations on constants.
    outer, inner = seen_within(transform, lambda: jax.core.find_top_trace(()).level)
    assert (outer, inner > 0) == (0, stages)
    outer, inner = seen_within(transform, lambda: stack.dynamic)
    assert (outer is stack.dynamic, inner is not outer) == (True, stages)


def test_a_trace_that_a_rule_starts_has_a_level_of_its_own(like_the_oldest):
    if RELEASE < (0, 4, 36):
        pytest.skip("no traces without levels")

    def nested(x):
        levels.append(jax.core.find_top_trace(()).level)
        inner = jax.custom_jvp(lambda x: levels.append(jax.core.find_top_trace(()).level) or x)
        inner.defjvp(lambda xs, ts: (xs[0], ts[0]))
        return inner(x)

    levels = []
    jax.jit(nested)(1.0)
    assert levels[0] < levels[1]


def test_the_view_cannot_be_written_to(installed):
    if RELEASE < (0, 4, 36):
        pytest.skip("no view, since JAX has its own stack")
    with pytest.raises(AttributeError):
        jax.core.thread_local_state.trace_state.trace_stack.dynamic = None


def test_an_old_trace_gets_the_operations_on_its_tracers(installed):
    class Swapping(jax.core.Trace):
        def pure(self, value):
            return Swapped(self, value)

        lift = pure

        def sublift(self, tracer):
            return Swapped(self, tracer.value)

        def process_primitive(self, primitive, tracers, params):
            primitive = lax.cos_p if primitive is lax.sin_p else primitive
            return Swapped(self, primitive.bind(*(each.value for each in tracers), **params))

    class Swapped(jax.core.Tracer):
        def __init__(self, trace, value):
            super().__init__(trace)
            self.value = value

        @property
        def aval(self):
            return jax.core.raise_to_shaped(jax.core.get_aval(self.value))

        def full_lower(self):
            return self

    def swapped(x):
        with jax.core.new_main(Swapping) as main:
            tracer = Swapped(Swapping(main, jax.core.cur_sublevel()), x)
            return lax.add(lax.mul(lax.sin(tracer), x), lax.sin(np.float32(0))).value

    zero = jnp.float32(0)
    assert (swapped(zero), jax.jit(jax.grad(swapped))(zero)) == (0, 1)
    assert jax.vmap(swapped)(jnp.float32([np.pi])).tolist() == pytest.approx([-np.pi])


def evaluated(closed, *args, rules=()):
    values = dict(zip([*closed.jaxpr.constvars, *closed.jaxpr.invars], [*closed.consts, *args]))
    for equation in closed.eqns:
        inputs = [each.val if hasattr(each, "val") else values[each] for each in equation.invars]
        assert not equation.primitive.map_primitive
        if equation.primitive.name in rules:
            results = rules[equation.primitive.name](*inputs, **equation.params)
        else:
            functions, params = equation.primitive.get_bind_params(equation.params)
            results = equation.primitive.bind(*functions, *inputs, **params)
        results = results if equation.primitive.multiple_results else [results]
        values.update(zip(equation.outvars, results))
    return values[closed.jaxpr.outvars[0]]


def test_an_interpreter_binds_what_get_bind_params_gives(installed):
    def function(x):
        total, _ = lax.scan(lambda total, cell: (total + cell, None), 0.0, jax.nn.relu(x))
        return lax.cond(total > 0, jnp.sqrt, jnp.negative, total) * x.max()

    x = jnp.array([-1.0, 4.0])
    closed = jax.make_jaxpr(function)(x)
    assert evaluated(closed, x) == 8
    assert jax.grad(lambda x: evaluated(closed, x))(x).tolist() == [0, 3]


def test_todays_use_of_get_bind_params_is_as_it_was(installed):
    if RELEASE < (0, 9, 2):
        pytest.skip("no dict from get_bind_params")
    params = lax.sin_p.get_bind_params({"accuracy": None})
    assert (list(params), {**params}, isinstance(params, dict)) == (["accuracy"], params, True)


def test_rules_get_the_parameters_that_they_knew(like_the_oldest):
    rules = {"sin": lambda x: x + 1, "mul": lambda x, y: x - y, "pjit": lambda x, **_: [10 * x]}
    closed = jax.make_jaxpr(lambda x: jax.jit(abs)(lax.mul(lax.sin(x), x)))(2.0)
    assert evaluated(closed, 2.0, rules=rules) == 10
    assert closed.eqns[-1].primitive.name == "pjit"
    assert jax.jit(jax.core.jaxpr_as_fun(closed))(2.0)[0] == pytest.approx(1.818595)


def test_the_new_name_of_jit_is_logged_where_the_old_is_asked_for(installed, caplog):
    [equation] = jax.make_jaxpr(jax.jit(abs))(1.0).eqns
    is_renamed = RELEASE >= (0, 7)
    assert (equation.primitive.name != "pjit") == is_renamed
    assert ["--like" in message for message in caplog.messages] == [True] * is_renamed


def test_scan_is_read_and_bound_by_its_counts(installed):
    def function(scale, xs):
        return lax.scan(lambda total, x: (total + scale * x, total), 0.0, xs)

    xs = jnp.arange(3.0)
    params = jax.make_jaxpr(function)(2.0, xs).eqns[-1].params
    assert (params["num_consts"], params["num_carry"], params["linear"]) == (1, 1, (False,) * 3)
    old = {name: params[name] for name in ("jaxpr", "num_consts", "num_carry", "linear", "unroll")}
    if RELEASE < (0, 4, 31):  # Parameters are filled in from then on.
        old |= {name: params[name] for name in params if name == "_split_transpose"}
    results = lax.scan_p.bind(10.0, jnp.float32(0), xs, length=3, reverse=False, **old)
    assert [each.tolist() for each in results] == [30, [0, 0, 10]]


def test_a_closed_jaxpr_opens(like_the_oldest):
    closed = jax.make_jaxpr(abs)(1.0)
    assert [isinstance(each, jax.core.ClosedJaxpr) for each in (closed, closed.jaxpr)] == [1, 0]
    assert closed.jaxpr is closed.jaxpr
    assert jax.core.eval_jaxpr(closed.jaxpr, [], -2.0) == [2]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_linearized_jaxpr_is_transposed_by_hand():
    with legacy.install(like="0.4.13"):
        from jax import linear_util
        from jax.interpreters import ad

        assert not ad.config.jax_enable_x64
        function = linear_util.wrap_init(lambda x: [lax.sin(x)])
        [value], _, jaxpr, consts = ad.linearize(function, jnp.zeros(2), has_aux=False)
        assert (value.tolist(), len(jaxpr.constvars), len(jaxpr.invars)) == ([0, 0], 1, 1)
        [equation] = jaxpr.eqns
        linear = ad.UndefinedPrimal(jaxpr.invars[0].aval)
        inputs = [linear if each is jaxpr.invars[0] else consts[0] for each in equation.invars]
        rule = ad.get_primitive_transpose(equation.primitive)
        found = rule(jnp.full(2, 3.0), *inputs, **equation.params)
        assert [each.tolist() for each in found if each is not None] == [[3, 3]]


def test_grads_tracers_pass_for_those_of_jvp(like_the_oldest):
    def square(x):
        seen.append((isinstance(x, jax.interpreters.ad.JVPTracer), isinstance(x, jax.ad.JVPTracer)))
        return x * x

    seen = []
    for transform in (jax.grad, jax.jit, lambda f: lambda x: jax.jvp(f, (x,), (x,))):
        transform(square)(3.0)
    assert seen == [(True, True), (False, False), (True, True)]


def test_a_table_of_rules_by_name_finds_jit_or_is_logged(installed, caplog):
    [equation] = jax.make_jaxpr(jax.jit(lambda x: x + x))(1.0).eqns
    assert (equation.primitive.name in {"pjit": 1}) != ('no longer "pjit"' in caplog.text)


def test_a_test_for_a_concrete_type_is_true_or_is_logged(installed, caplog):
    is_concrete = isinstance(jax.core.get_aval(jnp.ones(1)), jax.core.ConcreteArray)
    assert is_concrete != ("no type is a ConcreteArray" in caplog.text)


def test_an_equation_is_bound_again_through_a_wrapper_and_from_jaxs_own_frames(installed):
    own = lax.cos_p.bind
    with mock.patch.object(lax.cos_p, "bind", lambda *args, **params: own(*args, **params)):
        assert lax.cos(0.0) == 1
    [equation] = jax.make_jaxpr(lax.sin)(1.0).eqns
    _, params = equation.primitive.get_bind_params(equation.params)
    assert jax.jit(jax.grad(functools.partial(equation.primitive.bind, **params)))(0.0) == 1


def test_a_lost_primitive_is_still_a_key_for_rules(installed):
    assert {lax.random_gamma_grad_p: "rule"}[lax.random_gamma_grad_p] == "rule"
    assert lax.random_gamma_grad_p.name == "random_gamma_grad"
