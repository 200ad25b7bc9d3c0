"""What jax.dtypes gained late."""

from __future__ import annotations

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np

from ...keywords import Function


def canonicalize_dtype(original: Function) -> Function:
    # The two are one flag in one place. Only its name changed, and 0.4.18 warns of the old one.
    def canonicalize_dtype(
        dtype: Any, allow_extended_dtype: bool = False, allow_opaque_dtype: bool | None = None
    ) -> Any:
        return original(dtype, allow_extended_dtype or bool(allow_opaque_dtype))

    return functools.wraps(original)(canonicalize_dtype)


def itemsize_bits(dtype: Any) -> int:
    """The number of bits in one element, which is below eight for some types."""
    if dtype is None:
        raise ValueError("itemsize_bits needs a dtype, not None.")
    if jnp.issubdtype(dtype, np.integer):
        return jnp.iinfo(dtype).bits
    if jnp.issubdtype(dtype, np.floating):
        return jnp.finfo(dtype).bits
    if jnp.issubdtype(dtype, np.complexfloating) or jnp.issubdtype(dtype, np.bool_):
        return 8 * np.dtype(dtype).itemsize
    raise ValueError(f"itemsize_bits needs a dtype of numbers, not {dtype!r}.")
