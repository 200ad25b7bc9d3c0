"""The functions that SciPy has removed, and that nothing of today's can stand for as it is."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def tri(N: int, M: Any = None, k: int = 0, dtype: Any = None) -> Any:
    if isinstance(M, str):  # The dtype could come second.
        return np.tri(N, k=k, dtype=M)
    return np.tri(N, M, k, bool if dtype is None else dtype)


def simps(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1, even: str | None = None) -> Any:
    """``even`` says which end of an even number of samples gets the trapezoidal rule."""
    from scipy.integrate import simpson, trapezoid

    if even not in (None, "simpson", "avg", "first", "last"):
        raise ValueError(f"even must be 'simpson', 'avg', 'first' or 'last', not {even!r}.")
    if even in (None, "simpson") or np.shape(y)[axis] % 2:
        return simpson(y, x=x, dx=dx, axis=axis)
    y = np.moveaxis(y, axis, -1)
    x = x if x is None else np.moveaxis(x, axis if np.ndim(x) > 1 else 0, -1)

    def over(rule: Callable[..., Any], part: slice) -> Any:
        points = x if x is None else x[..., part]
        return rule(y[..., part], x=points, dx=dx) if y[..., part].shape[-1] > 1 else 0.0

    first = over(simpson, np.s_[:-1]) + over(trapezoid, np.s_[-2:])
    last = over(trapezoid, np.s_[:2]) + over(simpson, np.s_[1:])
    return {"first": first, "last": last, "avg": (first + last) / 2}[str(even)]


def central_diff_weights(Np: int, ndiv: int = 1) -> Any:
    if Np <= ndiv or Np % 2 == 0:
        raise ValueError(f"The number of points must be odd and above {ndiv}, not {Np}.")
    offsets = np.arange(Np) - float(Np // 2)

    def weight(index: int) -> float:
        # The derivative at 0 of the polynomial that is 1 at this point and 0 at the others.
        others = np.delete(offsets, index)
        coefficient = np.atleast_1d(np.poly(others))[-1 - ndiv]
        return math.factorial(ndiv) * coefficient / np.prod(offsets[index] - others)

    return np.array([weight(index) for index in range(Np)])


def derivative(
    func: Callable[..., Any],
    x0: Any,
    dx: float = 1.0,
    n: int = 1,
    args: Sequence[Any] = (),
    order: int = 3,
) -> Any:
    weights = enumerate(central_diff_weights(order, n), -(order // 2))
    return sum(weight * func(x0 + step * dx, *args) for step, weight in weights) / dx**n


def sph_harm(m: Any, n: Any, theta: Any, phi: Any, out: Any = None) -> Any:
    from scipy.special import sph_harm_y

    m, n = np.asarray(m).astype(int), np.asarray(n).astype(int)
    # It saw only the cosine of the polar angle, and had no value where the new one has 0.
    is_folded = (np.asarray(phi) < 0) | (np.asarray(phi) > np.pi)
    polar = np.where(is_folded, np.arccos(np.cos(phi)), phi)
    found = np.where(abs(m) > n, np.nan, sph_harm_y(n, m, polar, theta))
    if out is None:
        return found[()]
    out[...] = found
    return out


OURS: dict[str, Any] = {
    "scipy.integrate.simps": simps,
    "scipy.linalg.tri": tri,
    "scipy.misc.central_diff_weights": central_diff_weights,
    "scipy.misc.derivative": derivative,
    "scipy.special.sph_harm": sph_harm,
}
