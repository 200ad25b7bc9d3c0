"""A primitive as old code knows one, which runs on the machinery of `CustomOp`.

Old code puts rules straight into JAX's tables, and those rules take plain keywords. JAX would
confuse keywords such as 1, 1.0 and True, and from 0.7 refuses lists. So this primitive is only a
key for the tables: binding it binds an op's primitive, whose rules look the user's up.
"""

from __future__ import annotations

import functools
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import jax
import numpy as np

from ..._dispatch.autodiff import jvp_rules, transpose_rules
from ..._dispatch.lowering import lower_fun, register_lowering
from ..._dispatch.primitives import Primitive, ShapedArray, Tracer, batching_rules
from ..._dispatch.rule_tables import own_batching_rule, own_lowering
from .. import options
from ..batching import loop_over_rows
from ..call import Call
from ..cpu import CpuLowering
from ..cpu.definition import KernelForm
from ..primitive import MOST_CACHED_CALLS, OpPrimitive
from ..results import input_specs
from ..static import Static, is_plain, quick_key, static_key
from ..structure import flatten
from ..tangents import Rule
from .rules import fitted, general_batching_rule

PLATFORMS = ("cpu", "cuda", "rocm", "tpu")

# The types of input that are known to need neither unwrapping nor tracing.
concrete_types: set[type] = {bool, int, float, complex, np.ndarray}


class OldPrimitive(Primitive):
    def __init__(self, name: str, shape_rule: Rule, *, multiple_results: bool) -> None:
        super().__init__(options.check_name(name))
        self.multiple_results = multiple_results
        self._op = op = OpPrimitive(name, self._output_shapes)
        self._kernels: dict[str, Rule] = {}
        self._general_batching: Any = None
        op.derivatives.jvp_rule = self._jvp
        op.derivatives.transpose_rule = self._transpose
        op.batching.rule = self._batch
        for platform in PLATFORMS:
            lower = functools.partial(self._lower, platform)
            op.lowerings.set_kernel(platform, lower, handles_batch=True)
        self.def_abstract_eval(shape_rule)

    def __reduce__(self) -> str:
        return self.name  # A copy would have none of the rules in JAX's tables.

    def bind(self, /, *inputs: Any, **params: Any) -> Any:
        key = quick_key(params) if params else ()
        function = self.functions.get(key)
        if function is not None and concrete_types.issuperset(map(type, inputs)):
            return function(*inputs)
        return self.apply(inputs, key, params)

    def apply(self, inputs: Sequence[Any], key: Hashable, params: Mapping[str, Any]) -> Any:
        """As `bind`. ``key`` is None, or is built on the keywords' `quick_key`."""
        inputs = list(map(unwrap, inputs))
        # With no jit in between, rules see concrete values wherever JAX has them.
        if any(isinstance(value, Tracer) for value in inputs):
            return self._bind(Static(self.name, params), *inputs)
        try:
            return self._function_for(key, params)(*inputs)
        except TypeError:
            input_specs(self.name, inputs)  # If jax.jit refused an input, say so in our name.
            raise

    def def_abstract_eval(self, abstract_eval: Rule) -> Rule:
        self._shape_rule = options.check_callable(self.name, "the shape rule", abstract_eval)
        self.forget_traces()
        return super().def_abstract_eval(abstract_eval)

    def set_cpu_kernel(self, kernel: Any, generator: Any, form: KernelForm) -> None:
        self.set_kernel("cpu", cpu_lowering(self.name, kernel, generator, form))

    def set_kernel(self, platform: str, kernel: Rule) -> None:
        """``kernel(context, *operands, call=call)`` lowers any batch, until a rule replaces it."""
        self._kernels[platform] = kernel
        if own_lowering(self, platform) is not None:
            register_lowering(self, _use_the_kernel, platform=platform)
        self.forget_traces()

    def use_general_batching(self) -> None:
        batching_rules[self] = general_batching_rule(self)
        self._general_batching = own_batching_rule(self)

    def forget_traces(self) -> None:
        self._op.forget_programs()
        self.functions: dict[Hashable, Any] = {}  # Jitted, for eager calls.

    def _bind(self, static: Static, *inputs: Any) -> Any:
        if flatten(inputs)[1] is not None:
            raise TypeError(f"{self.name} takes arrays. Convert each list with jnp.asarray.")
        return self._op.apply(inputs, static, None)

    def _function_for(self, key: Hashable, params: Mapping[str, Any]) -> Any:
        functions = self.functions
        # A tuple can be in a key only as an op's outs, which the key describes in full.
        if key is None or not all(is_plain(v) or type(v) is tuple for v in params.values()):
            key = ("content", static_key(self.name, params))
        if (function := functions.get(key)) is None:
            static = Static(self.name, params)

            def apply(*inputs: Any) -> Any:
                return self._bind(static, *inputs)

            apply.__name__ = apply.__qualname__ = self.name
            if len(functions) >= MOST_CACHED_CALLS:
                functions.pop(next(iter(functions.copy()), None), None)
            function = functions[key] = jax.jit(apply, inline=True)
        return function

    def _output_shapes(self, /, *inputs: Any, **params: Any) -> Any:
        return output_shapes(self._shape_rule, self.multiple_results, inputs, params)

    def _jvp(self, primals: Sequence[Any], tangents: Sequence[Any], /, **params: Any) -> Any:
        if self not in jvp_rules:
            raise NotImplementedError(
                f"{self.name} has no derivative. Give it one with defjvp or jvp_translation=, "
                "or wrap its inputs in jax.lax.stop_gradient."
            )
        pair = jvp_rules[self](primals, tangents, **params)
        if isinstance(pair, (list, tuple)) and len(pair) == 2:
            return pair[0], fitted(pair[1], pair[0])
        return pair

    def _transpose(self, cotangent: Any, /, *inputs: Any, **params: Any) -> Any:
        if self not in transpose_rules:
            raise NotImplementedError(
                f"{self.name} is applied to a tangent, so reverse mode needs its transpose. "
                "Give it one with transpose_translation= or def_transpose_rule."
            )
        return fitted(transpose_rules[self](cotangent, *inputs, **params), inputs)

    def _batch(self, inputs: Sequence[Any], axes: Sequence[int | None], /, **params: Any) -> Any:
        if own_batching_rule(self) in (None, self._general_batching):
            return NotImplemented
        # JAX keeps batching rules in several forms, so let it call this one.
        bind = functools.partial(Primitive.bind, self, **params)
        result = jax.vmap(lambda *rows: bind(*rows), tuple(axes))(*inputs)
        return result, [0] * len(result) if self.multiple_results else 0

    def _lower(self, platform: str, context: Any, *operands: Any, call: Call) -> Any:
        rule = own_lowering(self, platform)
        if rule in (None, _use_the_kernel) and platform in self._kernels:
            return self._kernels[platform](context, *operands, call=call)
        rule = rule or own_lowering(self, None)
        if rule is None:
            raise NotImplementedError(
                f"{self.name} has no kernel for {platform}. Give it a kernel or a lowering rule, "
                "or put its inputs on a platform that has one with jax.device_put."
            )
        if call.batch:
            loop = functools.partial(loop_over_rows, self._op.bind, call)
            return lower_fun(loop, multiple_results=True)(context, *operands)
        return rule(context.replace(primitive=self), *operands, **call.keywords)


