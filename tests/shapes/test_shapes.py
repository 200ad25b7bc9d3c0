import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import compat
from compat import Variable
from tests.helpers import f32, run_script
from tests.variables.inner_traces import WRAPPERS


def spelled(tree):
    return jax.tree_util.tree_map(lambda x: f"{x.dtype}{list(x.shape)}", tree)


def test_it_gives_shapes_and_variables_and_changes_nothing():
    weight, total, unused = Variable(jnp.ones((3, 2))), Variable(0.0), Variable(0)
    original = weight.value

    def fun(x, *, bias):
        y = x["in"] @ weight.value + bias
        total.value = y.sum()
        return {"y": y, "total": total, "nothing": None}

    stack, shapes = compat.eval_shape(fun, {"in": f32(5, 3)}, bias=1.0, with_stack=True)
    assert spelled(shapes) == {"y": "float32[5, 2]", "total": "float32[]", "nothing": None}
    assert isinstance(stack, compat.VariableStack)
    assert stack == {id(weight): weight, id(total): total}
    assert weight.value is original
    assert (total.value, unused.value) == (0.0, 0)
    assert compat.eval_shape(fun, {"in": f32(5, 3)}, bias=1.0) == shapes


@pytest.mark.hazard(27)
@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_variable_keeps_its_value_when_the_function_raises(error):
    counter = Variable(jnp.array([4.0]))
    original = counter.value

    def fun(x):
        counter.value = counter.value + x
        raise error("after the bump")

    with pytest.raises(error, match="after the bump"):
        compat.eval_shape(fun, 1.0, with_stack=True)
    assert counter.value is original
    counter.value = 5
    assert counter.value == 5


def test_terabytes_cost_nothing():
    side = 2**20
    small, view = Variable(jnp.ones(1)), Variable(np.broadcast_to(np.float64(1), (side, side)))
    abstract = Variable({"w": f32(side, side)})

    def fun():
        small.value = jnp.ones((side, side)) * small.value
        view.value += 1
        return small.value, view.value * 2, abstract.value["w"].T

    assert spelled(compat.eval_shape(fun)) == (f"float32[{side}, {side}]",) * 3


def test_an_enclosing_compile_time_block_does_not_make_it_compute():
    variables, traced = [Variable(jnp.ones(1)), Variable(np.ones(1))], []

    def fun():
        traced.extend(isinstance(v.value + 1, jax.core.Tracer) for v in variables)

    with jax.ensure_compile_time_eval():
        compat.eval_shape(fun)
    assert traced == [True, True]


@pytest.mark.filterwarnings("ignore:.*with mesh.*:DeprecationWarning")
@pytest.mark.parametrize("wrap", WRAPPERS, ids=lambda wrap: wrap.__name__)
def test_a_variable_written_in_an_inner_trace_can_be_read_after_it(wrap):
    variable = Variable({"sum": np.zeros(3, "f4")})

    def inner(x):
        variable.value["sum"] = variable.value["sum"] + x
        return x

    def fun(x):
        wrap(inner)(wrap(inner)(x))
        return variable.value["sum"] * 2

    stack, shape = compat.eval_shape(fun, f32(), with_stack=True)
    assert (list(stack.writes.values()), spelled(shape)) == ([variable], "float32[3]")
    assert variable.value["sum"].tolist() == [0, 0, 0]


def test_a_numpy_variable_is_found_inside_shard_map():
    variable, spec = Variable(np.ones(2, "f4")), jax.sharding.PartitionSpec("i")
    mesh = compat.make_mesh((4,), ("i",))
    fun = compat.shard_map(lambda x: x * variable.value, mesh=mesh, in_specs=spec, out_specs=spec)
    for _ in range(2):
        stack, shape = compat.eval_shape(fun, f32(8), with_stack=True)
        assert (list(stack.values()), shape.shape) == ([variable], (8,))


def test_both_branches_are_searched_and_a_weak_type_stays_weak():
    a, b, both = Variable(1.0), Variable(2.0), Variable(0.0)

    def branch(variable):
        def run():
            both.value = jnp.add(both.value, variable.value)

        return run

    def fun(flag):
        lax.cond(flag, branch(a), branch(b))
        return both.value * jnp.ones(2, jnp.float16)

    stack, shape = compat.eval_shape(fun, True, with_stack=True)
    assert (set(stack), spelled(shape)) == ({id(a), id(b), id(both)}, "float16[2]")


def test_nested_evaluations_give_shapes_and_tell_the_outer_stack():
    outer, inner = Variable(0.0), Variable(0.0)

    def grow(x):
        inner.value = jnp.stack([outer.value, x])
        return inner.value

    def fun(x):
        outer.value = x
        stack, shape = compat.eval_shape(grow, x, with_stack=True)
        assert (shape, len(stack), inner.value) == (f32(2, 3), 2, 0.0)
        return jnp.zeros(shape.shape)

    stack, shape = compat.eval_shape(fun, f32(3), with_stack=True)
    assert (list(stack.writes.values()), shape) == ([outer, inner], f32(2, 3))


