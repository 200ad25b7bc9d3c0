"""Helpers of batching rules."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from .core.avals import lacking

not_mapped = None


def _mesh_axis_of(own: Any) -> Callable[[Any], dict[str, Any]]:
    """Return a function that passes a mesh axis on, or refuses it where there is none to take."""
    is_taken = "mesh_axis" in inspect.signature(own).parameters

    def keywords(mesh_axis: Any) -> dict[str, Any]:
        if mesh_axis is not None and not is_taken:
            raise lacking(own.__name__, "mesh_axis", "Explicit mesh axes in this helper")
        return {"mesh_axis": mesh_axis} if is_taken else {}

    return keywords


def _has_optional_mesh_axis(own: Any) -> bool:
    parameter = inspect.signature(own).parameters.get("mesh_axis")
    return parameter is not None and parameter.default is None


def adapt_broadcast(own: Any) -> Callable[..., Any] | None:
    if own is None or _has_optional_mesh_axis(own):
        return own
    keywords = _mesh_axis_of(own)

    def broadcast(x: Any, sz: Any, axis: int, mesh_axis: Any = None) -> Any:
        """Repeat an array along a new axis."""
        return own(x, sz, axis, **keywords(mesh_axis))

    return broadcast


def adapt_bdim_at_front(own: Any) -> Callable[..., Any] | None:
    if own is None or _has_optional_mesh_axis(own):
        return own
    keywords = _mesh_axis_of(own)

    def bdim_at_front(x: Any, bdim: int | None, size: Any, mesh_axis: Any = None) -> Any:
        """Move an array's batch axis to the front, or give it one."""
        return own(x, bdim, size, **keywords(mesh_axis))

    return bdim_at_front


def adapt_defreducer(own: Any) -> Callable[..., None] | None:
    if own is None:
        return None
    takes_identity = "ident" in inspect.signature(own).parameters  # It served ragged batches.

    def defreducer(prim: Any, ident: Any = None) -> None:
        """Give a primitive that reduces over ``axes`` its batching rule."""
        own(prim, *([ident] if takes_identity else []))

    return defreducer


def adapt_elementwise_batcher(own: Any) -> Callable[..., Any] | None:
    """Adapt a rule that, from 0.8.3, takes the mapped axis's data second and does not read it."""
    if own is None:
        return None
    takes_axis_data = "axis_data" in inspect.signature(own).parameters

    def batcher(prim: Any, /, *given: Any, **params: Any) -> Any:
        *axis_data, args, dims = given
        return own(prim, *((axis_data or [None]) if takes_axis_data else []), args, dims, **params)

    batcher.__name__ = batcher.__qualname__ = own.__name__
    return batcher
