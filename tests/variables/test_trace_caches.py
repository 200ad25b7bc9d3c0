import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat import Variable
from tests.variables.inner_traces import WRAPPERS

ONE = np.float32(1)
each_wrapper = pytest.mark.parametrize("wrap", WRAPPERS, ids=lambda wrap: wrap.__name__)
# Newer releases deprecate `with mesh:`, which replaces part of JAX's cache key.
pytestmark = pytest.mark.filterwarnings("ignore:.*with mesh.*:DeprecationWarning")


@each_wrapper
def test_a_cached_trace_hides_no_variable(wrap):
    read, written = Variable(np.float32(2)), Variable(ONE)

    def inner(x):
        written.value = ONE
        return x * read.value

    fun = wrap(inner)
    jax.make_jaxpr(fun)(ONE)
    jax.eval_shape(fun, ONE)
    for _ in range(3):
        stack, _ = compat.eval_shape(fun, ONE, with_stack=True)
        assert (stack.reads, stack.writes) == ({id(read): read}, {id(written): written})


def test_no_cached_trace_gives_a_stale_number():
    factor = Variable(np.float32(2))
    calls = [wrap(lambda x: x * factor.value) for wrap in WRAPPERS]

    def fun(x):
        before = [call(x) for call in calls]
        factor.value += 1
        return before, [call(x) for call in calls]

    jax.make_jaxpr(lambda x: [call(x) for call in calls])(ONE)
    pure = compat.functionalize(fun)
    state, results = jax.jit(pure)(pure.init(ONE).replace(factor, np.float32(5)), ONE)
    assert np.array(results).tolist() == [[5] * len(calls), [6] * len(calls)]
    assert (state[factor], factor.value) == (6, 2)


def test_jits_fast_path_gives_no_stale_number_and_keeps_the_users_trace():
    factor, traces = Variable(2.0), []

    @jax.jit
    def scale(x):
        traces.append(1)
        return x * factor.value

    x = jnp.ones(())
    assert [scale(x), scale(x)] == [2, 2]
    pure = compat.functionalize(scale)
    assert [pure({id(factor): value}, x)[1] for value in (3.0, 4.0)] == [3, 4]
    compat.eval_shape(scale, x)
    assert (scale(x), len(traces)) == (2, 4)


def test_a_real_call_does_not_reuse_what_eval_shape_traced():
    variable = Variable(2.0)
    scale = jax.jit(lambda x: x * variable.value)

    def fun(x):
        variable.value = 100.0
        return scale(x)

    compat.eval_shape(fun, ONE)
    assert scale(ONE) == 2


def test_a_function_without_variables_is_traced_once_for_all_calls():
    variable, traces = Variable(ONE), []
    helper = jax.jit(lambda x: traces.append(1) or x)
    for _ in range(5):
        compat.eval_shape(lambda: jax.vmap(lambda x: helper(x * variable.value))(jnp.ones(2)))
    assert len(traces) == 1


def test_what_follows_the_last_inner_trace_with_a_variable_stays_cached():
    variable, traces = Variable(ONE), []
    scale, helper = jax.jit(lambda x: x * variable.value), jax.jit(lambda x: traces.append(1) or x)
    for _ in range(5):
        assert len(compat.eval_shape(lambda x: helper(scale(x)), ONE, with_stack=True)[0]) == 1
    assert len(traces) == 1


def test_an_inner_evaluation_finds_what_the_outer_one_has_traced():
    variable, stacks = Variable(ONE), []
    jitted = jax.jit(lambda x: x * variable.value)

    def outer(x):
        jitted(x)
        stacks.extend(compat.eval_shape(jitted, x, with_stack=True)[0] for _ in range(2))

    compat.eval_shape(outer, ONE)
    assert stacks == [{id(variable): variable}] * 2


def test_the_key_is_gone_after_an_exception():
    variable, traces = Variable(ONE), []
    users = jax.jit(lambda x: traces.append(1) or x)
    jax.eval_shape(users, ONE)
    with pytest.raises(ZeroDivisionError):
        compat.eval_shape(jax.jit(lambda: variable.value + 1 / 0))
    jax.eval_shape(users, ONE)
    assert len(traces) == 1
