import copy
import functools
import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import compat
from compat import Variable
from compat.shapes import State
from tests.variables.inner_traces import WRAPPERS


class Weight(Variable):
    pass


class Accumulator:
    def __init__(self):
        self.gain, self.total, self.steps = Weight(2.0), Variable({"sum": 1.0}), Variable(0)

    def __call__(self, x):
        self.total.value["sum"] += self.gain.value * x
        self.steps.value += 1
        return self.total.value["sum"]


@pytest.fixture
def model():
    return Accumulator()


@pytest.mark.parametrize("transform", [lambda f: f, jax.jit], ids=["eager", "jit"])
def test_the_state_goes_in_and_comes_out_and_the_variables_wait_for_commit(model, transform):
    pure = compat.functionalize(model)
    first, step = pure.init(0.0), transform(pure)
    with jax.checking_leaks():
        state, result = step(first, 3.0)
    state, again = step(state.replace(model.gain, 10.0), x=1.0)
    assert (result, again, first[model.total]) == (7, 17, {"sum": 1})
    assert (model.total.value, model.steps.value) == ({"sum": 1}, 0)
    state.commit()
    assert (model.total.value, model.steps.value, model.gain.value) == ({"sum": 17}, 2, 10)


def test_scan_grad_and_vmap(model):
    pure = compat.functionalize(model)
    state = pure.init(0.0)
    xs = np.array([1, 2, 3], "f4")

    @jax.jit
    def everything(state):
        def last(weights):
            return lax.scan(pure, state | weights, xs)[1][-1]

        final, sums = lax.scan(pure, state, xs)
        slope = jax.grad(last)(state.select(Weight))[model.gain]
        batch, _ = jax.vmap(pure, (None, 0))(state, xs)
        return final[model.steps], sums, slope, batch[model.total]["sum"]

    assert [x.tolist() for x in everything(state)] == [3, [3, 7, 13], 6, [3, 5, 7]]


def test_it_nests_to_carry_writes_out_of_a_loop(model):
    def run(xs):
        inner = compat.functionalize(model)
        state, _ = lax.scan(inner, inner.init(xs[0]), xs)
        state.commit()
        return model(1.0)

    pure, xs = compat.functionalize(run), np.ones(2, "f4")
    state, result = jax.jit(pure)(pure.init(xs), xs)
    assert (result, state[model.steps], model.steps.value) == (7, 3, 0)


def test_leaves_are_in_order_of_first_use_and_states_of_other_variables_differ():
    variables = sorted((Variable(0) for _ in range(4)), key=id, reverse=True)
    for i, variable in enumerate(variables):
        variable.value = i
    state = compat.functionalize(lambda: [v.value for v in variables]).init()
    assert (jax.tree_util.tree_leaves(state), list(state)) == ([0, 1, 2, 3], variables)
    structures = [jax.tree_util.tree_structure(state.select(variables[i])) for i in (0, 0, 1)]
    assert structures[0] == structures[1] != structures[2]
    with pytest.raises(KeyError, match="not among this state's 4 variables"):
        state[Variable(0)]
    with pytest.raises(TypeError, match="keyed by variables"):
        State([("a", 1)])


@pytest.mark.parametrize("touch", [lambda v: v.value, lambda v: setattr(v, "value", 1)])
def test_a_variable_that_the_state_lacks_is_an_error(touch):
    late = Variable(0, name="late")
    pure = compat.functionalize(lambda train: touch(late) if train else None)
    with pytest.raises(ValueError, match="Variable 'late', which is not in the state"):
        pure(pure.init(False, static_argnums=0), True)
    with pytest.raises(TypeError, match="takes the state first"):
        pure(True)


def bump(variable, x):
    variable.value = variable.value + x


def set_constant(variable, x):
    variable.value = 5.0


def edit_and_store(variable, x):
    held = variable.value
    held["n"] = 5.0
    variable.value = held


