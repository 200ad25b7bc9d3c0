"""The JVP and transpose rules of an op's primitive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax

from .._dispatch.autodiff import UndefinedPrimal, Zero, instantiate_zeros
from .._dispatch.mesh_types import has_sharded_rows, sharded_like
from .._dispatch.primitives import mapped_aval, typeof
from .call import Call, Level
from .results import spec_of
from .tangents import Rule, checked_tangent, is_zero, sum_tangents, zero_tangent


class Derivatives:
    """Holds the user's rules, which are written for one row, and applies them to any call."""

    def __init__(self, name: str, bind: Callable[..., list[Any]]) -> None:
        self._name = name
        self._bind = bind
        self.input_rules: Sequence[Rule | None] | None = None
        self.jvp_rule: Rule | None = None
        self.transpose_rule: Rule | None = None
        self.vjp_rule: Rule | None = None  # Has the form of `forward_mode`.
        self.reference: Rule | None = None  # reference(call, *inputs), for any batch.

    @property
    def has_forward_mode(self) -> bool:
        return (self.jvp_rule, self.input_rules, self.reference) != (None, None, None)

    def jvp(
        self, primals: Sequence[Any], tangents: Sequence[Any], *, call: Call
    ) -> tuple[list[Any], list[Any]]:
        if all(map(is_zero, tangents)) or call.results.is_empty:
            outputs = self._bind(*primals, call=call)
            return outputs, list(map(zero_tangent, outputs))
        has_own_rule = (self.jvp_rule, self.input_rules, self.vjp_rule) != (None, None, None)
        if call.batch and has_own_rule:
            return self._jvp_of_batch(primals, tangents, call)
        return (self.vjp_rule or self.forward_mode)(primals, tangents, call)

    def forward_mode(
        self, primals: Sequence[Any], tangents: Sequence[Any], call: Call
    ) -> tuple[list[Any], list[Any]]:
        name = self._name
        if self.jvp_rule is not None:
            source = "the JVP rule"
            pair = self.jvp_rule(
                call.arguments(primals), call.like_arguments(tangents), **call.keywords
            )
            if not isinstance(pair, (list, tuple)) or len(pair) != 2:
                raise TypeError(f"{name}: {source} must return a pair, (outputs, output tangents).")
            outputs = checked_outputs(name, source, pair[0], call)
            results = call.results.unpack(name, source, pair[1])
        elif self.input_rules is not None:
            outputs, rules = self._bind(*primals, call=call), self.input_rules
            return outputs, sum_tangents(
                name, rules, primals, tangents, outputs, call.keywords, call
            )
        elif self.reference is not None:
            source, outputs = "the reference", self._bind(*primals, call=call)
            live = [i for i, tangent in enumerate(tangents) if not is_zero(tangent)]
            function = _as_function_of(live, self.reference, call, primals)
            _, results = jax.jvp(function, [primals[i] for i in live], [tangents[i] for i in live])
        else:
            raise NotImplementedError(
                f"{name} has no derivative. Give it one with op.defjvp, op.defvjp, "
                "op.def_jvp_rule or reference=, or wrap its inputs in jax.lax.stop_gradient."
            )
        zeros = map(zero_tangent, outputs)
        return outputs, [checked_tangent(name, source, *both) for both in zip(results, zeros)]

    def _jvp_of_batch(
        self, primals: Sequence[Any], tangents: Sequence[Any], call: Call
    ) -> tuple[list[Any], list[Any]]:
        level, row_call = call.peel()

        def row(primals: list[Any], tangents: list[Any]) -> tuple[list[Any], list[Any]]:
            outputs, results = self.jvp(primals, _restore_zeros(tangents, primals), call=row_call)
            return outputs, _drop_zeros(results)

        outputs, results = jax.vmap(row, in_axes=(level.axes, level.axes))(
            list(primals), _drop_zeros(tangents)
        )
        return outputs, _restore_zeros(results, outputs)

    def transpose(self, cotangents: Sequence[Any], *inputs: Any, call: Call) -> list[Any]:
        if all(map(is_zero, cotangents)):
            return [zero_tangent(x) if _is_linear(x) else None for x in inputs]
        if self.transpose_rule is None:
            results = self._transpose_reference(cotangents, inputs, call)
        elif call.batch:
            return self._transpose_of_batch(cotangents, inputs, call)
        else:
            given = call.results.pack(cotangents), *call.arguments(inputs)
            results = self.transpose_rule(*given, **call.keywords)
            results = list(results) if isinstance(results, (list, tuple)) else [results]
            if len(results) != len(given) - 1:
                raise TypeError(
                    f"{self._name}: the transpose rule returned {len(results)} value(s) for "
                    f"{len(given) - 1} input(s). Return one per input, with None for those that "
                    "are known."
                )
            results = call.leaves(self._name, "the transpose rule", results)
        return [
            checked_tangent(self._name, f"the transpose rule, for input {i},", ct, zero_tangent(x))
            if _is_linear(x)
            else None
            for i, (ct, x) in enumerate(zip(results, inputs))
        ]

    def _transpose_reference(
        self, cotangents: Sequence[Any], inputs: Sequence[Any], call: Call
    ) -> list[Any]:
        if self.reference is None:
            raise NotImplementedError(
                f"{self._name} is applied to a tangent, so reverse mode needs its transpose. "
                "Give it one with op.def_transpose_rule or reference=, or use op.defvjp."
            )
        linear = [i for i, x in enumerate(inputs) if _is_linear(x)]
        live = [i for i, cotangent in enumerate(cotangents) if not is_zero(cotangent)]
        function = _as_function_of(linear, self.reference, call, inputs)

        def live_outputs(*values: Any) -> list[Any]:
            outputs = function(*values)
            return [sharded_like(outputs[i], typeof(cotangents[i])) for i in live]

        examples = [instantiate_zeros(zero_tangent(inputs[i])) for i in linear]
        results = jax.linear_transpose(live_outputs, *examples)([cotangents[i] for i in live])
        return [dict(zip(linear, results)).get(i) for i in range(len(inputs))]

    def _transpose_of_batch(
        self, cotangents: Sequence[Any], inputs: Sequence[Any], call: Call
    ) -> list[Any]:
        level, row_call = call.peel()

        def row(row_cotangents: list[Any], known: list[Any]) -> list[Any]:
            row_cotangents = [
                Zero(mapped_aval(level.size, 0, _as_zero(whole).aval)) if part is None else part
                for part, whole in zip(row_cotangents, cotangents)
            ]
            row_inputs = [
                UndefinedPrimal(mapped_aval(level.size, axis, x.aval)) if part is None else part
                for part, x, axis in zip(known, inputs, level.axes)
            ]
            return _drop_zeros(self.transpose(row_cotangents, *row_inputs, call=row_call))

        results = _gather_rows(row, level, _drop_zeros(cotangents), inputs)
        return [
            zero_tangent(x) if _is_linear(x) and ct is None else ct
            for ct, x in zip(results, inputs)
        ]


