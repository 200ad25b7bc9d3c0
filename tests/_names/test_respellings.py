"""What `migrate` assumes when it writes JAX's own spellings."""

import warnings

import numpy as np
import pytest

from compat._mirror.lookup import ABSENT, own
from compat._mirror.resolve import resolve
from compat._names import respellings
from tests.helpers import run_script


def test_import_jax_loads_the_modules_that_we_count_on():
    present = [path for path in respellings.LOADED_WITH_JAX if own(path) is not ABSENT]
    assert len(present) > 15
    run_script(f"import jax; {', '.join(present)}")


def test_each_successor_is_what_the_mirror_gives_for_the_old_name():
    def core_of(path):
        found = resolve(path)
        return getattr(found, "__name__", type(found).__name__)

    pairs = respellings.SUCCESSORS.items()
    differing = [old for old, new in pairs if core_of(old).strip("_") != core_of(new).strip("_")]
    assert set(differing) <= {"jax.core.get_aval", "jax.sharding.XLACompatibleSharding"}
    assert resolve("jax.core.get_aval")(np.ones(2)).shape == resolve("jax.typeof")(np.ones(2)).shape


@pytest.mark.parametrize(
    ("path", "arguments", "value", "expected"),
    [
        ("jax.numpy.clip", (np.float32([1, 3]),), 2, [[2, 3], [1, 2]]),
        ("jax.numpy.reshape", (np.float32([1, 3]),), (2, 1), [[[1], [3]]]),
        ("jax.numpy.quantile", (np.float32([1, 3]), 0.5), "lower", [1]),
        ("jax.numpy.linalg.matrix_rank", (np.diag([4.0, 0.5]),), 0.9, [1]),
        ("jax.numpy.linalg.pinv", (np.diag([4.0, 0.5]),), 0.9, [[[0.25, 0], [0, 0]]]),
    ],
)
def test_both_names_of_a_keyword_mean_the_same(path, arguments, value, expected):
    for pair, result in zip(respellings.KEYWORDS[path], expected):
        for keyword in pair:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                assert resolve(path)(*arguments, **{keyword: value}).tolist() == result
