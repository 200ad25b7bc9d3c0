"""The internals that old libraries import, which `legacy.install` puts back."""

import pytest

from compat import legacy

from .calls import calls

# A name that JAX still has warns as it does without us.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def installed():
    with legacy.install():
        yield


@calls("jax._src.api._jvp", "jax._src.api._vjp")
def test_the_private_derivatives_take_a_wrapped_function(installed):
    from jax._src.api import _jvp, _vjp
    from jax.linear_util import wrap_init

    def cube(x):
        return x**3, 7.0

    assert _jvp(wrap_init(cube), (2.0,), (1.0,), has_aux=True) == (8.0, 12.0, 7.0)
    value, pull_back, extra = _vjp(wrap_init(cube), 2.0, has_aux=True, reduce_axes=())
    assert (value, pull_back(2.0), extra) == (8.0, (24.0,), 7.0)


@calls("jaxlib.gpu_sparse.cuda_is_supported", "jaxlib.gpu_sparse.rocm_is_supported")
def test_no_sparse_gpu_helpers_are_promised(installed):
    from jaxlib import gpu_sparse

    assert not gpu_sparse.cuda_is_supported
    assert not gpu_sparse.rocm_is_supported