def test_a_nested_evaluations_shapes_can_be_returned():
    assert compat.eval_shape(lambda x: compat.eval_shape(jnp.transpose, x), f32(2, 3)) == f32(3, 2)


def test_it_works_under_jit_with_the_leak_checker_on():
    variable = Variable(1.0)

    def fun(x):
        variable.value = lax.cond(True, lambda: Variable(x * variable.value).value, lambda: x)
        return variable.value

    with jax.checking_leaks():
        outer = jax.jit(lambda x: jnp.zeros(compat.eval_shape(fun, x).shape))
        assert jax.eval_shape(outer, f32(3)) == f32(3)


def test_a_variable_created_in_the_trace_keeps_no_tracer():
    made = {}

    def fun(x):
        if not made:
            made.update(traced=Variable({"a": x * 2, "n": 3}), counter=Variable(0))
            with jax.ensure_compile_time_eval():
                made["constant"] = Variable(jnp.ones(2))
        made["counter"].value += x.sum()
        return made["traced"].value["a"] + made["constant"].value

    for size in (0, 3):
        stack, shape = compat.eval_shape(fun, f32(2), with_stack=True)
        assert (len(stack), shape) == (size, f32(2))
        assert made["traced"].value == {"a": f32(2), "n": 3}
        assert (made["counter"].value, made["constant"].value.tolist()) == (0, [1, 1])


def test_a_variable_as_an_argument_is_passed_itself():
    variable = Variable(jnp.ones(2))

    def fun(boxes, x):
        assert boxes["v"] is variable
        variable.value = x

    stack, _ = compat.eval_shape(fun, {"v": variable}, 1.0, with_stack=True)
    assert stack.writes == {id(variable): variable}


@pytest.mark.parametrize(
    ("by_keyword", "static"),
    [
        (False, {"static_argnums": (1, 2)}),
        (False, {"static_argnums": [-1, -2, 1]}),
        (False, {"static_argnums": np.int64(1), "static_argnames": "options"}),
        (True, {"static_argnames": ["sizes", "options"]}),
        (True, {"static_argnums": (1, 2)}),
    ],
)
def test_static_arguments_may_be_arrays_or_unhashable(by_keyword, static):
    given = {"sizes": np.array([2, 3]), "options": {1: "a", "dtype": ["int8"]}}

    def fun(x, sizes, options):
        assert sizes is given["sizes"]
        assert isinstance(x, jax.core.Tracer)
        return jnp.zeros(tuple(sizes), options["dtype"][0])

    args, kwargs = ((), given) if by_keyword else (given.values(), {})
    assert spelled(compat.eval_shape(fun, 1.0, *args, **kwargs, **static)) == "int8[2, 3]"


def test_keywords_keep_their_order():
    assert compat.eval_shape(lambda **named: list(named.values()), b=f32(1), a=f32(2))[0] == f32(1)


@pytest.mark.parametrize(
    ("static", "error", "message"),
    [
        ({"static_argnums": 2}, ValueError, "has 2, but the call has 2 positional"),
        ({"static_argnums": -3}, ValueError, "has -3"),
        ({"static_argnums": "x"}, TypeError, "takes integers"),
        ({"static_argnames": 0}, TypeError, "takes strings"),
        ({"static_argnames": "z"}, ValueError, r"has 'z', but .* \['x', 'y'\]"),
        ({}, TypeError, "got str. .* static_argnums"),
    ],
)
def test_wrong_static_arguments_are_refused(static, error, message):
    with pytest.raises(error, match=message):
        compat.eval_shape(lambda x, y: x, 1.0, "text", **static)


def test_first_use_leaves_compiled_functions_alone_and_two_copies_share_a_box_type():
    script = """
        import importlib.util, sys
        import jax, compat

        traces = []
        users = jax.jit(lambda x: traces.append(1) or x + 1)
        users(1.0)

        spec = importlib.util.spec_from_file_location("vendored", compat.__file__)
        sys.modules["vendored"] = vendored = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(vendored)

        class Box:
            def __init__(self):
                self.held = 1.0

        for package in (compat, vendored):
            package.register_variable_type(Box, "held")
        box = [Box() for _ in range(2000)][-1]
        hidden = jax.jit(lambda: box.held)
        for package in (compat, vendored) * 2:
            print(len(package.eval_shape(hidden, with_stack=True)[0]), end=" ")
        users(1.0)
        print(len(traces))
    """
    assert run_script(script) == "1 1 1 1 1\n"
