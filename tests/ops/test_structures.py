"""Pytrees, dicts of outputs, typed keys, half precision and scratch."""

import collections

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat.testing import check_op
from tests.helpers import assert_equal, by_rows, f32, like_first, random

Pair = collections.namedtuple("Pair", "low high")
needs_keys = pytest.mark.skipif(not hasattr(jax.random, "key_impl"), reason="no typed random keys")


def affine_kernel(x, p, unused, out):
    for i in range(x.size):
        out.value[i] = p.scale[()] * x[i] + p.shifts[0][i] + p.shifts[1][i]
        out.sign[i] = x[i] > 0 and unused is None


def affine_reference(x, p, unused):
    return {"value": p["scale"] * x + p["shifts"][0] + p["shifts"][1], "sign": x > 0}


def affine(**options):
    def shapes(x, p, unused):
        return {"value": x, "sign": jax.ShapeDtypeStruct(x.shape, bool)}

    return compat.CustomOp("affine", affine_kernel, out_shapes=shapes, **options)


X = np.array([1, -2, 3, 4], np.float32)
P = {"scale": np.float32(2), "shifts": [np.ones(4, "f4"), np.arange(4, dtype="f4")]}


def test_a_dict_is_a_named_tuple_in_the_kernel_and_a_dict_in_the_result():
    result = affine()(X, P, None)
    assert {key: value.tolist() for key, value in result.items()} == {
        "value": [3, -2, 9, 12],
        "sign": [True, False, True, True],
    }


def test_pytrees_pass_every_transformation_through_the_reference():
    check_op(affine(reference=affine_reference), X, P, None)


def test_rules_see_the_callers_structure():
    def along_p(dp, x, p, unused):
        assert set(dp) == set(p) == {"scale", "shifts"}
        return {"value": dp["scale"] * x + sum(dp["shifts"]), "sign": None}

    op = affine()
    op.defjvp(lambda dx, x, p, _: {"value": p["scale"] * dx, "sign": None}, along_p, None)
    check_op(op, X, P, None, reference=affine_reference)


def test_a_reverse_rule_returns_the_callers_structure():
    def backward(residuals, cotangent):
        x, scale = residuals
        ct = cotangent["value"]
        return scale * ct, {"scale": ct @ x, "shifts": (ct, None)}, None

    op = affine()
    op.defvjp(lambda x, p, _: (op(x, p, None), (x, p["scale"])), backward)
    dx, dp = jax.grad(lambda x, p: op(x, p, None)["value"].sum(), (0, 1))(X, P)
    assert (dx.tolist(), dp["scale"]) == ([2] * 4, 6)
    assert [part.tolist() for part in dp["shifts"]] == [[1] * 4, [0] * 4]


def test_a_rule_of_the_wrong_structure_is_named():
    op = affine()
    op.defjvp(lambda dx, *_: {"values": dx}, None, None)
    with pytest.raises(TypeError, match=r"affine: .*rule of input 0 returns must have the struc"):
        jax.jvp(lambda x: op(x, P, None)["value"], (X,), (X,))


def test_a_named_tuple_keeps_its_order_and_a_pytree_can_be_aliased():
    def widen(bounds, out):
        out.low[0] -= 1
        out.high[0] += 1

    op = compat.CustomOp("widen", widen, out_shapes=lambda b: [b], aliases={0: 0})
    bounds = Pair(jnp.zeros(2), jnp.ones(2))
    (wider,) = op(bounds)
    assert (wider.low.tolist(), wider.high.tolist()) == ([-1, 0], [2, 1])
    assert (bounds.low.tolist(), bounds.high.tolist()) == ([0, 0], [1, 1])


