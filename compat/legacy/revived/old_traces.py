"""Running a subclass of `Trace` that was written for the stack of traces.

Such a trace was chosen by the tracers among an operation's inputs. Now the current trace gets every
operation, so a bridge takes that place, and passes on those that the old trace has no part in.
"""

from __future__ import annotations

import contextlib
import functools
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..._dispatch.choices import first_found, optional
from ..._dispatch.primitives import Tracer
from ..hooks import Swap
from . import equations
from .trace_stack import MainTrace, ThreadLocalState, dynamic_trace, main_of, running_traces

_Trace = first_found("Trace", "jax._src.core:Trace")
_set_current = optional("setting the trace", "jax._src.core:set_current_trace", since=(0, 4, 36))
_context = optional("holder of the trace", "jax._src.core:trace_ctx", since=(0, 4, 36))
_running: set[MainTrace] = set()


class _Bridge(_Trace):  # type: ignore[misc,valid-type]
    def __init__(self, main: MainTrace, is_dynamic: bool) -> None:
        super().__init__()
        self.tag, self.parent_trace, self._is_dynamic = main, running_traces()[-1], is_dynamic
        self.requires_low = getattr(self.parent_trace, "requires_low", True)

    def _is_ours(self, values: Sequence[Any]) -> bool:
        traces = (value._trace for value in values if isinstance(value, Tracer))
        return any(getattr(trace, "tag", None) is self.tag for trace in traces)

    def _process(
        self, method: str, primitive: Any, funs: Sequence[Any], values: Any, params: Any
    ) -> Any:
        if not (self._is_dynamic or self._is_ours(values)):
            with _set_current(self.parent_trace):
                return primitive.bind(*funs, *values, **params)
        # The rule's own operations on plain values must go down, and not come back to it.
        was_dynamic, self._is_dynamic = self._is_dynamic, False
        try:
            with _set_current(self):
                trace = self.tag.with_cur_sublevel()
                tracers = [trace.full_raise(value) for value in values]
                if funs:
                    results = getattr(trace, method)(primitive, *funs, tracers, **params)
                else:
                    params = equations.without_added(primitive, params)
                    results = trace.process_primitive(primitive, tracers, params)
        finally:
            self._is_dynamic = was_dynamic
        return list(map(_lowered, results)) if primitive.multiple_results else _lowered(results)

    def stage_value(self, val: Any) -> Any:
        return val if self._is_ours([val]) else self.parent_trace.stage_value(val)

    def process_primitive(self, primitive: Any, values: Any, params: Any) -> Any:
        return self._process("process_primitive", primitive, (), values, params)

    def process_custom_jvp_call(self, primitive: Any, *rest: Any, **params: Any) -> Any:
        return self._process("process_custom_jvp_call", primitive, rest[:2], rest[2], params)

    def process_custom_vjp_call(self, primitive: Any, *rest: Any, **params: Any) -> Any:
        return self._process("process_custom_vjp_call", primitive, rest[:3], rest[3], params)


def _lowered(value: Any) -> Any:
    return value.full_lower() if isinstance(value, Tracer) else value


@contextlib.contextmanager
def new_main(trace_type: type, dynamic: bool = False, **payload: Any) -> Iterator[MainTrace]:
    if trace_type.__module__.startswith("jax."):
        raise NotImplementedError(
            f"JAX's own {trace_type.__name__} can no longer be started by new_main. "
            "Use a later release of the library that does so."
        )
    main = MainTrace(ThreadLocalState.trace_state.trace_stack.next_level(), trace_type, **payload)
    _running.add(main)
    try:
        with _set_current(_Bridge(main, dynamic)):
            yield main
    finally:
        _running.remove(main)


def _resume(main: MainTrace) -> None:
    """Bridge again where old code makes a trace within a function that another trace called.

    Nothing need undo it: that other trace puts back its own when the function returns.
    """
    traces = running_traces()
    is_bridged = main in map(main_of, traces[traces.index(dynamic_trace()) :])
    if main in _running and not is_bridged:
        _context.set_trace(_Bridge(main, is_dynamic=False))


def new_sublevel() -> contextlib.nullcontext[None]:
    return contextlib.nullcontext()


def raise_as_much_as_possible(value: Any) -> Any:
    """JAX's own traces see every operation now, so only the old ones need a tracer of theirs."""
    traces = running_traces()
    for trace in traces[traces.index(dynamic_trace()) :]:
        is_below = (
            not isinstance(value, Tracer) or main_of(value._trace).level < main_of(trace).level
        )
        if isinstance(trace, _Bridge) and is_below:
            value = trace.tag.with_cur_sublevel().full_raise(value)
    return value


def _full_raise(own: Callable[..., Any]) -> Callable[..., Any]:
    def full_raise(self: Any, value: Any) -> Any:
        if not isinstance(getattr(self, "tag", None), MainTrace):
            return own(self, value)
        if not isinstance(value, Tracer):
            return self.pure(value)
        return value if main_of(value._trace) is self.tag else self.lift(value)

    return full_raise


def old_constructors() -> Iterator[Swap]:
    own_trace, own_tracer = _Trace.__init__, Tracer.__init__

    @functools.wraps(own_trace)
    def start_trace(self: Any, main: Any = None, sublevel: Any = None) -> None:
        own_trace(self)
        if main is not None:
            self.tag = main
            _resume(main)

    @functools.wraps(own_tracer)
    def start_tracer(self: Any, trace: Any, *aval: Any, **named: Any) -> None:
        if aval or named:
            own_tracer(self, trace, *aval, **named)
        else:  # An old tracer has a property for its type.
            self._trace = trace

    def start_plainly(self: Any, trace: Any, aval: Any = ...) -> None:
        """The same with no second call, since this runs for every traced value."""
        self._trace = trace
        if aval is not ...:
            self.aval = aval

    is_plain = own_tracer.__code__.co_names == start_plainly.__code__.co_names
    yield Swap(_Trace, "__init__", start_trace)
    yield Swap(_Trace, "full_raise", _full_raise(_Trace.full_raise))
    if not hasattr(_Trace, "__class_getitem__"):
        yield Swap(_Trace, "__class_getitem__", classmethod(types.GenericAlias))
    if own_tracer.__code__.co_argcount > 2:
        yield Swap(Tracer, "__init__", start_plainly if is_plain else start_tracer)
