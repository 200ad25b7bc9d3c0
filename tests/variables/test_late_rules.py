"""Derivative rules that JAX runs after a pure function has returned."""

import jax
import jax.numpy as jnp
import pytest
from jax import lax

import compat
from compat import Variable

LATE = "was read after its functionalized function had returned"


@jax.tree_util.register_pytree_node_class
class TreeBox:
    def __init__(self, value):
        self.value = value

    def tree_flatten(self):
        return (self.value,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


compat.register_variable_type(TreeBox, "value")


def by_vjp(slope):
    surrogate = jax.custom_vjp(lambda x: x)
    surrogate.defvjp(lambda x: (x, None), lambda _, g: (g * slope.value,))
    return surrogate


def by_jvp(slope):
    surrogate = jax.custom_jvp(lambda x: x)
    surrogate.defjvp(lambda xs, ts: (xs[0], ts[0] * slope.value))
    return surrogate


def plain(f):
    return f


def scanned(pure):
    def run(state, x):
        state, ys = lax.scan(pure, state, x[None])
        return state, ys[0]

    return run


def slope_of(pure, slope):
    """Return the derivative of a pure function, in a state where the slope is 3."""
    state = compat.shapes.State([(slope, jnp.float32(3))])
    return jax.grad(lambda x: pure(state, x)[1])(jnp.float32(1))


@pytest.mark.parametrize(
    ("rule", "inner", "outer"),
    [
        (by_vjp, plain, plain),
        (by_vjp, jax.jit, plain),
        (by_vjp, plain, scanned),
        (by_jvp, plain, jax.jit),
        (by_jvp, jax.jit, scanned),
    ],
)
def test_a_late_rule_cannot_read_a_variable(rule, inner, outer):
    slope = Variable(1.0, name="slope")
    pure = compat.functionalize(inner(rule(slope)))
    pure.init(jnp.float32(1))  # This leaves the inner trace cached.
    with pytest.raises(ValueError, match=f"'slope' {LATE}"):
        slope_of(outer(pure), slope)
    assert slope.value == 1


@pytest.mark.parametrize("outer", [plain, scanned])
def test_nor_does_it_get_the_value_of_an_enclosing_function(outer):
    slope = Variable(1.0)
    inner = outer(compat.functionalize(by_vjp(slope)))
    enclosing = compat.functionalize(lambda: slope_of(inner, slope))
    with pytest.raises(ValueError, match=LATE):
        jax.eval_shape(enclosing, compat.shapes.State([(slope, 2.0)]))


def test_a_rule_that_runs_in_time_reads_the_state():
    slope = Variable(1.0)
    assert slope_of(compat.functionalize(by_jvp(slope)), slope) == 3
    pure = compat.functionalize(jax.grad(by_vjp(slope)))
    state = pure.init(1.0).replace(slope, 3.0)
    assert [run(state, 1.0)[1] for run in (pure, jax.jit(pure))] == [3, 3]


def test_a_rule_outside_any_pure_function_reads_the_variable():
    slope = Variable(2.0)
    surrogate = by_vjp(slope)
    pure = compat.functionalize(lambda x: x * slope.value)
    assert slope_of(lambda state, x: pure(state, surrogate(x)), slope) == 6


def test_a_box_that_is_a_pytree_works_as_an_argument_only():
    slope = TreeBox(1.0)
    surrogate = jax.custom_vjp(lambda box, x: x)
    surrogate.defvjp(lambda box, x: (x, box), lambda box, g: (None, g * box.value))
    assert slope_of(compat.functionalize(lambda x: surrogate(slope, x)), slope) == 3
    with pytest.raises(ValueError, match=LATE):
        slope_of(compat.functionalize(by_vjp(slope)), slope)
