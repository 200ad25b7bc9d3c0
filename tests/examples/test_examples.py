import re

import numpy as np
import pytest

from examples import sparse_solve
from examples import spiking_network as network
from tests.helpers import run_python

HEADER = "%%MatrixMarket matrix coordinate"


@pytest.mark.hazard(18)
def test_the_network_fires_at_its_known_rate_and_matches_plain_jax():
    done = run_python("examples/spiking_network.py", "--duration", 60)
    assert (done.returncode, done.stderr) == (0, "")
    assert "The op equals plain JAX on the spikes of 600 steps." in done.stdout
    rates = [float(rate) for rate in re.findall(r"([\d.]+) Hz", done.stdout)]
    assert len(rates) == 2
    assert all(12 < rate < 40 for rate in rates)


def test_a_step_with_a_wrong_weight_is_noticed(monkeypatch):
    synapses = network.connect(0)
    assert network.largest_step_error(synapses, 200, seed=0) < network.TOLERANCE
    monkeypatch.setattr(network, "WEIGHT", 1.01 * network.WEIGHT)  # The op has read it by now.
    assert network.largest_step_error(synapses, 200, seed=0) > 100 * network.TOLERANCE


def test_plain_jax_delivers_any_number_of_spikes():
    spikes = np.zeros((6, network.NEURONS), bool)
    for row, fired in zip(spikes[1:], [[0], [31, 3999], range(16), range(3190, 3207), range(4000)]):
        row[list(fired)] = True
    assert network.count_disagreements(spikes, network.connect(0)) == 0


def test_the_sparse_solve_gives_the_known_gradients(tmp_path):
    # For A = [[2, 1], [0, 4]], x is (3/8, 1/4) and the gradient by b is (3/16, 1/64).
    path = tmp_path / "a matrix.mtx"
    lines = [
        f"{HEADER} real general",
        "% a comment",
        "2 2 4",
        "2 2 4",
        "1 1 1.5",
        "1 2 1",
        "1 1 .5",
    ]
    path.write_bytes("\r\n".join([*lines, ""]).encode())
    done = run_python("examples/sparse_solve.py", path)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"norm (\S+),", done.stdout) == ["0.450694", "0.0845953", "0.18815"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "is not a file"),
        ("1,2\n3,4\n", "not a valid Matrix Market file"),
        (f"{HEADER} real general\n2 2 1\n3 1 1.0\n", "not a valid Matrix Market file"),
        (f"{HEADER} real general\n2 3 1\n1 1 1.0\n", "needs a square matrix"),
        (f"{HEADER} complex general\n1 1 1\n1 1 1.0 2.0\n", "takes real numbers"),
    ],
)
def test_the_sparse_solve_names_what_is_wrong_with_a_file(tmp_path, text, message):
    path = tmp_path / "input.mtx"
    if text is not None:
        path.write_text(text)
    with pytest.raises(SystemExit, match=message):
        sparse_solve.load(path)
