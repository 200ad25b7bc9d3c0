"""brainpy's ``bm.jitconn``: products with a random matrix that is never stored.

A seed gives the matrix that brainpy 2.6.0 drew on a CPU. To get the transpose of a matrix, change
both ``transpose`` and ``outdim_parallel``.
"""

from __future__ import annotations

from typing import Any

from ._random_product import RandomProduct

__all__ = [
    "event_mv_prob_homo",
    "event_mv_prob_normal",
    "event_mv_prob_uniform",
    "mv_prob_homo",
    "mv_prob_normal",
    "mv_prob_uniform",
]


class _Shared(RandomProduct):
    """Each entry has the same weight."""

    def __call__(  # type: ignore[override]
        self,
        vector: Any,
        weight: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(vector, [weight], conn_prob, seed, shape, transpose, outdim_parallel)


class _SharedEvents(RandomProduct):
    """As `mv_prob_homo`, where any value other than 0 is one event."""

    def __call__(  # type: ignore[override]
        self,
        events: Any,
        weight: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(events, [weight], conn_prob, seed, shape, transpose, outdim_parallel)


class _Uniform(RandomProduct):
    """Each entry is uniform from ``w_low`` to ``w_high``."""

    def __call__(  # type: ignore[override]
        self,
        vector: Any,
        w_low: Any,
        w_high: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(
            vector, [w_low, w_high], conn_prob, seed, shape, transpose, outdim_parallel
        )


class _UniformEvents(RandomProduct):
    """As `mv_prob_uniform`, where any value other than 0 is one event."""

    def __call__(  # type: ignore[override]
        self,
        events: Any,
        w_low: Any,
        w_high: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(
            events, [w_low, w_high], conn_prob, seed, shape, transpose, outdim_parallel
        )


class _Normal(RandomProduct):
    """Each entry is normal, with mean ``w_mu`` and deviation ``w_sigma``."""

    def __call__(  # type: ignore[override]
        self,
        vector: Any,
        w_mu: Any,
        w_sigma: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(
            vector, [w_mu, w_sigma], conn_prob, seed, shape, transpose, outdim_parallel
        )


class _NormalEvents(RandomProduct):
    """As `mv_prob_normal`, where any value other than 0 is one event."""

    def __call__(  # type: ignore[override]
        self,
        events: Any,
        w_mu: Any,
        w_sigma: Any,
        conn_prob: Any,
        seed: Any = None,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        outdim_parallel: bool = True,
    ) -> Any:
        return self._apply(
            events, [w_mu, w_sigma], conn_prob, seed, shape, transpose, outdim_parallel
        )


mv_prob_homo = _Shared("homo")
mv_prob_uniform = _Uniform("uniform")
mv_prob_normal = _Normal("normal")
event_mv_prob_homo = _SharedEvents("homo", mv_prob_homo)
event_mv_prob_uniform = _UniformEvents("uniform", mv_prob_uniform)
event_mv_prob_normal = _NormalEvents("normal", mv_prob_normal)
