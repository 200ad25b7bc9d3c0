"""What the two `XLACustomOp` classes have in common, and the functions that give rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ..._dispatch.autodiff import jvp_rules, transpose_rules
from ..._dispatch.lowering import register_lowering
from ..._dispatch.primitives import Primitive, ShapedArray, batching_rules
from .. import custom_op, options
from ..results import resolve_results
from ..static import quick_key
from ..tangents import Rule, check_rules
from .primitive import OldPrimitive, concrete_types
from .rules import general_batching_rule, summed_jvp_rule

R = TypeVar("R", bound=Rule)


class OldCustomOp:
    """An op whose calls give their output shapes, which its rules find in the keyword ``outs``."""

    def __init__(
        self, name: str, batching: Rule | None, jvp: Rule | None, transpose: Rule | None
    ) -> None:
        self.name = name
        self.primitive = OldPrimitive(name, _given_outs, multiple_results=True)
        set_rules(self.primitive, batching, jvp, transpose)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def defjvp(self, *jvp_rules: Rule | None) -> None:
        """Give one rule or None per input: ``rule(tangent, *primals, **keywords)``."""
        defjvp(self.primitive, *jvp_rules)

    def def_jvp_rule(self, fun: R) -> R:
        """``fun(primals, tangents, **keywords)`` returns ``(outputs, output tangents)``."""
        jvp_rules[self.primitive] = options.check_callable(self.name, "a JVP rule", fun)
        return fun

    def def_transpose_rule(self, fun: R) -> R:
        """``fun(cotangents, *inputs, **keywords)`` returns one value per input."""
        transpose_rules[self.primitive] = options.check_callable(self.name, "a transpose rule", fun)
        return fun

    def def_batching_rule(self, fun: R) -> R:
        """``fun(inputs, batch axes, **keywords)`` returns ``(outputs, their batch axes)``."""
        batching_rules[self.primitive] = options.check_callable(self.name, "a batching rule", fun)
        return fun

    def def_xla_translation(self, platform: str, fun: Rule) -> None:
        """``fun(builder, *operands, **keywords)`` returns a tuple of XLA's old builder."""
        set_translation(self.primitive, platform, fun)

    def def_mlir_lowering(self, platform: str, fun: Rule) -> None:
        """``fun(context, *operands, **keywords)`` returns one MLIR value per output."""
        options.check_choice(self.name, "the platform", platform, options.PLATFORMS)
        options.check_callable(self.name, "a lowering rule", fun)
        for target in ("cuda", "rocm") if platform == "gpu" else (platform,):
            register_lowering(self.primitive, fun, platform=target)
        self.primitive.forget_traces()

    def _apply(self, inputs: Sequence[Any], outs: Any, keywords: Mapping[str, Any]) -> list[Any]:
        if not isinstance(outs, (list, tuple)):
            raise TypeError(
                f"{self.name}: outs is a {type(outs).__name__}. Give a list or tuple with one "
                "jax.ShapeDtypeStruct per output, even if there is only one."
            )

        key = quick_key(keywords) if keywords else ()
        try:
            for out in outs:
                key += (out.shape, out.dtype)
            function = self.primitive.functions.get(key)
        except (AttributeError, TypeError):  # No key, or a shape that cannot be in one.
            key = function = None
        if function is not None and concrete_types.issuperset(map(type, inputs)):
            return function(*inputs)
        # The dtypes stay as given, since jax_enable_x64 may differ at the next call.
        pairs = zip(resolve_results(self.name, outs, (), {}).specs, outs)
        avals = tuple(ShapedArray(spec.shape, np.dtype(out.dtype)) for spec, out in pairs)
        return self.primitive.apply(self._operands(inputs), key, {**keywords, "outs": avals})

    def _operands(self, inputs: Sequence[Any]) -> Sequence[Any]:
        """Return the inputs as the rules should get them."""
        return inputs


def _given_outs(*inputs: Any, outs: Any, **keywords: Any) -> Any:
    return outs


def set_rules(
    primitive: OldPrimitive, batching: Rule | None, jvp: Rule | None, transpose: Rule | None
) -> None:
    for table, role, rule in (
        (batching_rules, "batching_translation", batching),
        (jvp_rules, "jvp_translation", jvp),
        (transpose_rules, "transpose_translation", transpose),
    ):
        if rule is not None:
            table[primitive] = options.check_callable(primitive.name, role, rule)


def set_translation(primitive: OldPrimitive, platform: str, rule: Rule) -> None:
    from ..._mirror.resolve import resolve

    options.check_choice(primitive.name, "the platform", platform, options.PLATFORMS)
    options.check_callable(primitive.name, "a translation rule", rule)
    resolve("jax.interpreters.xla.backend_specific_translations")[platform][primitive] = rule
    primitive.forget_traces()


def defjvp(primitive: Any, *jvp_rules: Rule | None) -> None:
    """Give a primitive, with one result or several, one JVP rule or None per input.

    ``rule(tangent, *primals, **keywords)`` returns the outputs' tangents, which are summed.
    """
    if _custom_op_of(primitive) is not None:
        custom_op.defjvp(primitive, *jvp_rules)
    else:
        _set_summed_jvp(_primitive_of("defjvp", primitive), jvp_rules)


def _set_summed_jvp(primitive: Any, rules: Sequence[Rule | None]) -> None:
    check_rules(primitive.name, rules)
    jvp_rules[primitive] = summed_jvp_rule(primitive, rules)


def register_general_batching(prim: Any) -> None:
    """Let `jax.vmap` run a primitive once per row."""
    if (op := _custom_op_of(prim)) is not None:
        op.def_batching_rule(lambda *_, **__: NotImplemented)
    elif isinstance(primitive := _primitive_of("register_general_batching", prim), OldPrimitive):
        primitive.use_general_batching()
    else:
        batching_rules[primitive] = general_batching_rule(primitive)


def _custom_op_of(value: Any) -> Any:
    return value if isinstance(value, custom_op.CustomOp) else getattr(value, "compat_op", None)


def _primitive_of(function: str, value: Any) -> Any:
    primitive = value.primitive if isinstance(value, OldCustomOp) else value
    if not isinstance(primitive, Primitive):
        raise TypeError(
            f"{function} takes a JAX primitive or an XLACustomOp, not a {type(value).__name__}. "
            "For a CustomOpByNumba, pass its .op."
        )
    return primitive
