"""Each call form that any release of jax.numpy took."""

import jax
import numpy as np
import pytest

from compat.jax import numpy as jnp

from .calls import calls
from .values import assert_values

X = np.float32([3, 1, 3, 8])


@calls("jax.numpy.clip", "jax.numpy.where", "jax.numpy.reshape", "jax.numpy.take_along_axis")
def test_renamed_keywords():
    assert_values(
        lambda: {
            "old": (jnp.clip(a=X, a_min=2, a_max=5), [3, 2, 3, 5]),
            "new": (jnp.clip(X, min=2, max=5), [3, 2, 3, 5]),
            "mixed": (jnp.clip(X, 2, a_max=5), [3, 2, 3, 5]),
            "zero": (jnp.clip(-X, a_min=0), [0, 0, 0, 0]),
            "out": (jnp.clip(X, None, 2, None), [2, 1, 2, 2]),
            "unbounded": (jnp.clip(X), X),
            "where": (jnp.where(condition=X > 2, x=X, y=0), [3, 0, 3, 8]),
            "nonzero": (jnp.where(X > 2, size=2), [[0, 2]]),
            "newshape": (jnp.reshape(X, newshape=(2, 2), order="F"), [[3, 3], [1, 8]]),
            "shape": (jnp.reshape(X, shape=(2, 2), copy=True), [[3, 1], [3, 8]]),
            "take": (jnp.take_along_axis(X[None], np.int32([[3]])), [[8]]),
        }
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: jnp.clip(X, min=0, a_min=1),
        lambda: jnp.clip(a_min=1),
        lambda: jnp.reshape(X, shape=4, newshape=4),
        lambda: jnp.quantile(X, 0.5, q=0.5),
        lambda: jnp.sort(X, order="field"),
    ],
)
def test_a_contradictory_call_is_refused(call):
    with pytest.raises(TypeError):
        call()


@calls("jax.numpy.sort", "jax.numpy.argsort")
def test_sorts_take_every_option_and_stay_stable():
    assert_values(
        lambda: {
            "kind": (jnp.sort(X, -1, "mergesort", None), [1, 3, 3, 8]),
            "stable": (jnp.argsort(X, kind="quicksort", stable=True), [1, 0, 2, 3]),
            "descending": (jnp.sort(X.reshape(2, 2), axis=None, descending=True), [8, 3, 3, 1]),
            "ties": (jnp.argsort(X[:, None], axis=0, descending=True), [[3], [0], [2], [1]]),
        }
    )


@calls(
    *(f"jax.numpy.{n}{m}" for n in ("", "nan") for m in ("quantile", "percentile", "std", "var"))
)
def test_statistics():
    assert_values(
        lambda: {
            "quantile": (jnp.quantile(X, 0.9, interpolation="lower"), 3),
            "percentile": (jnp.percentile(X, 90, method="higher"), 8),
            "nanquantile": (jnp.nanquantile(X, 0.9, 0, None, False, "linear", True, "lower"), [3]),
            "nanpercentile": (jnp.nanpercentile(X, 90, interpolation="midpoint"), 5.5),
            "var": (jnp.var(X, correction=1), X.var(ddof=1)),
            "std": (jnp.std(X, None, None, None, 0, correction=1), X.std(ddof=1)),
            "nanvar": (jnp.nanvar(X, correction=2), X.var(ddof=2)),
            "nanstd": (jnp.nanstd(X, ddof=1), X.std(ddof=1)),
        }
    )
    with pytest.raises(ValueError, match="correction"):
        jnp.var(X, ddof=1, correction=1)


MAKERS = {
    "arange": ((2.0,), [0, 1]),
    "array": ((X[:2],), [3, 1]),
    "asarray": ((X[:2],), [3, 1]),
    "empty": ((0,), []),
    "empty_like": ((X[:0],), []),
    "eye": ((1,), [[1]]),
    "full": ((2, np.float32(7)), [7, 7]),
    "full_like": ((X[:2], np.float32(7)), [7, 7]),
    "linspace": ((0, 1, 2), [0, 1]),
    "ones": ((2,), [1, 1]),
    "ones_like": ((X[:2],), [1, 1]),
    "zeros": ((2,), [0, 0]),
    "zeros_like": ((X[:2],), [0, 0]),
    "fft.fftfreq": ((2,), [0, -0.5]),
    "fft.rfftfreq": ((2,), [0, 0.5]),
}


@calls(*(f"jax.numpy.{name}" for name in MAKERS))
def test_an_array_is_made_on_the_device_asked_for():
    device = jax.devices()[1]
    for name, (arguments, expected) in MAKERS.items():
        make = getattr(jnp.fft, name[4:]) if "." in name else getattr(jnp, name)
        made = make(*arguments, device=device)
        assert (name, made.tolist(), made.devices()) == (name, expected, {device})


def test_copy_gives_a_buffer_of_its_own():
    x = jax.device_put(X)
    copies = [jnp.asarray(x, copy=True), jnp.array(x, None, True, "K", 0)]
    x.delete()
    assert [copy.tolist() for copy in copies] == [[3, 1, 3, 8]] * 2


@calls("jax.numpy.linalg.matrix_rank", "jax.numpy.linalg.pinv", "jax.numpy.linalg.cholesky")
def test_linear_algebra():
    la, scales = jnp.linalg, np.diag(np.float32([4, 1]))
    assert_values(
        lambda: {
            "tol": (la.matrix_rank(scales, tol=2.0), 1),
            "rtol": (la.matrix_rank(scales, rtol=2.0), 1),
            "rcond": (la.pinv(scales, rcond=0.5), [[0.25, 0], [0, 0]]),
            "pinv": (la.pinv(scales, rtol=0.5), [[0.25, 0], [0, 0]]),
            "upper": (la.cholesky(np.float32([[4, 2], [2, 2]]), upper=True), [[2, 1], [0, 1]]),
            "one triangle": (
                la.cholesky(np.float32([[4, 99], [2, 2]]), symmetrize_input=False),
                [[2, 0], [1, 1]],
            ),
        }
    )
