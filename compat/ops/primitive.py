"""The JAX primitive behind an op."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from .._dispatch import mesh_types
from .._dispatch.autodiff import jvp_rules, transpose_rules
from .._dispatch.choices import register
from .._dispatch.primitives import Primitive, batching_rules
from .batching import Batching
from .call import Call, Level
from .derivatives import Derivatives
from .gufunc import Gufunc
from .lowerings import Lowerings
from .results import Results, Spec, input_specs, resolve_results
from .split import Split, factors_by_shape
from .static import Static
from .structure import flat, flatten, paired_leaves, without_keys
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
        loop: Gufunc | None = None,
        has_side_effect: bool = False,
    ) -> None:
        self.name = name
        self._out_shapes = out_shapes
        self._aliases = aliases or {}
        self._split = split
        self._loop = loop
        self._has_side_effect = has_side_effect

        self.primitive = primitive = Primitive(name)
        primitive.multiple_results = True
        self._bind_as_given = primitive.bind
        primitive.bind = self._bind_keywords
        if has_side_effect:
            from .._dispatch.side_effects import EFFECT

            primitive.def_effectful_abstract_eval(
                lambda *avals, call: (self._abstract_eval(*avals, call=call), {EFFECT})
            )
        else:
            primitive.def_abstract_eval(self._abstract_eval)
        primitive.def_impl(self._run)
        self._compiled = functools.lru_cache(MOST_CACHED_CALLS)(self._compile)

        self.derivatives = Derivatives(name, self.bind)
        self.batching = Batching(name, self.bind, broadcast)
        self.lowerings = Lowerings(primitive, self.bind, split, broadcast, has_side_effect)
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

    def apply(self, inputs: Sequence[Any], static: Static, outs: Any) -> Any:
        leaves, call = self.make_call(inputs, static, outs)
        return call.results.pack(self.bind(*leaves, call=call))

    def results_of(self, outs: Any, inputs: Sequence[Any], static: Mapping[str, Any]) -> Results:
        rows = inputs if self._loop is None else self._loop.rows(inputs)
        return resolve_results(self.name, outs, rows, static, self._has_side_effect)

    def make_call(self, inputs: Sequence[Any], static: Static, outs: Any) -> tuple[list[Any], Call]:
        """Return the arrays to bind, and the call."""
        input_specs(self.name, inputs)
        source = self._out_shapes if outs is None else outs
        if source is None and self._loop is not None:
            source = self._loop.out_shapes(inputs, static.values)
        if source is None and not self._has_side_effect:
            raise TypeError(
                f"{self.name}: the output shapes are unknown. "
                "Give out_shapes= to the op, or outs= to the call."
            )
        results = self.results_of(source, inputs, static.values)
        batch: tuple[Level, ...] = ()
        if self._loop is not None:
            inputs, batch = self._loop.split_off_batch(inputs, self._aliases)
        leaves, structure = without_keys(*flatten(inputs))
        whole = structure or flat(len(leaves))
        aliases = paired_leaves(self.name, self._aliases, whole, results.outputs)
        call = Call(
            static, results, outs is not None, batch, False, structure, tuple(aliases.items())
        )
        specs = input_specs(self.name, leaves)
        self._check_aliases(call.row_specs(specs), call)
        if self._split is not None:
            # A rule that does not fit should fail on one device too.
            self._split.factors(specs, call)
        return leaves, call

    def _bind_keywords(self, /, *inputs: Any, outs: Any = None, **keywords: Any) -> list[Any]:
        """`bind` for users, who pass static keywords, and for JAX, which passes the call."""
        call = keywords.get("call")
        if isinstance(call, Call):
            if self._has_side_effect:
                from .._dispatch.side_effects import warn_if_scan_may_lose

                warn_if_scan_may_lose(self.name, inputs)
            return self.bind(*inputs, call=call)
        leaves, call = self.make_call(inputs, Static(self.name, keywords), outs)
        return self.bind(*leaves, call=call)

    def _abstract_eval(self, *avals: Any, call: Call) -> list[Any]:
        factors = factors_by_shape if self._split is None else self._split.factors
        specs = call.batched_specs
        return mesh_types.output_avals(
            self.name, avals, specs, lambda: factors(avals, call).sources()
        )

    def _run(self, *inputs: Any, call: Call) -> list[Any]:
        config: Any = jax.config
        tests = {
            "nan": config.jax_debug_nans and jnp.isnan,
            "inf": config.jax_debug_infs and jnp.isinf,
        }
        if not any(tests.values()):
            with jax.disable_jit(False):
                return self._compiled(call)(*inputs)
        # On finding one, jit would run us again to see where it arose, and so on for ever.
        with jax.disable_jit(False), jax.debug_nans(False), jax.debug_infs(False):
            outputs = self._compiled(call)(*inputs)
            for kind, test in tests.items():
                if test and any(test(output).any() for output in outputs):
                    raise FloatingPointError(f"invalid value ({kind}) encountered in {self.name}")
        return outputs

    def _compile(self, call: Call) -> Any:
        return jax.jit(lambda *inputs: self.bind(*inputs, call=call))

    def _check_aliases(self, inputs: Sequence[Spec], call: Call) -> None:
        outputs = call.results.specs
        for source, target in call.aliases:
            if inputs[source] != outputs[target]:
                raise ValueError(
                    f"{self.name}: input {source} is {inputs[source]} and its alias, output "
                    f"{target}, is {outputs[target]}. Give both the same shape and dtype."
                )
