"""The symbolic zero, and the helpers that make or fill one."""

from __future__ import annotations

from typing import Any

from ...._dispatch.autodiff import instantiate_zeros, zero_of
from ...._dispatch.choices import first_found
from ...classes import AdaptedClass
from ..core.avals import typeof

_zeros_like_aval = first_found("zeros of a type", "jax._src.ad_util:zeros_like_aval")


def adapt_zero(own: Any) -> Any:
    if own is None:
        return None
    # from_value (to 0.4.33) kept an integer's dtype, which later releases refuse in a tangent.
    lacking = [name for name in ("from_value", "from_primal_value") if not hasattr(own, name)]
    return AdaptedClass(own, members=dict.fromkeys(lacking, _tangent_zero))


def _tangent_zero(val: Any) -> Any:
    return zero_of(typeof(val))


def zeros_like_jaxval(val: Any) -> Any:
    """Return an array of zeros of a value's type."""
    return _zeros_like_aval(typeof(val))


def instantiate_zeros_aval(aval: Any, tangent: Any) -> Any:
    """Return a tangent as an array. A symbolic zero knows its own type."""
    return instantiate_zeros(tangent)
