"""jax.random: the same key gives the same draws from our samplers as from JAX's own."""

import numpy as np
import pytest

from compat import jax
from compat.jax import dtypes, random

from .calls import calls
from .values import assert_values


@calls(*(f"jax.random.{name}" for name in ("PRNGKey", "key", "wrap_key_data", "key_dtype")))
@calls(*(f"jax.random.{name}" for name in ("key_impl", "clone", "threefry2x32_key")))
def test_keys_of_each_generator():
    rbg = random.key_dtype("rbg")

    def cases():
        key = random.key(7, impl="rbg")
        data = random.key_data(key)
        copies = [
            random.clone(key),
            random.key(7, dtype=rbg),
            random.wrap_key_data(data, dtype=rbg),
            random.wrap_key_data(data, impl=random.key_impl(key)),
        ]
        assert [str(copy.dtype) for copy in copies] == ["key<rbg>"] * 4
        return {
            "typed": ([random.key_data(copy) for copy in copies], [[0, 7, 0, 7]] * 4),
            "raw": (random.PRNGKey(7, impl="rbg"), [0, 7, 0, 7]),
            "default": (random.key_data(random.wrap_key_data(random.PRNGKey(7))), [0, 7]),
            "by name": (random.threefry2x32_key(7), [0, 7]),
        }

    assert_values(cases)
    with pytest.raises(ValueError, match="rbg"):
        random.key(0, impl="mersenne")


@calls("jax.random.rbg_key", "jax.random.unsafe_rbg_key")
@pytest.mark.parametrize("name", ["rbg", "unsafe_rbg"])
def test_a_raw_key_needs_its_generator_to_be_the_default(name):
    make = getattr(random, f"{name}_key")
    with pytest.raises(RuntimeError, match="default"):
        make(7)
    with jax.default_prng_impl(name):
        assert jax.jit(make)(7).tolist() == [0, 7, 0, 7]


@calls("jax.dtypes.issubdtype", "jax.dtypes.prng_key", "jax.dtypes.extended")
def test_a_typed_key_is_told_from_a_raw_one():
    for issubdtype in (dtypes.issubdtype, jax.numpy.issubdtype):
        assert issubdtype(random.key_dtype(), dtypes.prng_key)
        assert issubdtype(random.key_dtype(), dtypes.extended)
        assert issubdtype(dtypes.prng_key, dtypes.extended)
        assert not issubdtype(np.dtype("uint32"), dtypes.prng_key)
        assert issubdtype(jax.numpy.bfloat16, np.floating)


@pytest.fixture
def first_streams():
    """The default of this setting changed in 0.5.0, and every stream with it."""
    before = jax.config.jax_threefry_partitionable
    jax.config.update("jax_threefry_partitionable", False)
    yield
    jax.config.update("jax_threefry_partitionable", before)


@calls(*(f"jax.random.{n}" for n in ("lognormal", "triangular", "shuffle", "rademacher")))
@pytest.mark.usefixtures("first_streams")
def test_samplers_draw_what_jaxs_own_draw():
    def cases():
        key = np.uint32([0, 7])
        return {
            "lognormal": (random.lognormal(key, 0.5, (2,)), [0.42932954, 2.2316475]),
            "triangular": (
                random.triangular(key, 0, np.float32([1, 3]), 4),
                [0.42620435, 3.5344076],
            ),
            "shuffle": (random.shuffle(key, np.arange(6).reshape(3, 2)), [[4, 5], [0, 1], [2, 3]]),
            "rademacher": (random.rademacher(key), -1),
        }

    assert_values(cases)


@calls("jax.random.binomial")
@pytest.mark.usefixtures("first_streams")
def test_binomial_draws_what_jaxs_own_draws():
    n = np.float32([8, 8.9, 50, 1000, 10000, 0, 5, 5, np.inf, -1, 5, 5])
    p = np.float32([0.3, 0.9, 0.5, 0.97, 0.2, 0.5, 0, 1, 0.5, 0.5, 1.5, np.nan])
    draws = np.asarray(random.binomial(np.uint32([0, 7]), n, p, (40, 12)))
    np.testing.assert_array_equal(draws[:, :5].sum(0), [108, 298, 978, 38789, 80039])
    np.testing.assert_array_equal(draws[0, 5:], [0, 0, 5, np.inf, np.nan, np.nan, np.nan])
