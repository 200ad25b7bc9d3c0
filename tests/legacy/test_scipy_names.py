"""The answers are those of SciPy 1.11, which has all of these functions."""

import numpy as np
import pytest

from compat import legacy
from compat._names.numpy_scipy import DROPPED

pytestmark = pytest.mark.filterwarnings("ignore")  # Old releases warn of their own names.

CUBES = "[0, 1, 8, 27], [0, 1, 2, 3]"
ANSWERS = {
    "linalg.tri(2)": [[True, False], [True, True]],
    "linalg.tri(1, 2, 1, int)": [[1, 1]],
    f"integrate.simps({CUBES})": 20.5,
    f"[integrate.simps({CUBES}, even=e) for e in ('first', 'last', 'avg')]": [21.5, 20.5, 21.0],
    "integrate.simps([[1, 2], [3, 4]], axis=0, even='avg')": [2.0, 3.0],
    "misc.central_diff_weights(5, 2) * 12": [-1.0, 16.0, -30.0, 16.0, -1.0],
    "misc.derivative(lambda x: x**3, 2.0)": 13.0,
    "misc.derivative(lambda x, a: a * x**3, 2.0, 0.5, 2, (2,), 5)": 24.0,
    "special.sph_harm(1, 1, 0.0, [np.pi / 2, -np.pi / 2])": [-0.34549415 + 0j] * 2,
    "special.sph_harm(1.0, 2.0, 0.5, 1.0)": -0.30824046 - 0.16839253j,
    "special.sph_harm(2, 1, 0.5, 1.0)": complex("nan"),
}


@pytest.mark.parametrize("expression", ANSWERS)
def test_removed_scipy_names_give_what_they_gave(expression):
    scope = {"__name__": "old_code", "np": np}
    with legacy.install():
        exec(f"from scipy import integrate, linalg, misc, special\nfound = {expression}", scope)
    found, expected = np.asarray(scope["found"]), np.asarray(ANSWERS[expression])
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, atol=1e-7)


def test_every_dropped_name_can_be_imported():
    with legacy.install():
        for path in DROPPED:
            exec("from {} import {}".format(*path.rsplit(".", 1)), {"__name__": "old_code"})
