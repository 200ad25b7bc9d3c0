"""The interface of jax.experimental.export, on the releases that have only jax.export."""

from __future__ import annotations

from typing import Any

import jax

from ...keywords import Function, with_synonyms
from ...lookup import ABSENT, own

_export = own("jax.export.export")


def _old_export(fun_jax: Function, **options: Any) -> Any:
    """Return a function that exports ``fun_jax``, jitted or not, for the given arguments."""
    jitted = fun_jax if hasattr(fun_jax, "lower") else jax.jit(fun_jax)
    return with_synonyms(_export, "platforms", "lowering_platforms")(jitted, **options)


def _call(exported: Any) -> Function:
    """Return the exported function."""
    return exported.call


def _serialize(exp: Any, vjp_order: int = 0) -> bytearray:
    """Return the exported function as bytes."""
    return exp.serialize(vjp_order)


def _unless_present(ours: Function) -> Function:
    return lambda original: original or (None if _export is ABSENT else ours)


export = _unless_present(_old_export)
call = _unless_present(_call)
serialize = _unless_present(_serialize)
