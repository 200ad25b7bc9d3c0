import brainpy as bp
import brainpy.math as bm
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from brainpy._src.math.object_transform import tools as original
from brainpy._src.math.object_transform.variables import VariableStack

import compat
from compat import brainpy as ours
from tests.brainpy.state_programs import EXPECTED

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:brainpy")
each_program = pytest.mark.parametrize("program", EXPECTED, ids=lambda program: program.__name__)


@each_program
def test_brainpy_gives_the_results_that_we_expect_on_every_release(program):
    assert program(original, bm.Variable, VariableStack) == EXPECTED[program]


@each_program
def test_our_tools_give_them_with_brainpys_variables(program):
    ours.eval_shape(lambda: None)  # The first use registers brainpy's type.
    assert program(ours, bm.Variable, compat.VariableStack) == EXPECTED[program]


def neuron():
    compat.register_variable_type(bm.Variable, "_value")
    bp.share.save(t=0.0, dt=1.0, i=0)
    return bp.dyn.Lif(3, V_initializer=bp.init.Constant(0.0))


def test_a_neuron_has_the_same_stack():
    model = neuron()
    theirs, _ = original.eval_shape(lambda x: model.update(x), jnp.ones(3), with_stack=True)
    for _ in range(2):
        stack, _ = compat.eval_shape(model.update, jnp.ones(3), with_stack=True)
        assert set(stack) == set(theirs) == {id(model.V), id(model.spike)}


def test_a_functionalized_neuron_spikes_as_in_brainpys_own_loop():
    model, inputs = neuron(), np.tile(np.array([0, 25, 40], "f4"), (50, 1))
    step = compat.functionalize(model.update)
    state, spikes = jax.lax.scan(step, step.init(inputs[0]), inputs)
    assert model.V.value.tolist() == [0, 0, 0]
    expected = bm.for_loop(model.update, inputs)
    np.testing.assert_array_equal(spikes, expected)
    np.testing.assert_allclose(state[model.V], model.V.value, rtol=1e-5)
    assert np.asarray(spikes).any(0).tolist() == [False, True, True]


def test_views_and_brainpys_own_transformations_reach_the_state():
    compat.register_variable_type(bm.Variable, "_value")
    total = bm.Variable(jnp.zeros(3))
    view = bm.VariableView(total, slice(0, 2))

    def add(x):
        view.value = view.value + x

    pure = compat.functionalize(lambda xs: bm.for_loop(add, xs))
    state, _ = jax.jit(pure)(pure.init(jnp.ones(4)), jnp.ones(4))
    assert (state[total].tolist(), len(state), total.value.tolist()) == ([4, 4, 0], 1, [0, 0, 0])
