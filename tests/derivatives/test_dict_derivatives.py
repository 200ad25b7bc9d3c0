import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat import Variable
from compat.derivatives import GradientTransform, gradient, hessian, jacobian

XS = {"x": np.array([1, 2], "f4"), "t": np.array([3, 5], "f4")}


def polynomials(p):
    return {"u": p["x"] ** 3 * p["t"], "v": p["x"] + p["t"] ** 2}


def compiled(derive, fn, xs, *args, **kwargs):
    """The result as lists. One program compiles faster than each of its steps."""
    result = jax.jit(lambda xs: derive(fn, xs, *args, **kwargs))(xs)
    return jax.tree_util.tree_map(lambda x: x.tolist(), result)


@pytest.mark.parametrize("mode", ["backward", "forward"])
def test_jacobian(mode):
    assert compiled(jacobian, polynomials, XS, mode=mode) == {
        "u": {"x": [9, 60], "t": [1, 8]},
        "v": {"x": [1, 1], "t": [6, 10]},
    }


def test_hessian_and_higher_orders():
    assert compiled(hessian, polynomials, XS, "u", "x", ["x", "t"]) == {
        "u": {"x": {"x": [18, 60], "t": [3, 12]}}
    }
    assert compiled(gradient, polynomials, XS, ["u"], "x", None, "x", order=3) == {
        "u": {"x": {"x": {"x": [18, 30]}, "t": {"x": [6, 12]}}}
    }
    assert compiled(gradient, polynomials, XS, "v") == {"v": {"x": [1, 1], "t": [6, 10]}}


def test_axes_are_those_of_the_output_and_then_of_each_input():
    def fn(p):
        return {"y": jnp.ones(4) * p["a"].sum() * p["nested"]["b"].sum(), "label": p["label"]}

    point = {"a": np.ones(2, "f4"), "nested": {"b": np.ones(3, "f4")}, "label": 7}
    derive = functools.partial(hessian, fn, y="y", xi="a", xj="nested", vmap=False)
    assert jax.eval_shape(derive, point)["y"]["a"]["nested"]["b"].shape == (4, 2, 3)
    assert compiled(jacobian, lambda x: x * x, XS["x"]) == [2, 4]


def test_the_function_gets_its_inputs_in_the_callers_order():
    orders = []
    jax.eval_shape(lambda: hessian(lambda p: orders.append(list(p)) or p, XS, xi="t"))
    assert orders == [["x", "t"]]


def test_variables_are_read_afresh_and_written_once():
    scale, calls, seen = Variable(2.0), Variable(0), Variable(0.0)
    network = jax.jit(lambda x: scale.value * x * x)

    def fn(p):
        calls.value += 1
        seen.value = p["x"]
        return {"u": network(p["x"])}

    for scale.value, expected in [(2.0, 4), (5.0, 10)]:
        assert hessian(fn, {"x": Variable(3.0)}, vmap=False)["u"]["x"]["x"] == expected
    assert (calls.value, seen.value) == (2, 3)
    assert not isinstance(seen.value, jax.core.Tracer)
    with pytest.raises(ValueError, match="differs from point to point"):
        jax.eval_shape(lambda xs: jacobian(fn, xs), XS)
    assert calls.value == 2


def test_a_loss_of_derivatives_can_be_differentiated_by_its_variables():
    scale, calls = Variable(2.0), Variable(0)

    def fn(p):
        calls.value += 1
        return {"u": scale.value**2 * polynomials(p)["u"]}

    pure = compat.functionalize(lambda: hessian(fn, XS, "u", "x", "x")["u"]["x"]["x"].sum())
    state = pure.init()
    loss = jax.grad(lambda value: pure(state.replace(scale, value))[::-1], has_aux=True)
    slope, state = jax.jit(loss)(3.0)
    assert (slope, state[calls], calls.value) == (2 * 3 * 78, 1, 0)


