"""`jax.export`, which is public from 0.4.30."""

from __future__ import annotations

from .choices import first_found, optional

deserialize = first_found("export", "jax.export:deserialize", since=(0, 4, 30))
_allowed_targets = optional(
    "exportable custom calls",
    "jax._src.export._export:_CUSTOM_CALL_TARGETS_GUARANTEED_STABLE",
    since=(0, 4, 29),
)


def allow_export(target: str) -> None:
    if _allowed_targets is not None:
        _allowed_targets.add(target)
