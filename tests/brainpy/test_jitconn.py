import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from compat.brainpy import _random_plain, jitconn
from tests.helpers import kernel_failure, random

WEIGHTS = {"homo": (1.5,), "uniform": (-1.0, 2.0), "normal": (0.5, 2.0)}
SHAPE = (5, 7)
each_distribution = pytest.mark.parametrize("distribution", WEIGHTS)
each_order = pytest.mark.parametrize("by_output", [True, False])
close = functools.partial(assert_allclose, rtol=1e-4, atol=1e-5)


def product(distribution, prefix="", probability=0.5, shape=SHAPE, **options):
    op = getattr(jitconn, f"{prefix}mv_prob_{distribution}")
    return lambda vector, weights=WEIGHTS[distribution]: op(
        vector, *weights, probability, 12345, shape=shape, **options
    )


def matrix(function, columns=SHAPE[1]):
    return np.asarray(jax.vmap(function)(jnp.eye(columns))).T


@each_order
@each_distribution
def test_events_transposes_and_plain_jax_have_one_matrix(distribution, by_output):
    dense = matrix(product(distribution, outdim_parallel=by_output))
    assert 0 < np.count_nonzero(dense) < dense.size
    close(matrix(product(distribution, transpose=True, outdim_parallel=not by_output), 5), dense.T)
    vector = random(7)
    close(product(distribution, "event_", outdim_parallel=by_output)(vector), dense @ (vector != 0))

    weights = tuple(map(np.float32, WEIGHTS[distribution]))
    kind = {"size": 5, "distribution": distribution, "events": False, "by_output": by_output}
    plain = _random_plain.product(jnp.asarray(vector), weights, 3, np.uint32(12345), **kind)
    close(plain, dense @ vector)


@pytest.mark.parametrize("prefix", ["", "event_"])
@each_distribution
def test_gradients_are_those_of_the_dense_matrix(distribution, prefix):
    weights, vector = WEIGHTS[distribution], jnp.array([1.0, 0, 1, 1, 0, 0, 1])
    units = np.eye(len(weights)).tolist()
    parts = [matrix(functools.partial(product(distribution), weights=unit)) for unit in units]

    def dense(vector, weights):
        return sum(weight * part for weight, part in zip(weights, parts)) @ vector

    def gradients(function):
        found = jax.grad(lambda *inputs: (function(*inputs) ** 2).sum(), (0, 1))(vector, weights)
        return np.hstack(jax.tree_util.tree_leaves(found))

    close(gradients(product(distribution, prefix)), gradients(dense))


def test_the_draws_have_their_distributions():
    def entries(distribution):
        dense = matrix(product(distribution, probability=0.1, shape=(300, 400)), 400)
        assert np.count_nonzero(dense) / dense.size == pytest.approx(0.1, abs=0.005)
        return dense[dense != 0]

    uniform, normal = entries("uniform"), entries("normal")
    assert (uniform.min(), uniform.max()) == pytest.approx((-1, 2), abs=0.01)
    assert (normal.mean(), normal.std()) == pytest.approx((0.5, 2), abs=0.15)


def test_a_seed_and_a_probability_may_be_traced():
    def run(probability, seed):
        return jitconn.mv_prob_homo(jnp.ones(7), 1.5, probability, seed, shape=SHAPE)

    close(jax.jit(run)(0.5, 12345), product("homo")(jnp.ones(7)))
    with kernel_failure("conn_prob must be more than 0"):
        jax.jit(run)(0.0, 1).block_until_ready()
    with pytest.raises(ValueError, match=r"conn_prob is -1\. It must be more than 0"):
        run(-1, 1)


def test_a_missing_seed_comes_from_numpy():
    def run():
        return jitconn.mv_prob_uniform(jnp.ones(7), 0.0, 1.0, 0.5, shape=SHAPE).tolist()

    np.random.seed(0)
    first, second = run(), run()
    np.random.seed(0)
    assert run() == first != second


def test_a_traced_probability_gives_the_matrix_of_a_concrete_one():
    def run(probability):
        return jitconn.mv_prob_homo(jnp.ones(2000), 1.0, probability, 3, shape=(4, 2000))

    probabilities = 1 / np.arange(1, 130)
    close(jax.jit(jax.vmap(run))(probabilities), [run(p) for p in probabilities.tolist()])
