"""What takes the place of the taichi kernels in brainpy 2.5 and 2.6."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from .._names.version_text import numbers
from .hooks import Swap

# The operators that were taichi's. The rest of these modules runs as it is.
_OPERATORS = {
    "event": "csrmv",
    "sparse": "csrmv",
    "jitconn": "mv_prob_homo mv_prob_uniform mv_prob_normal "
    "event_mv_prob_homo event_mv_prob_uniform event_mv_prob_normal",
}
OPERATOR_HOMES = [
    f"brainpy.{package}.{name}" for package in ("math", "_src.math") for name in _OPERATORS
]


class _AbsentTaichi:
    """Lets kernels be defined. Each attribute is another such object, and so is a call's result."""

    __version__ = (1, 7, 0)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._decorate if name in ("kernel", "func") else self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    @staticmethod
    def _decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        def kernel(*args: Any, **kwargs: Any) -> NoReturn:
            raise ModuleNotFoundError(
                f"{function.__name__} is a taichi kernel, and taichi 1.7.0 is not installed. It "
                "has no build for Python 3.12 or later. Write the kernel for numba."
            )

        vars(kernel).update(_is_wrapped_kernel=True, __wrapped__=function)
        return kernel


def absent_taichi(module: Any) -> Iterator[Swap]:
    """brainpy 2.5 imports taichi outright. The releases that can do without it take a flag."""
    find_taichi = vars(module).get("import_taichi")
    is_demanded = find_taichi and not inspect.signature(find_taichi).parameters
    if is_demanded and not importlib.util.find_spec("taichi"):
        yield Swap(module, "taichi", _AbsentTaichi())


def ready_operators(module: Any) -> Iterator[Swap]:
    version = numbers(getattr(sys.modules.get("brainpy"), "__version__", "")) or ()
    if version[:2] in ((2, 5), (2, 6)):
        name = module.__name__.rpartition(".")[2]
        ours = importlib.import_module(f"..brainpy.{name}", __package__)
        yield from (Swap(module, each, getattr(ours, each)) for each in _OPERATORS[name].split())


def plasticity(module: Any) -> Iterator[Swap]:
    """brainpy 2.6 leaves None for the ops that change a layer's weights at a spike."""
    updates: dict[str, Callable[..., tuple[Any, Any]]] = {
        "dense_on_pre_prim": lambda w, spike, trace: (spike[:, None], trace),
        "dense_on_post_prim": lambda w, spike, trace: (spike, trace[:, None]),
        "coo_on_pre_update_prim": lambda w, pre, post, spike, trace: (spike[pre], trace[post]),
        "csr_on_pre_update_prim": _by_rows,
        "csc_on_post_update_prim": _by_columns,
    }
    for name, spread in updates.items():
        if vars(module).get(name, True) is None:
            yield Swap(module, name, _clipped_update(spread))


def _clipped_update(spread: Callable[..., tuple[Any, Any]]) -> Callable[..., list[Any]]:
    """``spread(weights, *inputs)`` gives each weight's spike and its change."""

    def update(*inputs: Any, outs: Any) -> list[Any]:
        import jax.numpy as jnp

        from ..brainpy._ready import as_array

        weights, *others, low, high = map(as_array, inputs)
        spikes, changes = spread(weights, *others)
        changed = jnp.minimum(jnp.maximum(weights + changes, low[0]), high[0])
        return [jnp.where(spikes != 0, changed, weights).astype(weights.dtype)]

    return update


def _by_rows(weights: Any, indices: Any, indptr: Any, spikes: Any, trace: Any) -> tuple[Any, Any]:
    from ..brainpy.sparse import csr_to_coo

    rows, columns = csr_to_coo(indices, indptr)
    return spikes[rows], trace[columns]


def _by_columns(
    weights: Any, indices: Any, indptr: Any, order: Any, spikes: Any, trace: Any
) -> tuple[Any, Any]:
    spikes, changes = _by_rows(weights, indices, indptr, spikes, trace)
    return spikes.at[order].set(spikes), changes.at[order].set(changes)