def checked_outputs(name: str, source: str, result: Any, call: Call) -> list[Any]:
    """Return the op's own outputs, as a rule gave them, once their types are checked."""
    outputs = call.results.unpack(name, source, result)
    for output, spec in zip(outputs, call.results.specs):
        if spec_of(typeof(output)) != spec:
            raise TypeError(
                f"{name}: {source} returned the output {spec_of(typeof(output))}, where the op "
                f"gives {spec}. Return the op's own result first."
            )
    return outputs


def _as_function_of(
    indices: Sequence[int], reference: Rule, call: Call, inputs: Sequence[Any]
) -> Rule:
    def function(*values: Any) -> list[Any]:
        given = dict(zip(indices, values))
        return reference(call, *(given.get(i, x) for i, x in enumerate(inputs)))

    return function


# Past this many cells, the cotangents of shared inputs are summed row by row, not stacked first.
_MOST_STACKED_CELLS = 2**22


def _gather_rows(
    row: Callable[[list[Any], list[Any]], list[Any]],
    level: Level,
    cotangents: list[Any],
    inputs: Sequence[Any],
) -> list[Any]:
    """Stack the rows' cotangents for each mapped input, and sum them for each shared one."""
    known = [None if _is_linear(x) else x for x in inputs]
    shared_cells = sum(x.aval.size for x in level.shared_of(inputs) if _is_linear(x))
    cells = level.size * shared_cells
    rows = (cotangents, level.rows_of(known))
    is_small = not isinstance(cells, int) or cells <= _MOST_STACKED_CELLS or level.size == 1
    if is_small or any(map(has_sharded_rows, jax.tree_util.tree_leaves(rows))):
        stacked = jax.vmap(row, in_axes=(0, level.axes))(cotangents, known)
        sums = [None if ct is None else ct.sum(axis=0) for ct in level.shared_of(stacked)]
        return level.merge(stacked, sums)

    def add_row(sums: list[Any], rows: tuple[list[Any], list[Any]]) -> tuple[Any, Any]:
        results = row(rows[0], level.merge(rows[1], known))
        return jax.tree_util.tree_map(jax.lax.add, sums, level.shared_of(results)), level.rows_of(
            results
        )

    first = jax.tree_util.tree_map(lambda x: x[0], rows)
    template = level.shared_of(row(first[0], level.merge(first[1], known)))
    zeros = jax.tree_util.tree_map(jax.numpy.zeros_like, template)
    sums, stacked = jax.lax.scan(add_row, zeros, rows)
    return level.merge(stacked, sums)


def _is_linear(value: Any) -> bool:
    return isinstance(value, UndefinedPrimal)


def _as_zero(tangent: Any) -> Any:
    return tangent if isinstance(tangent, Zero) else zero_tangent(tangent)


def _drop_zeros(tangents: Sequence[Any]) -> list[Any]:
    return [None if is_zero(tangent) else tangent for tangent in tangents]


def _restore_zeros(tangents: Sequence[Any], primals: Sequence[Any]) -> list[Any]:
    return [zero_tangent(x) if t is None else t for t, x in zip(tangents, primals)]
