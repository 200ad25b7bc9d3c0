"""Implementations that JAX traces: a GPU kernel, or the reference."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from .._dispatch.lowering import lower_fun
from .call import Call
from .options import check_callable, run_generator
from .results import input_specs
from .tangents import Rule


class TracedFunction:
    """A JAX function that computes the op. ``make(call)`` returns it for one call."""

    def __init__(self, name: str, role: str, make: Callable[[Call], Rule]) -> None:
        self._name = name
        self._role = role
        self._make = make

    def __call__(self, call: Call, *inputs: Any) -> list[Any]:
        if call.batch:
            level, row_call = call.peel()
            return jax.vmap(lambda *row: self(row_call, *row), tuple(level.axes))(*inputs)
        specs = call.results.specs
        result = self._make(call)(*call.arguments(inputs))
        outputs = call.results.unpack(self._name, self._role, result)
        for index, (got, wanted) in enumerate(zip(_specs(self._name, outputs), specs)):
            if got != wanted:
                raise TypeError(
                    f"{self._name}: {self._role} returned {got} for output {index}, where the "
                    f"output shapes give {wanted}. Make the two agree."
                )
        return outputs

    def lower(self, context: Any, *operands: Any, call: Call) -> Sequence[Any]:
        return lower_fun(lambda *xs: self(call, *xs), multiple_results=True)(context, *operands)


def _specs(name: str, outputs: Sequence[Any]) -> list[Any]:
    return [
        input_specs(name, [x])[0] if hasattr(x, "dtype") or np.isscalar(x) else x for x in outputs
    ]


def gpu_kernel(name: str, generator: Any) -> TracedFunction:
    role = "gpu_kernel_generator"
    check_callable(name, role, generator)

    def make(call: Call) -> Rule:
        kernel = run_generator(name, role, generator, _keywords_for(generator, call))
        return check_callable(name, f"the result of {role}", kernel)

    return TracedFunction(name, "the GPU kernel", make)


def reference_function(name: str, reference: Any) -> TracedFunction:
    check_callable(name, "reference", reference)

    def make(call: Call) -> Rule:
        return lambda *inputs: reference(*inputs, **_keywords_for(reference, call))

    return TracedFunction(name, "the reference", make)


def _keywords_for(function: Any, call: Call) -> dict[str, Any]:
    """Return the static keywords, and the output shapes if the function names ``outs``."""
    try:
        names_outs = "outs" in inspect.signature(function).parameters
    except ValueError:  # A builtin with no signature.
        names_outs = False
    return {**call.static.values, **({"outs": call.results.structs()} if names_outs else {})}
