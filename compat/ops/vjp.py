"""`defvjp`, as a JVP whose tangent map is a second op with the backward rule as its transpose.

Unlike `jax.custom_vjp`, this can stand beside a JVP rule, and it needs no batching of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from .._dispatch.autodiff import instantiate_zeros
from .call import Call
from .derivatives import checked_outputs
from .primitive import OpPrimitive
from .results import Results, spec_of
from .static import Static
from .tangents import Rule, checked_tangent, is_zero, zero_tangent
from .traced import TracedFunction


class _Site:
    """One use of the rule. The tangent op takes the residuals, the primals, then live tangents."""

    def __init__(
        self, call: Call, residuals: Any, primals: Sequence[Any], live: list[int], kept: int
    ) -> None:
        self.call = call
        self.residuals = residuals
        self.input_count = call.count_arguments(len(primals))
        self.live = live
        self.kept = kept  # The primals are kept only where forward mode can use them.
        self.inexact = [i for i, spec in enumerate(call.results.specs) if _is_inexact(spec)]

    def __reduce__(self) -> str:
        return "site"  # As a static keyword, it is compared by identity.

    def __repr__(self) -> str:
        return repr(self.call)


def _is_inexact(spec: Any) -> bool:
    return bool(jax.numpy.issubdtype(spec.dtype, np.inexact))


class VjpRule:
    def __init__(self, op: OpPrimitive, forward: Rule, backward: Rule) -> None:
        self._name = op.name
        self._derivatives = op.derivatives
        self._forward = forward
        self._backward = backward
        self._tangent_op = OpPrimitive(f"{op.name}_tangent")
        self._tangent_op.set_reference(TracedFunction(op.name, "the JVP rule", self._push_forward))
        self._tangent_op.derivatives.transpose_rule = self._pull_back

    def __call__(
        self, primals: Sequence[Any], tangents: Sequence[Any], call: Call
    ) -> tuple[list[Any], list[Any]]:
        source = "defvjp's forward rule"
        pair = self._forward(*call.arguments(primals), **call.keywords)
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError(f"{self._name}: {source} must return a pair, (result, residuals).")
        outputs = checked_outputs(self._name, source, pair[0], call)
        residuals, tree = jax.tree_util.tree_flatten(pair[1])
        live = [i for i, tangent in enumerate(tangents) if not is_zero(tangent)]
        kept = primals if self._derivatives.has_forward_mode else ()
        site = _Site(call, tree, primals, live, len(kept))

        results = list(map(zero_tangent, outputs))
        if site.inexact:
            specs = Results(tuple(spec_of(outputs[i]) for i in site.inexact), list)
            tangent_call = Call(Static(self._name, {"site": site}), specs, outs_given=False)
            inputs = [*residuals, *kept, *(tangents[i] for i in live)]
            for i, tangent in zip(site.inexact, self._tangent_op.bind(*inputs, call=tangent_call)):
                results[i] = checked_tangent(self._name, source, tangent, results[i])
        return outputs, results

    def _pull_back(self, cotangents: Sequence[Any], *inputs: Any, site: _Site) -> list[Any]:
        call, count = site.call, site.residuals.num_leaves
        whole = [np.zeros(spec.shape, jax.dtypes.float0) for spec in call.results.specs]
        for i, cotangent in zip(site.inexact, cotangents):
            whole[i] = instantiate_zeros(cotangent)
        residuals = site.residuals.unflatten(inputs[:count])
        results = self._backward(residuals, call.results.pack(whole), **call.keywords)
        source = "defvjp's backward rule"
        if not isinstance(results, (list, tuple)) or len(results) != site.input_count:
            raise TypeError(
                f"{self._name}: {source} must return a tuple of {site.input_count} value(s): "
                "a cotangent or None for each input."
            )
        results = call.leaves(self._name, source, results)
        known = count + site.kept
        return [None] * known + [
            checked_tangent(self._name, f"{source}, for input {i},", results[i], zero_tangent(x))
            for i, x in zip(site.live, inputs[known:])
        ]

    def _push_forward(self, tangent_call: Call) -> Rule:
        site = tangent_call.static.values["site"]
        if not site.kept:
            raise NotImplementedError(
                f"{self._name} has only a VJP rule, and this is forward mode. "
                "Give it a JVP rule too, with op.defjvp or op.def_jvp_rule, or give it reference=."
            )

        def push(*inputs: Any) -> list[Any]:
            primals = inputs[site.residuals.num_leaves :][: site.kept]
            tangents = list(map(zero_tangent, primals))
            for i, tangent in zip(site.live, inputs[-len(site.live) :]):
                tangents[i] = tangent
            _, results = self._derivatives.forward_mode(primals, tangents, site.call)
            return [instantiate_zeros(results[i]) for i in site.inexact]

        return push
