import dataclasses
import enum
import functools
import threading
import types
from collections import OrderedDict, namedtuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat.ops.primitive import MOST_CACHED_CALLS
from compat.ops.static import Static, static_key
from tests.helpers import f32, like_first, no_new_native_code, scale_add

ONES = np.ones(2, np.float32)
Point = namedtuple("Point", "x y")
Mode = enum.Enum("Mode", "FAST SLOW")


@dataclasses.dataclass(frozen=True)
class Frozen:
    value: object


class Plain:
    def __init__(self, value):
        self.value = value

    def method(self):
        return self.value


@compat.custom_op(out_shapes=like_first)
def weigh(x, out, weights):
    for i in range(x.size):
        out[i] = x[i] * weights[i]


@pytest.mark.hazard(8)
@pytest.mark.parametrize("make", [list, np.array])
def test_each_call_sees_its_own_list_or_array(make):
    weights = make([2.0, 3.0])
    assert weigh(ONES, weights=weights).tolist() == [2, 3]
    weights[1] = 5.0
    with no_new_native_code():
        assert weigh(ONES, weights=weights).tolist() == [2, 5]

    @jax.jit
    def twice(x):
        first = weigh(x, weights=weights)
        weights[0] = 7.0
        return first, weigh(x, weights=weights)

    assert [y.tolist() for y in twice(ONES)] == [[2, 5], [7, 5]]


@pytest.mark.hazard(8)
def test_one_and_true_and_one_point_zero_are_three_values():
    sizes = {int: 1, float: 2, bool: 3}

    def generator(flag):
        code = sizes[type(flag)]

        def kernel(out):
            out[0] = code

        return kernel

    op = compat.CustomOp(
        "kind", cpu_kernel_generator=generator, out_shapes=lambda flag: f32(sizes[type(flag)])
    )
    expected = [[1], [2, 0], [3, 0, 0]]
    assert [op(flag=flag).tolist() for flag in (1, 1.0, True)] == expected
    traced = jax.jit(lambda: [op(flag=flag) for flag in (1, 1.0, True)])()
    assert [y.tolist() for y in traced] == expected


def test_static_data_keeps_full_precision_with_x64_off():
    def check(out, number, big, huge, wave, flag, nested, table, cell, point, nothing, *, last=3):
        out[0] = number == 0.1
        out[1] = big == -(2**62) - 1
        out[2] = huge == np.uint64(2**64 - 1)
        out[3] = wave == 0.1 + 0.2j
        out[4] = flag
        out[5] = nested[0] == 1 and nested[1][0] == 0.3 and nested[1][1] == np.int8(-3)
        out[6] = table.shape == (3, 1) and table[2, 0] == 5
        out[7] = cell[()] == 1 + 2.0**-40
        out[8] = point.x == 4 and point.y[1] == 0.7
        out[9] = nothing is None
        out[10] = last == 3

    def out_shape(unnamed, **_):
        return jax.ShapeDtypeStruct((11,), bool)

    op = compat.CustomOp("check", check, out_shapes=out_shape)
    result = op(
        nothing=None,
        number=0.1,
        big=-(2**62) - 1,
        huge=2**64 - 1,
        wave=0.1 + 0.2j,
        flag=True,
        nested=(1, (0.3, np.int8(-3))),
        table=np.array([[1, 3, 5, 7]], ">i2").T[:3],
        cell=np.array(1 + 2.0**-40),
        point=Point(4, [0.0, 0.7]),
        unnamed={"any": "thing"},
    )
    assert result.tolist() == [True] * 11


def test_a_jax_array_is_static_data_when_it_is_concrete():
    assert weigh(ONES, weights=jnp.array([4.0, 6.0])).tolist() == [4, 6]


def test_the_sign_of_zero_and_the_type_of_one_reach_the_kernel():
    def describe(out, value):
        out[0], out[1] = np.signbit(value * 1.0), isinstance(value, float)

    op = compat.CustomOp("describe", describe, out_shapes=f32(2))
    got = [op(value=value).tolist() for value in (0.0, -0.0, 1.0, 1, 0.0, 1.0)]
    assert got == [[0, 1], [1, 1], [0, 1], [0, 0], [0, 1], [0, 1]]


def test_a_keyword_overrides_the_kernels_default():
    def fill(out, value=2.0):
        out[0] = value

    op = compat.CustomOp("fill", fill, out_shapes=f32(1))
    assert (op().tolist(), op(value=5.0).tolist()) == ([2], [5])


def test_keywords_may_share_names_with_jaxs_own_parameters():
    names = dict.fromkeys(["self", "call", "name", "dims", "ctx", "prim", "primitive", "args"], 1)
    op = compat.CustomOp("weigh", weigh_kernel, out_shapes=like_first)
    op.defjvp(lambda tangent, x, /, **static: op(tangent, **static))
    call = jax.vmap(lambda x: op(x, weights=[2.0, 3.0], **names))
    assert jax.jvp(call, (ONES[None],), (ONES[None],))[1].tolist() == [[2, 3]]