def _use_the_kernel() -> None:
    """Takes the place in JAX's table of a rule that a kernel has replaced."""


def cpu_lowering(
    name: str, kernel: Any, generator: Any, form: KernelForm, *, for_builder: bool = False
) -> CpuLowering:
    return CpuLowering(
        name,
        kernel,
        generator,
        aliases={},
        zero_outputs=True,
        boundscheck=options.boundscheck_from_environment(),
        form=form,
        for_builder=for_builder,
    )


def output_shapes(
    rule: Rule, multiple_results: bool, inputs: Sequence[Any], params: Mapping[str, Any]
) -> Any:
    """Run a shape rule on abstract values. Several results come back as a list."""
    shapes = rule(*(ShapedArray(x.shape, x.dtype) for x in inputs), **params)
    if isinstance(shapes, (list, tuple)) != bool(multiple_results):
        needed = "a list or tuple of shapes" if multiple_results else "one bare shape"
        raise ValueError(f"multiple_results={multiple_results} needs {needed}, not {shapes!r}.")
    return list(shapes) if multiple_results else shapes


def unwrap(value: Any) -> Any:
    """Return the array in a box such as a `Variable` or brainpy's ``Array``."""
    if isinstance(value, (Tracer, np.ndarray, np.generic)):
        return value
    if isinstance(value, jax.Array) and not hasattr(type(value), "value"):
        concrete_types.add(type(value))
        return value
    inner = getattr(value, "value", value)
    return value if inner is value else unwrap(inner)
