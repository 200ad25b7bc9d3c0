"""Comparing many small results at the price of one compilation."""

import jax
import numpy as np


def assert_values(cases, *, rtol=1e-5):
    """``cases()`` returns ``{name: (result, expected)}``, and runs under one jit."""
    expected = {}

    def results():
        pairs = cases()
        expected.update({name: pair[1] for name, pair in pairs.items()})
        return {name: pair[0] for name, pair in pairs.items()}

    for name, got in jax.jit(results)().items():
        got, wanted = np.asarray(got), np.asarray(expected[name])
        assert (name, got.shape) == (name, wanted.shape)
        np.testing.assert_allclose(got, wanted, rtol=rtol, err_msg=name)