def test_an_alias_pairs_fields_by_name():
    def raise_low(bounds, out):
        out.low[0] += 1

    def op(shapes):
        return compat.CustomOp("raise_low", raise_low, out_shapes=shapes, aliases={0: 0})

    bounds = Pair(jnp.zeros(1), jnp.full(1, 5.0))  # As a dict, "high" comes first.
    assert op(lambda b: b._asdict())(bounds) == {"low": 1, "high": 5}
    with pytest.raises(ValueError, match="Give both the same structure"):
        op(lambda b: {"low": b.low, "top": b.high})(bounds)
    with pytest.raises(ValueError, match=r"write \[state\] to keep it as one"):
        op(lambda b: b)(bounds)


def test_a_subscript_on_a_dict_gets_advice():
    def kernel(p, out):
        out[:] = p["x"]

    with pytest.raises(TypeError, match="A dict arrives as a named tuple"):
        compat.CustomOp("subscript", kernel, out_shapes=f32(4))({"x": X})


@pytest.mark.parametrize("key", ["two words", "_hidden", "class", 3])
def test_a_key_that_cannot_be_an_attribute_is_refused(key):
    op = compat.CustomOp("keys", lambda p, out: None, out_shapes=f32(1))
    with pytest.raises(TypeError, match=f"keys: the key {key!r} cannot be an attribute"):
        op({key: X})


def test_pytrees_split_with_one_group_of_axes_for_each_array():
    op = affine(split="i, , i, i -> i, i")
    sharded = {**P, "shifts": list(map(by_rows, P["shifts"]))}
    assert op(by_rows(X), sharded, None)["value"].tolist() == [3, -2, 9, 12]


@needs_keys
def test_a_typed_key_arrives_as_its_data_and_is_a_key_to_the_reference():
    def scaled(key, x, out):
        out[:] = x * (key[1] % 16)

    def reference(key, x):
        assert jax.dtypes.issubdtype(key.dtype, jax.dtypes.prng_key)
        return x * (jax.random.key_data(key)[1] % 16).astype(x.dtype)

    op = compat.CustomOp("scaled", scaled, out_shapes=lambda key, x: x, reference=reference)
    assert op(jax.random.key(7), by_rows(X)).tolist() == [7, -14, 21, 28]
    check_op(op, jax.random.key(7), X)


@pytest.mark.parametrize("dtype", [jnp.float16, jnp.bfloat16])
def test_half_precision_is_float32_in_the_kernel(dtype):
    def mean(x, out):
        total = np.float32(0)
        for value in x:
            total += value
        out[()] = total / x.size

    op = compat.CustomOp("mean", mean, signature="(n)->()", reference=lambda x: x.mean())
    result = op(by_rows(jnp.ones((4, 5000), dtype)))  # A half sum would stall at 2048 or 256.
    assert (result.dtype, result.tolist()) == (dtype, [1] * 4)
    check_op(op, jnp.asarray(X, dtype))


def reversed_sums(x, out, work):
    for i in range(x.size):
        work[i] += x[: i + 1].sum()
    out[:] = work[::-1]


def test_scratch_starts_at_zero_in_each_row_and_is_no_result():
    op = compat.CustomOp(
        "sums",
        reversed_sums,
        out_shapes=like_first,
        scratch=like_first,
        reference=lambda x: jnp.cumsum(x)[::-1],
    )
    check_op(op, X)
    rows = random(2000, 64)  # Enough work for several threads.
    for _ in range(2):
        assert_equal(jax.vmap(op)(rows), rows.cumsum(1)[:, ::-1])
    assert_equal(jax.vmap(op)(by_rows(rows)), rows.cumsum(1)[:, ::-1])


def test_scratch_may_be_a_dict_and_follows_the_shard():
    def sizes(x, out, work):
        out[:] = work.cells.size + 10 * work.flags.size

    def scratch(x):
        return {"cells": x, "flags": jax.ShapeDtypeStruct((3,), bool)}

    op = compat.CustomOp("sizes", sizes, out_shapes=like_first, scratch=scratch)
    assert op(X).tolist() == [34] * 4
