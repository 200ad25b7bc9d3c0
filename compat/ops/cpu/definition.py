"""A CPU kernel as its op defines it."""

from __future__ import annotations

import enum
import functools
import inspect
from collections.abc import Mapping
from typing import Any

from ..exported import defined_ops
from ..options import check_callable


def check_kernel(op_name: str, role: str, kernel: Any) -> Any:
    if not inspect.isfunction(getattr(kernel, "py_func", kernel)):
        advice = "Give a plain Python function or a numba.njit function"
        if isinstance(kernel, functools.partial):
            advice += ", and pass its settings as static keywords"
        elif callable(kernel):
            advice = "Call it from a plain Python function that writes to the outputs"
        raise TypeError(f"{op_name}: {role} is a {type(kernel).__name__}. {advice}.")
    return kernel


def is_ufunc(kernel: Any) -> bool:
    """Whether this comes of `numba.vectorize` or `numba.guvectorize`."""
    kind = type(kernel)
    return kind.__name__ in ("DUFunc", "GUFunc") and kind.__module__.partition(".")[0] == "numba"


class KernelForm(enum.Enum):
    """How a kernel takes its arguments. All but the first are brainpy's and brainstate's."""

    NAMED = enum.auto()  # (*inputs, *outputs, **static)
    ARRAYS = enum.auto()  # (*inputs, *outputs)
    ONE_OUTPUT = enum.auto()  # (output, inputs and then every static value)
    OUTPUT_TUPLE = enum.auto()  # (outputs, inputs and then every static value)

    @property
    def is_grouped(self) -> bool:
        return self in (KernelForm.ONE_OUTPUT, KernelForm.OUTPUT_TUPLE)


class KernelDefinition:
    """An op's numba kernel, with its options.

    ``for_builder`` makes handlers for a custom call that a user's builder-style rule emits.
    ``by_dtypes`` makes a ufunc's kernel from the dtypes of a call's arrays.
    """

    def __init__(
        self,
        name: str,
        kernel: Any,
        generator: Any,
        *,
        aliases: Mapping[int, int],
        zero_outputs: bool,
        boundscheck: bool,
        form: KernelForm = KernelForm.NAMED,
        for_builder: bool = False,
        by_dtypes: Any = None,
        scratch: Any = None,
        has_side_effect: bool = False,
    ) -> None:
        if generator is None:
            if by_dtypes is None:
                check_kernel(name, "cpu_kernel", kernel)
        elif kernel is None:
            check_callable(name, "cpu_kernel_generator", generator)
        else:
            raise TypeError(f"{name}: give cpu_kernel or cpu_kernel_generator, not both.")
        self.name = name
        self.kernel = kernel
        self.generator = generator
        self.by_dtypes = by_dtypes
        self.aliases = aliases
        self.zero_outputs = zero_outputs
        self.boundscheck = boundscheck
        self.scratch = scratch
        self.has_side_effect = has_side_effect
        self.form = form
        self.for_builder = for_builder
        # Filled by the lowering: the kernel as captured, by static values and by content.
        self.kernel_for_static: dict[Any, Any] = {}
        self.kernel_for_content: dict[Any, Any] = {}
        defined_ops[id(self)] = self
