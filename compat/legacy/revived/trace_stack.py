"""The stack of traces that JAX kept to 0.4.35, as a read-only view of the current trace's parents.

Libraries compare levels to tell that a value was made under another transformation than the one
that now uses it, so traces that are running at once must differ in level.
"""

from __future__ import annotations

import threading
import weakref
from typing import Any, NamedTuple

from ..._dispatch.choices import first_found, optional

_context = optional("context of traces", "jax._src.core:trace_ctx", since=(0, 4, 36))
_eval_trace = optional("trace that evaluates", "jax._src.core:eval_trace", since=(0, 4, 36))
_Staging = first_found("trace that stages", "jax._src.interpreters.partial_eval:DynamicJaxprTrace")


class Sublevel(NamedTuple):
    """Only calls that were traced in place raised it, and JAX has none of those now."""

    level: int


def cur_sublevel() -> Sublevel:
    return Sublevel(0)


class MainTrace:
    """One level of the stack. There is one for each trace, so they compare by identity."""

    def __init__(self, level: int, trace_type: type, **payload: Any) -> None:
        self.level, self.trace_type, self.payload = level, trace_type, payload

    def __repr__(self) -> str:
        return f"MainTrace({self.level},{self.trace_type.__name__})"

    def with_cur_sublevel(self) -> Any:
        return self.trace_type(self, cur_sublevel(), **self.payload)


class _Seen(threading.local):
    def __init__(self) -> None:
        self.mains: weakref.WeakKeyDictionary[Any, MainTrace] = weakref.WeakKeyDictionary()


_seen = _Seen()
_BOTTOM = MainTrace(0, type(_eval_trace))


def main_of(trace: Any) -> MainTrace:
    if trace is None or trace is _eval_trace:
        return _BOTTOM
    if isinstance(own := getattr(trace, "tag", None), MainTrace):
        return own
    if trace not in _seen.mains:
        below = main_of(parent := getattr(trace, "parent_trace", None)).level
        if parent is None or parent is _eval_trace:
            # JAX names no parent for a trace that a rule has started. The others still run.
            running = (each for each in _seen.mains if type(each) is _Staging and each.is_valid())
            below = max((_seen.mains[each].level for each in running), default=0)
        _seen.mains[trace] = MainTrace(below + 1, type(trace))
    return _seen.mains[trace]


def running_traces() -> list[Any]:
    """Outermost first."""
    traces = [_context.trace or _eval_trace]
    while traces[-1] is not _eval_trace:
        traces.append(getattr(traces[-1], "parent_trace", None) or _eval_trace)
    return traces[::-1]


def dynamic_trace() -> Any:
    """The trace that takes an operation on constants: the innermost that stages, if any."""
    return next((t for t in reversed(running_traces()) if isinstance(t, _Staging)), _eval_trace)


class TraceMembers:
    sublevel = Sublevel(0)

    @property
    def level(self) -> int:
        return main_of(self).level


class TraceStack:
    __slots__ = ()

    @property
    def stack(self) -> tuple[MainTrace, ...]:
        return tuple(map(main_of, running_traces()))

    @property
    def dynamic(self) -> MainTrace:
        return main_of(dynamic_trace())

    def next_level(self) -> int:
        return self.stack[-1].level + 1


class AxisEnvFrame(NamedTuple):
    name: Any
    size: int
    main_trace: None = None


class TraceState:
    __slots__ = ()
    trace_stack = TraceStack()
    substack = (Sublevel(0),)

    @property
    def axis_env(self) -> tuple[AxisEnvFrame, ...]:
        return tuple(AxisEnvFrame(*axis) for axis in _context.axis_env.axis_sizes.items())


class ThreadLocalState:
    __slots__ = ()
    trace_state = TraceState()


thread_local_state = ThreadLocalState()
