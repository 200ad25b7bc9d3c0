"""Which trace is running. To 0.4.35, JAX kept a stack of them in place of a current one."""

from __future__ import annotations

import inspect
import weakref
from collections.abc import Callable
from typing import Any

from ...._dispatch.choices import first_found
from ...._python.pickling import reduce_to_path

_core = first_found("trace state", "jax._src:core")
_HAS_STACK = hasattr(_core, "MainTrace")


def _state() -> Any:
    return _core.thread_local_state.trace_state


class _TraceContext:
    """The parts of ``trace_ctx`` that a stack of traces can answer. They are read-only."""

    __slots__ = ()

    @property
    def trace(self) -> Any:
        main = _state().trace_stack.stack[-1]
        # JAX makes a new object at each request, and callers compare traces by identity.
        traces = vars(main).setdefault("traces_by_sublevel", {})
        return traces.setdefault(_core.cur_sublevel().level, main.with_cur_sublevel())

    def is_top_level(self) -> bool:
        return _core.trace_state_clean()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to_path("jax.core.trace_ctx")


trace_ctx = _TraceContext()


def current_trace() -> Any:
    """Return the trace that would process a primitive now."""
    return trace_ctx.trace if _HAS_STACK else _core.trace_ctx.trace


class _OpaqueTraceState:
    """Equal to another exactly when both were taken within the same trace."""

    def __init__(self) -> None:
        self._main = weakref.ref(_state().trace_stack.stack[-1])
        self._sublevel = _core.cur_sublevel().level

    def __eq__(self, other: object) -> bool:
        # Distinct traces at one depth compare equal, but each has a single weak reference.
        same_main = isinstance(other, _OpaqueTraceState) and self._main is other._main
        return same_main and self._sublevel == other._sublevel  # type: ignore[attr-defined]


def adapt_get_opaque_trace_state(own: Any) -> Callable[..., Any] | None:
    if not _HAS_STACK and (
        not own or inspect.signature(own).parameters["convention"].default is None
    ):
        return own

    def get_opaque_trace_state(convention: str | None = None) -> Any:
        """Return a value that equals only those taken within the same trace."""
        if _HAS_STACK and not (own and convention):
            return _OpaqueTraceState()
        return own(convention)

    return get_opaque_trace_state


def nonempty_axis_env_DO_NOT_USE() -> bool:
    """Whether an axis name is bound."""
    return bool(_state().axis_env)


def unsafe_get_axis_names_DO_NOT_USE() -> list[Any]:
    """Return the bound axis names."""
    return [frame.name for frame in _state().axis_env]


def unsafe_am_i_under_a_jit_DO_NOT_USE() -> bool:
    """Whether a jaxpr is being built."""
    return _is_under("DynamicJaxprTrace")


def unsafe_am_i_under_a_vmap_DO_NOT_USE() -> bool:
    """Whether a function is being batched."""
    return _is_under("BatchTrace")


def _is_under(kind: str) -> bool:
    return any(kind in main.trace_type.__name__ for main in _state().trace_stack.stack)
