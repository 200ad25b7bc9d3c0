"""The JAX primitive behind an op."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import jax

from .._dispatch import mesh_types
from .._dispatch.autodiff import jvp_rules, transpose_rules
from .._dispatch.choices import register
from .._dispatch.primitives import Primitive, batching_rules
from .batching import Batching
from .call import Call
from .derivatives import Derivatives
from .lowerings import Lowerings
from .results import Spec, input_specs, resolve_results
from .split import Split, factors_by_shape
from .static import Static
from .traced import TracedFunction

# How many sets of static values keep their compiled programs, per op.
MOST_CACHED_CALLS = 256


class OpPrimitive:
    """Makes the primitive and registers every rule of it with JAX."""

    def __init__(
        self,
        name: str,
        out_shapes: Any = None,
        aliases: Mapping[int, int] | None = None,
        split: Split | None = None,
        broadcast: bool = False,
    ) -> None:
        self.name = name
        self._out_shapes = out_shapes
        self._aliases = aliases or {}
        self._split = split

        self.primitive = primitive = Primitive(name)
        primitive.multiple_results = True
        self._bind_as_given = primitive.bind
        primitive.bind = self._bind_keywords
        primitive.def_abstract_eval(self._abstract_eval)
        primitive.def_impl(self._run)
        self._compiled = functools.lru_cache(MOST_CACHED_CALLS)(self._compile)

        self.derivatives = Derivatives(name, self.bind)
        self.batching = Batching(name, self.bind, self._aliases, broadcast)
        self.lowerings = Lowerings(primitive, self.bind, split, broadcast)
        register(jvp_rules, primitive, self.derivatives.jvp)
        register(transpose_rules, primitive, self.derivatives.transpose)
        register(batching_rules, primitive, self.batching.batch)
        mesh_types.register_replication_rules(primitive, lambda call: len(call.results.specs))

    def set_reference(self, reference: TracedFunction) -> None:
        self.derivatives.reference = reference
        self.lowerings.set_fallback(reference.lower)

    def forget_programs(self) -> None:
        self._compiled.cache_clear()

    def bind(self, *inputs: Any, call: Call) -> list[Any]:
        return self._bind_as_given(*mesh_types.cast_to_same_varying_axes(inputs), call=call)

    def make_call(self, inputs: Sequence[Any], static: Static, outs: Any) -> Call:
        if outs is None and self._out_shapes is None:
            raise TypeError(
                f"{self.name}: the output shapes are unknown. "
                "Give out_shapes= to the op, or outs= to the call."
            )
        specs = input_specs(self.name, inputs)
        source = self._out_shapes if outs is None else outs
        results = resolve_results(self.name, source, inputs, static.values)
        self._check_aliases(specs, results.specs)
        call = Call(static, results, outs_given=outs is not None)
        if self._split is not None:
            # A rule that does not fit should fail on one device too.
            self._split.factors(specs, call)
        return call

    def _bind_keywords(self, /, *inputs: Any, outs: Any = None, **keywords: Any) -> list[Any]:
        """`bind` for users, who pass static keywords, and for JAX, which passes the call."""
        call = keywords.get("call")
        if not isinstance(call, Call):
            call = self.make_call(inputs, Static(self.name, keywords), outs)
        return self.bind(*inputs, call=call)

    def _abstract_eval(self, *avals: Any, call: Call) -> list[Any]:
        factors = factors_by_shape if self._split is None else self._split.factors
        specs = call.batched_specs
        return mesh_types.output_avals(
            self.name, avals, specs, lambda: factors(avals, call).sources()
        )

    def _run(self, *inputs: Any, call: Call) -> list[Any]:
        with jax.disable_jit(False):
            return self._compiled(call)(*inputs)

    def _compile(self, call: Call) -> Any:
        return jax.jit(lambda *inputs: self.bind(*inputs, call=call))

    def _check_aliases(self, inputs: Sequence[Spec], outputs: Sequence[Spec]) -> None:
        for source, target in self._aliases.items():
            if source >= len(inputs) or target >= len(outputs):
                raise ValueError(
                    f"{self.name}: aliases pairs input {source} with output {target}, but the "
                    f"call has {len(inputs)} input(s) and {len(outputs)} output(s). "
                    "Both are counted from 0."
                )
            if inputs[source] != outputs[target]:
                raise ValueError(
                    f"{self.name}: input {source} is {inputs[source]} and its alias, output "
                    f"{target}, is {outputs[target]}. Give both the same shape and dtype."
                )
