"""Reading the rules that users have put in JAX's tables for a primitive."""

from __future__ import annotations

from typing import Any

from .choices import first_found, is_missing, optional

_MLIR = "jax._src.interpreters.mlir"
_XLA = "jax._src.interpreters.xla"
_BATCHING = "jax._src.interpreters.batching"

_lowerings = first_found("table of lowerings", f"{_MLIR}:_lowerings")
_lowerings_by_platform = first_found(
    "tables of lowerings by platform", f"{_MLIR}:_platform_specific_lowerings"
)
# To 0.4.34, builder-style rules have tables of their own.
_translations = optional("table of translations", f"{_XLA}:_translations", until=(0, 4, 34))
_translations_by_platform = optional(
    "tables of translations by platform", f"{_XLA}:_backend_specific_translations", until=(0, 4, 34)
)
_lower_translation = optional(
    "lowering of translations", f"{_MLIR}:xla_fallback_lowering", until=(0, 4, 34)
)
# The plain table became a write-only view of the fancy one, which came in 0.4.36.
_batchers = [
    first_found("plain batching rules", f"{_BATCHING}:primitive_batchers"),
    optional("fancy batching rules", f"{_BATCHING}:fancy_primitive_batchers", since=(0, 4, 36)),
]


def own_lowering(primitive: Any, platform: str | None) -> Any:
    """Return the rule for exactly this platform, or with None the common one. None if absent."""
    entry = (_lowerings if platform is None else _lowerings_by_platform[platform]).get(primitive)
    if entry is not None:
        return getattr(entry, "rule", entry)  # Rules are wrapped from 0.7.
    if _lower_translation is None:
        return None
    table = _translations if platform is None else _translations_by_platform[platform]
    return _lower_translation(primitive) if primitive in table else None


def own_batching_rule(primitive: Any) -> Any:
    """Return the primitive's batching rule, in whichever form JAX keeps it, or None."""
    readable = [table for table in _batchers if isinstance(table, dict) or is_missing(table)]
    rules = [table.get(primitive) for table in readable]
    return next(filter(None, reversed(rules)), None)
