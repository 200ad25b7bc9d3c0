"""Run with: ./dev gpu"""

import importlib

import jax
import numpy as np
import pytest

from examples import spiking_network as network
from tests.helpers import assert_equal, random
from tests.pallas import test_pallas as kernels

pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings(kernels.TRITON_NOTICE)]


@pytest.fixture(autouse=True)
def pl():
    if jax.default_backend() != "gpu":
        pytest.skip("no GPU")
    if not kernels.HAS_PALLAS:
        pytest.skip("no Pallas")
    return importlib.import_module("compat.pallas")


def test_a_kernel_with_options_runs_alone_and_under_vmap():
    op, x = kernels.scale(**kernels.BOTH), random(2, 16, 128)
    assert_equal(op(x[0]), 3 * x[0])
    assert_equal(jax.vmap(op)(x), 3 * x)


@pytest.mark.parametrize("example", [kernels.masked_copy, kernels.atomics])
def test_the_helpers_do_what_interpret_mode_does(pl, example):
    def first_output(**options):
        call, *inputs = example(pl, **options)
        return jax.tree_util.tree_leaves(call(*inputs))[0]

    assert_equal(first_output(), first_output(interpret=True))


def test_the_example_counts_the_same_on_the_gpu_and_the_cpu():
    spikes = np.random.default_rng(0).random((4, network.NEURONS)) < 0.05
    inputs = spikes, network.connect(0)
    deliver = jax.jit(jax.vmap(network.deliver_with_op, (0, None)))
    assert_equal(deliver(*inputs), deliver(*jax.device_put(inputs, jax.devices("cpu")[0])))


def test_the_network_fires_at_its_known_rate():
    spikes = network.compile_run(network.step_with_op, network.connect(0), 600, 0)()
    assert 12 < np.mean(spikes) * 1000 / network.STEP < 40
