"""`jax.util`, `jax.api_util`, wrapped functions and the runtime's names through the mirror."""

import numpy as np
import pytest

from compat import jax
from compat.jax import api_util, util
from compat.jax.extend import linear_util as lu
from compat.jax.interpreters import pxla
from compat.jax.lib import xla_client
from tests._mirror.calls import calls, calls_in


@calls_in("jax.util", "split_dict split_list_checked split_merge wrap_name as_hashable_function")
def test_small_helpers():
    assert util.split_dict({"a": 1, "b": 2}, ["b", "a"]) == [2, 1]
    assert util.split_list_checked("abc", [2, 0, 1]) == [["a", "b"], [], ["c"]]
    odd, even, merge = util.split_merge(lambda n: n % 2, [1, 2, 3])
    assert (odd, even, merge(["a", "c"], ["b"])) == ([1, 3], [2], ["a", "b", "c"])
    assert util.wrap_name("f", "jvp") == "jvp(f)"
    thunks = [util.as_hashable_function(closure=key)(lambda: 7) for key in (1, 1, 2)]
    assert (len(set(thunks)), thunks[0]()) == (2, 7)


def test_small_helpers_lose_no_item():
    with pytest.raises(AssertionError):
        util.split_dict({"a": 1, "b": 2}, ["a"])
    with pytest.raises(AssertionError):
        util.split_list_checked("abc", [1, 1])
    with pytest.raises(AssertionError):
        util.split_merge(bool, [0, 1])[2]([1, 2], [3])


@calls("jax.api_util.donation_vector")
def test_donation_vector_in_its_three_forms():
    args, kwargs = (1, [2, 3]), {"z": 4, "a": (5, 6)}
    tree = jax.tree_util.tree_structure
    flags = (False, True, True)
    assert api_util.donation_vector((1,), args, kwargs) == (*flags, False, False, False)
    assert api_util.donation_vector((1,), ("z",), args, kwargs) == (*flags, False, False, True)
    assert api_util.donation_vector((1,), ("z",), tree((args, kwargs)))[3:] == (False, False, True)
    assert api_util.donation_vector((1,), (), tree(args), kws=False) == flags


@calls_in("jax.extend.linear_util", "transformation2 transformation_with_aux2")
def test_transformations_of_both_styles_compose_and_survive_a_cache():
    @lu.transformation2
    def add(f, amount, x):
        return f(x + amount)

    @lu.transformation_with_aux2
    def note(f, store, x):
        store.store(x)
        return f(x)

    @lu.transformation
    def double(x):
        yield (yield (2 * x,), {})

    def power(x, exponent):
        return x**exponent

    run = lu.cache(lambda fun, x: fun.call_wrapped(x))
    for amount, expected in [(1, (64, 4)), (1, (64, 4)), (2, (100, 5))]:
        fun, noted = note(double(jax.linear_util.wrap_init(power, {"exponent": 2})))
        assert (run(add(fun, amount), 3), noted()) == expected


@calls("jax.extend.backend.get_default_device")
def test_the_default_device():
    assert jax.extend.backend.get_default_device() == jax.devices()[0]
    with jax.default_device(jax.devices()[2]):
        assert jax.extend.backend.get_default_device() == jax.devices()[2]


@calls_in("jax.interpreters.pxla", "are_op_shardings_equal is_op_sharding_replicated")
@calls_in("jax.extend.sharding", "get_hlo_sharding_from_serialized_proto")
@calls_in("jax.extend.sharding", "get_op_sharding_from_serialized_proto")
@calls_in("jax.extend.sharding", "get_serialized_proto_from_hlo_sharding")
def test_xlas_shardings_survive_serialization():
    from compat.jax.extend import sharding

    tiled = xla_client.OpSharding()
    tiled.type = xla_client.OpSharding.Type.OTHER
    tiled.tile_assignment_dimensions, tiled.tile_assignment_devices = [2], [1, 0]
    data = sharding.get_serialized_proto_from_hlo_sharding(xla_client.HloSharding.from_proto(tiled))
    assert sharding.get_op_sharding_from_serialized_proto(data).tile_assignment_devices == [1, 0]
    assert pxla.are_op_shardings_equal(sharding.get_hlo_sharding_from_serialized_proto(data), tiled)
    replicated = xla_client.OpSharding()
    assert [pxla.is_op_sharding_replicated(each) for each in (tiled, replicated)] == [False, True]
    assert not pxla.are_op_shardings_equal(tiled, replicated)


@calls("jax.lax.FftType")
def test_either_spelling_names_a_fourier_transform():
    for kinds in (jax.lax.FftType, xla_client.FftType):
        assert jax.lax.fft(np.ones(4, np.float32), kinds.RFFT, (4,)).tolist() == [4, 0, 0]


def test_the_runtimes_error_is_caught_under_every_spelling():
    from compat.jax.lib.xla_extension import XlaRuntimeError

    assert XlaRuntimeError is jax.errors.JaxRuntimeError is xla_client.XlaRuntimeError
    with pytest.raises(XlaRuntimeError, match="no_such_option"):
        jax.jit(abs).lower(1.0).compile({"no_such_option": True})


@calls("jax.random.threefry_2x32")
def test_the_threefry_hash_under_every_spelling():
    zeros = np.zeros(2, np.uint32)
    for module in (jax.extend.random, jax.prng, jax.random):
        assert module.threefry_2x32(zeros, zeros).tolist() == [0x6B200159, 0x99BA4EFE]