def weigh_kernel(x, out, weights):
    out[0], out[1] = x[0] * weights[0], x[1] * weights[1]


def test_a_generator_runs_once_per_value_and_equal_kernels_compile_once():
    calls = []

    def generator(mode, **_):
        calls.append(mode)
        sign = {"add": 1, "subtract": -1}[mode]

        def kernel(x, out, step):
            out[0] = x[0] + sign * step

        return kernel

    op = compat.CustomOp("shift", cpu_kernel_generator=generator, out_shapes=f32(1))
    assert op(ONES, mode="add", step=2.0).tolist() == [3]
    assert op(ONES, mode="subtract", step=2.0).tolist() == [-1]
    with no_new_native_code():
        assert op(jnp.ones(9), mode="add", step=2.0).tolist() == [3]
        assert calls == ["add", "subtract"]
        assert op(ONES, mode="add", step=5.0).tolist() == [6]


class Keyed(Plain):
    def __eq__(self, other):
        return isinstance(other, Keyed)

    def __hash__(self):
        return 0


def test_a_list_of_large_integers_is_not_rounded():
    def last_digits(out, seeds):
        out[0] = seeds[1] % np.uint64(1000)

    op = compat.CustomOp("digits", last_digits, out_shapes=f32(1))
    assert op(seeds=[1, 2**63 + 12345]).tolist() == [153]
    with pytest.raises(TypeError, match="cannot take this list"):
        op(seeds=[-1, 2**63])


@pytest.mark.parametrize("kind", [Plain, Keyed])
def test_a_mutated_object_is_a_new_value(kind):
    op = compat.CustomOp("sized", lambda out: None, out_shapes=lambda config: f32(config.value))
    config = kind(2)
    assert op(config=config).shape == (2,)
    config.value = 3
    assert op(config=config).shape == (3,)


def cyclic(value):
    items = [value]
    items.append(items)
    return items


WRAPPERS = [
    lambda v: v,
    lambda v: (v,),
    lambda v: [[v]],
    lambda v: {"k": v},
    lambda v: {v: "k"},
    lambda v: {v},
    lambda v: OrderedDict(k=v),
    lambda v: Point(0, v),
    lambda v: types.SimpleNamespace(k=v),
    lambda v: types.MappingProxyType({"k": v}),
    lambda v: functools.partial(max, v),
    lambda v: Plain(v).method,
    lambda v: np.array([v]),
    lambda v: np.array([v], object),
    Frozen,
    Plain,
    cyclic,
]


def test_values_are_equal_only_with_the_same_type_and_content():
    numbers = [1, 1.0, True, 0.0, -0.0, float("nan"), 1j, 2]
    makers = [functools.partial(wrap, number) for wrap in WRAPPERS for number in numbers]
    makers += [lambda: np.zeros((2, 3)), lambda: np.zeros((3, 2)), lambda: np.float32(1)]
    makers += [lambda: np.dtype("f4"), lambda: np.dtype("i4"), lambda: Mode.FAST, lambda: Mode.SLOW]
    makers += [lambda: jnp.ones(2), lambda: jnp.zeros(2), lambda: slice(1, 2), lambda: range(2)]
    first, second = ([Static("op", {"k": make()}) for make in makers] for _ in range(2))
    assert first == second
    assert len({*first, *second}) == len(makers)
    assert [static_key("op", {"k": make()}) for make in makers] == [s.key for s in first]


def test_objects_without_content_keep_their_identity():
    things = [object(), threading.Lock(), len, cyclic, np, jax.jit(cyclic), weigh, Mode.FAST]
    snapshot = Static("op", {"k": things}).values["k"]
    assert snapshot is not things
    assert all(copied is thing for copied, thing in zip(snapshot, things))
    assert Static("op", {"k": object()}) != Static("op", {"k": object()})


@pytest.mark.parametrize("wrap", [lambda v: v, lambda v: {"a": [v]}, Plain])
def test_a_tracer_is_refused(wrap):
    with pytest.raises(TypeError, match=r"weigh: static keyword 'weights' holds a traced array"):
        jax.jit(lambda w: weigh(ONES, weights=wrap(w)))(ONES)


@pytest.mark.parametrize("value", ["text", {"a": 1}, 2**70, [[1], [2, 3]], np.ones(2, np.float16)])
def test_a_kernel_cannot_name_what_is_not_data(value):
    with pytest.raises(TypeError, match=r"weigh: .*'weights'.*cpu_kernel_generator"):
        weigh(ONES, weights=value)


def test_a_bottomless_value_is_refused():
    value = functools.reduce(lambda inner, _: [inner], range(5000), [])
    with pytest.raises(ValueError, match="weigh: static keyword 'weights' is nested too deeply"):
        weigh(ONES, weights=value)


def test_the_cache_of_calls_is_bounded():
    op = scale_add()
    for alpha in range(MOST_CACHED_CALLS + 5):
        jax.eval_shape(functools.partial(op, alpha=float(alpha)), ONES, ONES)
    assert len(op._with_keywords) == MOST_CACHED_CALLS
    assert op(ONES, ONES, alpha=0.0).tolist() == [1, 1]
