"""The earlier shapes, orders and containers of results."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .operands import always
from .restorer import Function, Restorer


def _as_list(own: Function, *args: Any, **kwargs: Any) -> list[Any]:
    return list(own(*args, **kwargs))


LISTS = Restorer(always, _as_list)
LISTS_OF_SEVERAL = Restorer(lambda *arrays: len(arrays) != 1, _as_list)
LU_TUPLE = Restorer(always, lambda own, x: tuple(own(x)))

SORT_COMPLEX = Restorer(
    lambda a: np.ndim(a) > 1, lambda own, a: jnp.moveaxis(own(jnp.moveaxis(a, 0, -1)), -1, 0)
)


def _has_shaped_inverse(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Any = None,
    **_: Any,
) -> bool:
    return return_inverse and axis is None and np.ndim(ar) != 1


FLAT_INVERSE = Restorer(
    _has_shaped_inverse, lambda own, ar, *options, **named: own(jnp.ravel(ar), *options, **named)
)


def _is_typed_cell(element: Any) -> bool:
    is_array = isinstance(element, (jax.Array, np.ndarray))
    return is_array and element.ndim == 0 and not getattr(element, "weak_type", False)


ISSCALAR = Restorer(_is_typed_cell, lambda own, element: False)
