"""The few libraries that need a part of their own replaced, since no part of JAX's would serve."""

from __future__ import annotations

import importlib.util
import inspect
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NoReturn

from .hooks import Swap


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
                "has no build for Python 3.12 or later. Use a dense layer, or a numba operator."
            )

        vars(kernel).update(_is_wrapped_kernel=True, __wrapped__=function)
        return kernel


def _brainpy_without_taichi(module: Any) -> Iterator[Swap]:
    """brainpy 2.5 imports taichi outright. The releases that can do without it take a flag."""
    find_taichi = vars(module).get("import_taichi")
    is_demanded = find_taichi and not inspect.signature(find_taichi).parameters
    if is_demanded and not importlib.util.find_spec("taichi"):
        yield Swap(module, "taichi", _AbsentTaichi())


def _brainstate_inputs(module: Any) -> Iterator[Swap]:
    """brainstate adds an input to the running trace for each state, by writing to its frame."""
    from .revived import staging

    if staging.HAS_NEW_FRAMES and {"new_jax_trace", "_new_arg_fn"} <= vars(module).keys():
        yield Swap(module, "new_jax_trace", staging.frame_and_trace)
        yield Swap(module, "_new_arg_fn", staging.add_input)


# By the module that each one changes, once that has been imported.
REPAIRS: dict[str, Callable[[ModuleType], Iterator[Swap]]] = {
    "brainpy._src.dependency_check": _brainpy_without_taichi,
    "brainstate.compile._make_jaxpr": _brainstate_inputs,
}
