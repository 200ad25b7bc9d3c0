"""The tables of builder-style rules, and the parts of `xla_client` that such rules use."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._builder import targets
from ..._builder.translations import Rule, lower_old_rule, lower_rule
from ..._builder.xla_builder import Shape, XlaBuilder, XlaOp, ops
from ..._dispatch.lowering import register_lowering, target_platforms
from ..._dispatch.release import JAXLIB_RELEASE
from ..._dispatch.rule_tables import own_lowering
from ..._python.pickling import reduce_to_path

__all__ = ["XlaBuilder", "XlaOp", "ops"]


def _register(primitive: Any, lower: Rule, platform: str | None) -> None:
    lower.is_translation = True  # type: ignore[attr-defined]
    for target in ("cuda", "rocm") if platform == "gpu" else (platform,):
        # As in JAX's own tables, an MLIR rule for the same platform comes first.
        earlier = own_lowering(primitive, target)
        if earlier is None or hasattr(earlier, "is_translation"):
            register_lowering(primitive, lower, platform=target)


class _Table(dict[Any, Rule]):
    """``table[primitive] = rule``, where ``rule(builder, *operands, **params)`` gives one value."""

    def __init__(self, platform: str | None) -> None:
        self._platform = platform

    def __setitem__(self, primitive: Any, rule: Rule) -> None:
        def lower(context: Any, /, *operands: Any, **params: Any) -> list[Any]:
            is_tuple = primitive.multiple_results
            return lower_old_rule(
                primitive.name, rule, context, operands, params, is_tuple=is_tuple
            )

        _register(primitive, lower, self._platform)
        super().__setitem__(primitive, rule)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._platform is None:
            return reduce_to_path("jax.interpreters.xla.translations")
        return operator.getitem, (backend_specific_translations, self._platform)


class _TablesByPlatform(dict[str, _Table]):
    def __missing__(self, platform: str) -> _Table:
        return self.setdefault(platform, _Table(platform))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to_path("jax.interpreters.xla.backend_specific_translations")


translations = _Table(None)
backend_specific_translations = _TablesByPlatform()


class _TranslationContext(NamedTuple):
    builder: Any
    platform: str


def register_translation(prim: Any, rule: Rule, *, platform: str | None = None) -> None:
    """``rule(context, avals_in, avals_out, *operands, **params)`` lists one value per output."""

    def lower(context: Any, /, *operands: Any, **params: Any) -> list[Any]:
        def with_builder(builder: Any, *values: Any) -> Any:
            translation = _TranslationContext(builder, target_platforms(context)[0])
            return rule(translation, context.avals_in, context.avals_out, *values, **params)

        return lower_rule(prim.name, with_builder, context, operands)

    _register(prim, lower, platform)


class ShapeIndex(tuple[int, ...]):
    """A path into a tuple shape. It is empty for an array."""


def dtype_to_etype(dtype: Any) -> Any:
    return Shape.scalar_shape(np.dtype(dtype)).xla_element_type()


def register_custom_call_target(own: Callable[..., None]) -> Callable[..., None]:
    # From 0.4.25, XLA ends the process when a name is given a second handler.
    if JAXLIB_RELEASE < (0, 4, 25):
        return own

    @functools.wraps(own)
    def register(
        name: str | bytes, fn: Any, platform: str = "cpu", *options: Any, **keywords: Any
    ) -> None:
        if (options[0] if options else keywords.get("api_version", 0)) == 0:
            targets.note_untyped(name.decode() if isinstance(name, bytes) else name, fn, platform)
        own(name, fn, platform, *options, **keywords)

    return register


def register_cpu_custom_call_target(name: str | bytes, fn: Any, platform: str = "cpu") -> None:
    from jaxlib import xla_client

    register_custom_call_target(xla_client.register_custom_call_target)(name, fn, platform)