def test_through_a_custom_op():
    def power(x, out, n):
        out[()] = x[()] ** n

    op = compat.CustomOp("power", power, out_shapes=lambda x, **_: x)
    op.defjvp(lambda tangent, x, n: n * op(x, n=n - 1) * tangent)

    def fn(p):
        return {"u": op(p["x"], n=3) * p["t"]}

    def derive(fn, xs):
        return [
            jacobian(fn, xs, "u", "x", "forward")["u"]["x"],
            hessian(fn, xs)["u"]["x"]["x"],
            gradient(fn, xs, "u", "x", "x", "t", order=3)["u"]["x"]["x"]["t"],
        ]

    assert compiled(derive, fn, XS) == [[9, 60], [18, 60], [6, 12]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda xs: jacobian(polynomials, xs, y="w"), KeyError, r"output 'w'.*\['u', 'v'\]"),
        (lambda xs: hessian(polynomials, xs, xj=["x", "z"]), KeyError, r"input 'z'.*\['t', 'x'\]"),
        (lambda xs: jacobian(polynomials, xs, x=[]), ValueError, "No input is selected"),
        (lambda xs: jacobian(polynomials, xs, mode="up"), ValueError, "'backward' or 'forward'"),
        (lambda xs: jacobian(lambda p: p["x"], xs, y="u"), TypeError, "must be a dict, not an arr"),
        (lambda xs: jacobian(xs, polynomials), TypeError, "fn must be a function"),
        (lambda xs: jacobian(polynomials, {**xs, "t": 1.0}), ValueError, r"'t'\] has shape \(\)"),
        (lambda xs: jacobian(abs, {**xs, "n": np.arange(2)}), TypeError, r"'n'\] is an integer"),
        (lambda xs: jacobian(lambda p: {"b": p["x"] > 0}, xs), TypeError, r"output\['b'\] is of"),
        (lambda xs: gradient(polynomials, xs, "u", "x", "t"), ValueError, "got 2 for order=1"),
        (lambda xs: gradient(polynomials, xs, order=0), ValueError, "at least 1"),
        (lambda xs: gradient(polynomials, xs, order=1.0), TypeError, "must be an integer"),
    ],
)
def test_wrong_arguments_are_refused(call, error, message):
    with pytest.raises(error, match=message):
        jax.eval_shape(call, XS)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 3),
        ({"return_value": True}, (3, 12)),
        ({"has_aux": True}, (3, {"sum": 7})),
        ({"return_value": True, "has_aux": True}, (3, 12, {"sum": 7})),
    ],
)
def test_a_transform_returns_what_is_asked_and_writes_back(options, expected):
    last = Variable(0.0)

    def target(a, b):
        last.value = last.value + b
        return (a * b, {"sum": a + b}) if "has_aux" in options else a * b

    transform = GradientTransform(target, jax.grad, transform_params={"argnums": 1}, **options)
    assert (transform(3.0, 4.0), last.value) == (expected, 4)


def test_a_transform_follows_the_variables_of_each_call_even_if_it_jits():
    a, b = Variable(2.0), Variable(0.0)

    def target(x):
        if x.shape:
            b.value = x.sum()
        a.value += 1
        return x.sum() * a.value

    transform = GradientTransform(target, lambda f, **options: jax.jit(jax.grad(f, **options)))
    assert [transform(1.0), transform(1.0), *transform(np.ones(2, "f4"))] == [3, 4, 5, 5]
    assert (a.value, b.value) == (5, 2)


def test_a_transform_that_fails_writes_nothing():
    calls = Variable(0)

    def target(x):
        calls.value += 1
        return x

    with pytest.raises(TypeError, match=r"jax\.grad with return_value=True"):
        GradientTransform(target, jax.value_and_grad)(1.0)
    with pytest.raises(TypeError, match="must return a pair"):
        GradientTransform(target, jax.grad, has_aux=True)(1.0)
    assert calls.value == 0
