import gc
import weakref

import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat import brainpy as tools
from tests.brainpy.state_programs import EXPECTED


@pytest.mark.parametrize("program", EXPECTED, ids=lambda program: program.__name__)
def test_it_gives_what_brainpy_gives(program):
    assert program(tools, compat.Variable, compat.VariableStack) == EXPECTED[program]


def test_an_array_may_be_static():
    _, shape = tools.evaluate_dyn_vars(
        lambda n: jnp.ones(tuple(n)), np.arange(3), static_argnums=-1
    )
    assert shape.shape == (0, 1, 2)


def test_a_cached_stack_still_reaches_the_enclosing_one():
    read, written = compat.Variable(1.0), compat.Variable(2.0)

    def fun():
        written.value = read.value

    tools.evaluate_dyn_vars_with_cache(fun)
    with compat.VariableStack() as outer:
        tools.evaluate_dyn_vars_with_cache(fun)
        assert (list(outer.reads.values()), list(outer.writes.values())) == ([read], [written])
        assert written.value == 2.0


def test_the_cache_lets_a_model_go():
    class Model:
        def step(self):
            return self.state.value

    model = Model()
    model.state = compat.Variable(1.0)
    assert len(tools.evaluate_dyn_vars_with_cache(model.step)) == 1
    state = weakref.ref(model.state)
    del model
    gc.collect()
    assert state() is None
