"""The lowering rules of an op's primitive, by platform."""

from __future__ import annotations

import functools
import hashlib
import uuid
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import jax
import numpy as np

from .._dispatch.lowering import lower_fun, register_lowering, tag, target_platforms
from .batching import loop_over_rows
from .call import Call
from .split import Split
from .tangents import Rule

_HALVES = (np.dtype(np.float16), np.dtype(jax.dtypes.bfloat16))


class Lowerings:
    """Registers rules of the form ``rule(context, *operands, call=call)``."""

    def __init__(
        self,
        primitive: Any,
        bind: Callable[..., list[Any]],
        split: Split | None,
        broadcast: bool,
        has_side_effect: bool,
    ) -> None:
        self._primitive = primitive
        self._bind = bind
        self._split = split = None if has_side_effect else split
        self._has_side_effect = has_side_effect
        self._broadcast = broadcast
        self._platforms: list[str] = []
        register_lowering(primitive, self._refuse_platform)
        if split is not None:
            from .._dispatch.partitioning import allow_partitioning

            allow_partitioning(primitive)

    def set_fallback(self, rule: Rule) -> None:
        """Serve every other platform. The rule is plain JAX, which XLA can batch and split."""
        register_lowering(self._primitive, rule)

    def set_kernel(
        self,
        platform: str,
        rule: Rule,
        *,
        handles_batch: bool,
        prepare: Rule | None = None,
        can_split: bool = True,
    ) -> None:
        """``prepare(avals, call)`` returns all that the rule's code depends on.

        It also raises what the rule would, before XLA's partitioner could bury the error. A rule
        that has it is numba's, and gets float32 in place of half precision.
        """

        def lower(context: Any, *operands: Any, call: Call) -> Any:
            if prepare and any(a.dtype in _HALVES for a in (*context.avals_in, *context.avals_out)):
                widened = functools.partial(self._in_float32, call)
                return lower_fun(widened, multiple_results=True)(context, *operands)
            if self._has_side_effect and prepare:
                from .._dispatch.side_effects import lower_on_first_device, needs_placing

                if needs_placing(context):
                    whole = functools.partial(self._bind, call=call)
                    return lower_on_first_device(context, whole, operands)
            as_seen = call.without_batch() if self._broadcast else call
            is_whole = call.is_shard or not can_split
            if self._split is not None and not is_whole and _is_partitioned(context):
                content = uuid.uuid4() if prepare is None else prepare(context.avals_in, as_seen)
                return self._lower_split(self._split, context, operands, call, content)
            if as_seen.batch and not handles_batch:
                loop = functools.partial(loop_over_rows, self._bind, call)
                return lower_fun(loop, multiple_results=True)(context, *operands)
            return rule(context, *operands, call=as_seen)

        register_lowering(self._primitive, lower, platform=platform)
        if platform not in self._platforms:
            self._platforms.append(platform)

    def _in_float32(self, call: Call, *inputs: Any) -> list[Any]:
        def widened(dtype: Any) -> Any:
            return np.dtype(np.float32) if dtype in _HALVES else dtype

        specs = call.results.specs
        wide = call.with_specs([spec._replace(dtype=widened(spec.dtype)) for spec in specs])
        outputs = self._bind(*(x.astype(widened(x.dtype)) for x in inputs), call=wide)
        return [output.astype(spec.dtype) for output, spec in zip(outputs, specs)]

    def _lower_split(
        self, split: Split, context: Any, operands: Sequence[Any], call: Call, content: Any
    ) -> Any:
        from .._dispatch.partitioning import partitioned

        def on_shard(shapes: Sequence[tuple[int, ...]]) -> Rule:
            return functools.partial(self._bind, call=call.for_shard(shapes))

        factors = split.factors(context.avals_in, call)
        function = partitioned(context, on_shard, [s.shape for s in call.batched_specs], *factors)
        results = lower_fun(function, multiple_results=True)(context, *operands)
        # The module has only a callback's address in place of the kernel. Without this, JAX's
        # persistent cache could serve the program of another kernel, or of other static values.
        digest = hashlib.sha256(repr((content, factors)).encode()).hexdigest()
        tag(jax.tree_util.tree_leaves(list(results))[0], "compat_content", digest)
        return results

    def _refuse_platform(self, context: Any, *operands: Any, call: Call) -> NoReturn:
        missing = [p for p in target_platforms(context) if p not in self._platforms]
        fix = "cpu_kernel=" if "cpu" in missing else "gpu_kernel_generator="
        raise NotImplementedError(
            f"{self._primitive.name} has no kernel for {' or '.join(missing)} (it has: "
            f"{', '.join(self._platforms) or 'none'}). Give it one with {fix} or reference=, "
            "or put its inputs on a platform that has one with jax.device_put."
        )


def _is_partitioned(context: Any) -> bool:
    from .._dispatch.partitioning import partitioned_devices

    return len(partitioned_devices(context)) > 1
