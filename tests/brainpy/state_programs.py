"""Programs over brainpy's tools for shapes and state, with what brainpy 2.6.0 gives for them.

Each takes the module of tools, a variable type and a stack type.
"""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

EXPECTED = {}


def gives(expected):
    def register(program):
        EXPECTED[program] = expected
        return program

    return register


def names(stack, **variables):
    by_id = {id(variable): name for name, variable in variables.items()}
    return "".join(by_id[key] for key in stack)


@gives(("abc", (5, 2), [0, 0]))
def finds_and_restores(tools, Variable, Stack):
    a, b, c = Variable(jnp.ones((3, 2))), Variable(jnp.ones(2)), Variable(jnp.zeros(2))

    def fun(x):
        y = x @ a.value + b.value
        c.value = y.sum(0)
        return y

    stack, shape = tools.eval_shape(fun, jnp.ones((5, 3)), with_stack=True)
    return names(stack, a=a, b=b, c=c), shape.shape, c.value.tolist()


@gives(("ab", "b", True, (2,)))
def nests(tools, Variable, Stack):
    a, b, seen = Variable(jnp.ones(2)), Variable(jnp.ones(2)), []

    def outer(x):
        seen.extend(tools.eval_shape(lambda y: y * b.value, x + a.value, with_stack=True))
        return seen[1] * 2

    stack, shape = tools.eval_shape(outer, 1.0, with_stack=True)
    is_traced = isinstance(seen[1], jax.core.Tracer)
    return names(stack, a=a, b=b), names(seen[0], b=b), is_traced, shape.shape


@gives([(2, 3)] * 3)
def takes_static_arguments(tools, Variable, Stack):
    def fun(rows, x, *, columns):
        return jnp.zeros((rows, columns)) + x

    with pytest.raises(ValueError, match="static_argnums"):
        tools.eval_shape(fun, 2, 1.0, columns=3, static_argnums=(2,))
    static = {"columns": 3, "static_argnames": ("columns", "absent")}
    return [
        tools.eval_shape(fun, 2, 1.0, static_argnums=(0,), **static).shape,
        tools.evaluate_dyn_vars(fun, 2, 1.0, static_argnums=(0, 7), **static)[1].shape,
        tools.evaluate_dyn_vars_with_cache(
            fun, 2, 1.0, static_argnums=(0,), with_return=True, **static
        )[1].shape,
    ]


@gives(("a", [3, 3], [1, 1]))
def runs_for_real_and_restores(tools, Variable, Stack):
    a = Variable(jnp.ones(2))

    def fun(x):
        a.value = a.value + x
        return a.value

    stack, result = tools.evaluate_dyn_vars(fun, 2.0, use_eval_shape=False)
    return names(stack, a=a), result.tolist(), a.value.tolist()


@gives((["a", "b", "a"], True, 2))
def caches_per_method(tools, Variable, Stack):
    calls = []

    class Model:
        def __init__(self):
            self.state = Variable(jnp.ones(2))

        def step(self, x):
            calls.append(1)
            return self.state.value * x

    one, two = Model(), Model()
    stacks = [tools.evaluate_dyn_vars_with_cache(model.step, 1.0) for model in (one, two, one)]
    found = [names(stack, a=one.state, b=two.state) for stack in stacks]
    return found, stacks[0] is stacks[2], len(calls)


@gives(("a", [1]))
def skips_new_variables_and_restores_after_an_error(tools, Variable, Stack):
    a = Variable(jnp.ones(1))

    def fails(x):
        a.value = a.value + x
        raise KeyError

    with pytest.raises(KeyError):
        tools.eval_shape(fails, 1.0, with_stack=True)
    stack, _ = tools.eval_shape(lambda x: Variable(x * a.value).value, 1.0, with_stack=True)
    return names(stack, a=a), a.value.tolist()


@gives((["b", "a", "ba", "a"], [[2], [1]], [[4], [3]]))
def uses_the_stack(tools, Variable, Stack):
    Weight = type("Weight", (Variable,), {})
    a, b = Variable(jnp.ones(1)), Weight(jnp.array([2.0]))
    with Stack() as stack:
        a.value = a.value + b.value
    weights, others = stack.separate_by_instance(Weight)
    joined = weights + others
    before = [value.tolist() for value in joined.list_data()]
    joined.assign({key: value + 2 for key, value in joined.dict_data().items()})
    stack.remove_by_id(id(b))
    found = [names(part, a=a, b=b) for part in (weights, others, joined, stack)]
    return found, before, [b.value.tolist(), a.value.tolist()]


@gives(
    [((2,), "float32", False), ((), "int32", True), ((3,), "int8", False), ((1,), "float32", False)]
)
def abstracts(tools, Variable, Stack):
    assert tools.abstract(len) is len
    given = [np.ones(2), 1, jax.ShapeDtypeStruct((3,), np.int8), Variable(jnp.ones(1))]
    return [(aval.shape, str(aval.dtype), aval.weak_type) for aval in map(tools.abstract, given)]


@gives(2)
def warns(tools, Variable, Stack):
    with pytest.warns(UserWarning, match="dyn_vars|child_objs") as caught:  # noqa: PT031
        for warn in (tools.dynvar_deprecation, tools.node_deprecation):
            warn(None)
            warn({})
    return len(caught)
