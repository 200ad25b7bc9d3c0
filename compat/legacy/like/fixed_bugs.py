"""The calls that met a bug of an old release. They are logged, and keep the right result."""

from __future__ import annotations

from typing import Any

import numpy as np

from .operands import is_traced, kind, may_hold
from .restorer import Restorer


def _is_beyond_probability(q: Any) -> bool:
    # Only where it is seen: it is a mistake in the call, and few traced calls make it.
    return not is_traced(q) and may_hold(lambda q: (q < 0) | (q > 1), q)


def _are_integers_close(
    a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, *_: Any, **__: Any
) -> bool:
    def differ_within_tolerance(a: Any, b: Any) -> Any:
        return (a != b) & np.isclose(a, b, rtol, atol)

    return kind(a) in "iu" and kind(b) in "iu" and may_hold(differ_within_tolerance, a, b)


NEGATIVE_GAMMA = Restorer(lambda x: kind(x) == "f" and may_hold(lambda x: (x < 0) & (x % 2 > 1), x))
QUANTILES = {
    "jax.scipy.special.ndtri": Restorer(lambda p: _is_beyond_probability(p)),
    "jax.scipy.stats.norm.ppf": Restorer(lambda q, *_, **__: _is_beyond_probability(q)),
}
CLOSE_INTEGERS = Restorer(_are_integers_close)
NEGATIVE_BITS = Restorer(lambda a, *_, **__: kind(a) == "i" and may_hold(lambda a: a < 0, a))
TRIMMED_MATRICES = Restorer(lambda filt, trim="fb": np.ndim(filt) > 1)
NO_OBSERVATIONS = Restorer(lambda m, *_, **__: np.size(m) == 0)
COSINE_AXES = Restorer(
    lambda x, type=2, s=None, axes=None, norm=None: axes is None and len(s) < np.ndim(x)
)
