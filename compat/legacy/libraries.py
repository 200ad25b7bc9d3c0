"""The few libraries that need a part of their own replaced, since no part of JAX's would serve."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import taichi_kernels
from .hooks import Swap


def _brainstate_inputs(module: Any) -> Iterator[Swap]:
    """brainstate adds an input to the running trace for each state, by writing to its frame."""
    from .revived import staging

    if staging.HAS_NEW_FRAMES and {"new_jax_trace", "_new_arg_fn"} <= vars(module).keys():
        yield Swap(module, "new_jax_trace", staging.frame_and_trace)
        yield Swap(module, "_new_arg_fn", staging.add_input)


def _long_salts(module: Any) -> Iterator[Swap]:
    """TensorFlow Probability masks a 512-bit hash with a NumPy integer, which NumPy 2 refuses."""
    own = vars(module).get("fold_in")

    def fold_in(seed: Any, salt: Any) -> Any:
        return own(seed, salt & (2**32 - 1) if isinstance(salt, int) else salt)

    if own is not None:
        yield Swap(module, "fold_in", functools.wraps(own)(fold_in))


# By the module that each one changes, once that has been imported.
REPAIRS: dict[str, Callable[[ModuleType], Iterator[Swap]]] = {
    "brainpy._src.dependency_check": taichi_kernels.absent_taichi,
    "brainpy._src.dnn.linear": taichi_kernels.plasticity,
    **dict.fromkeys(taichi_kernels.OPERATOR_HOMES, taichi_kernels.ready_operators),
    "brainstate.compile._make_jaxpr": _brainstate_inputs,
    "tensorflow_probability.substrates.jax.internal.samplers": _long_salts,
}