@pytest.mark.filterwarnings("ignore:.*with mesh.*:DeprecationWarning")
@pytest.mark.parametrize("wrap", WRAPPERS, ids=lambda wrap: wrap.__name__)
def test_a_write_that_cannot_leave_an_inner_trace_is_an_error(wrap):
    for write, value, afterwards in [
        (bump, 1.0, lambda v: None),
        (bump, 1.0, lambda v: setattr(v, "value", 0.0)),
        (set_constant, 1.0, lambda v: setattr(v, "value", v.value + 1)),
        (edit_and_store, {"n": 1.0}, lambda v: None),
    ]:
        variable = Variable(value, name="v")

        def fun(x, write=write, variable=variable, afterwards=afterwards):
            wrap(lambda x: write(variable, x) or x)(x)
            afterwards(variable)

        with pytest.raises(ValueError, match="'v' was written inside a jit, cond, loop"):
            jax.eval_shape(compat.functionalize(fun), State([(variable, value)]), np.float32(1))
        assert variable.value is value


def test_a_branch_that_keeps_the_old_value_does_not_hide_the_other_ones_write():
    variable = Variable(1.0)

    def fun(flag):
        old = variable.value
        branches = [functools.partial(setattr, variable, "value", value) for value in (5.0, old)]
        lax.switch(flag, [lambda branch=branch: branch() for branch in branches])

    pure = compat.functionalize(fun)
    with pytest.raises(ValueError, match="was written inside"):
        jax.eval_shape(pure, pure.init(0), 0)


def test_a_derivative_rule_sees_the_state_when_the_gradient_is_taken_inside():
    slope = Variable(1.0)
    surrogate = jax.custom_vjp(lambda x: x)
    surrogate.defvjp(lambda x: (x, None), lambda _, g: (g * slope.value,))
    pure = compat.functionalize(jax.grad(jax.jit(surrogate)))
    state = pure.init(0.0)
    assert [pure(state.replace(slope, value), 0.0)[1] for value in (2.0, 3.0)] == [2, 3]


def test_a_copy_of_a_state_belongs_to_the_right_variables(model):
    state = compat.functionalize(model).init(0.0).replace(model.gain, 9.0)
    assert copy.deepcopy(state)[model.gain] == 9
    for twin, twins in (copy.deepcopy((model, state)), pickle.loads(pickle.dumps((model, state)))):
        assert (twins[twin.gain], model.gain in twins) == (9, False)


def test_a_dict_in_a_variable_keeps_its_order():
    layers = Variable([{"b": 1, "a": 2}])
    pure = compat.functionalize(lambda: list(layers.value[0].values()))
    state, result = jax.jit(pure)(pure.init())
    state.commit()
    assert (result, list(layers.value[0])) == ([1, 2], ["b", "a"])


def test_code_that_threads_a_variable_through_a_loop_itself_works():
    variable = Variable(1.0)

    def swap(x):
        before, variable.value = variable.value, x
        result, variable.value = variable.value * 10, before
        return result

    def body(_, carry):
        variable.value = carry
        variable.value *= 2
        return variable.value

    def fun():
        variable.value = lax.fori_loop(0, 3, body, variable.value)
        return jax.jit(swap)(3.0)

    pure = compat.functionalize(fun)
    state, result = jax.jit(pure)(pure.init())
    assert (state[variable], result) == (8, 30)


def test_variables_that_the_first_call_creates():
    def lazy(create):
        made = []

        def fun():
            made.extend([] if made else [create()])
            made[0].value = Variable(made[0].value + 1).value
            return made[0]

        return compat.functionalize(fun)

    pure = lazy(lambda: Variable(4))
    assert pure(pure.init())[1] == 5
    with pytest.raises(ValueError, match=r"has a shape and no data.*ensure_compile_time_eval"):
        lazy(lambda: Variable(jnp.ones(2))).init()


def test_a_change_in_place_to_a_dict_that_two_variables_hold_is_refused():
    shared = {"w": jnp.array(1.0)}
    first, second = Variable(shared), Variable(shared)

    def step():
        first.value["w"] += 1
        return second.value["w"]

    pure = compat.functionalize(step)
    with pytest.raises(ValueError, match=r"hold the same container.*give each a copy"):
        pure(pure.init())
    assert shared == {"w": 1}
    reading = compat.functionalize(lambda: first.value["w"] + second.value["w"])
    assert reading(reading.init())[1] == 2
