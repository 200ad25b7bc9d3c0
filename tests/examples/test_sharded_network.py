import hashlib
import re

import jax
import numpy as np
import pytest

from examples import sharded_network
from examples import spiking_network as model
from tests.helpers import run_python


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    cache = {"COMPAT_CACHE_DIR": str(tmp_path_factory.mktemp("kernels"))}  # For the two workers.
    done = run_python("-m", "examples.sharded_network", "--duration", 30, env=cache)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("The spikes are the same.\n")
    found = re.findall(r"^(.+): (\d+) spikes, digest (\w+); neurons (.+)$", done.stdout, re.M)
    return {name: (int(count), digest, held) for name, count, digest, held in found}


def test_one_device_and_four_give_the_spikes_of_the_plain_network(runs):
    spikes = np.asarray(model.simulation(model.deliver_with_op, model.connect(0), 300, 0)())
    plain = (spikes.sum(), hashlib.sha256(spikes.tobytes()).hexdigest()[:16])
    assert plain[0] > 1000
    assert runs["1 device"] == (*plain, "0:4000")
    assert runs["4 devices"] == (*plain, "0:1000 1000:2000 2000:3000 3000:4000")


def test_two_processes_each_hold_half_and_give_the_same_spikes(runs):
    if not set(sharded_network.GLOO) & set(jax.config.values):
        pytest.skip("no collectives between CPU processes")
    assert runs["process 0"] == (*runs["1 device"][:2], "0:2000")
    assert runs["process 1"] == (*runs["1 device"][:2], "2000:4000")
