"""The steps by which old code traces a function to a jaxpr itself."""

from __future__ import annotations

import copy
import functools
import inspect
import sys
from collections.abc import Iterator
from typing import Any

from ..._dispatch.choices import first_found, optional
from ..._dispatch.release import JAX_RELEASE
from ..._mirror.resolve import resolve
from ..hooks import Swap
from .trace_stack import dynamic_trace

_current_source = first_found("current source", "jax._src.source_info_util:current")
_check = optional(
    "check of input types", "jax._src.linear_util:_check_input_type", until=(0, 12, 1)
)

HAS_NEW_FRAMES = JAX_RELEASE >= (0, 4, 36)


def frame_and_trace() -> tuple[Any, Any]:
    trace = dynamic_trace()
    return trace.frame, trace


def add_input(frame: Any, trace: Any, aval: Any) -> Any:
    takes_source = "source_info" in inspect.signature(trace.new_arg).parameters
    return trace.new_arg(aval, *[_current_source()] * takes_source)


def trace_to_jaxpr_final(fun: Any, in_avals: Any, debug_info: Any = None) -> Any:
    return resolve("jax.interpreters.partial_eval.trace_to_jaxpr_dynamic")(fun, in_avals)


def trace_to_jaxpr_dynamic2(fun: Any, debug_info: Any = None) -> tuple[Any, Any, Any]:
    jaxpr, out_avals, consts = trace_to_jaxpr_final(fun, _avals(fun.in_type))
    return jaxpr, tuple((aval, True) for aval in out_avals), consts


def annotate(fun: Any, in_type: Any) -> Any:
    annotated = copy.copy(fun)
    annotated.in_type = in_type
    return annotated


def _avals(in_type: Any) -> tuple[Any, ...]:
    return tuple(each[0] if isinstance(each, tuple) else each for each in in_type)


def input_types_as_pairs() -> Iterator[Swap]:
    """Each input's type came with a flag, which was false only for a dynamic shape."""
    if _check is None:
        return
    check = functools.wraps(_check)(lambda in_type: _check(_avals(in_type)))
    yield Swap(sys.modules[_check.__module__], _check.__name__, check)


def trace_to_jaxpr(fun: Any, pvals: Any, instantiate: Any = False) -> Any:
    return resolve("jax.interpreters.partial_eval.trace_to_jaxpr_nounits")(fun, pvals, instantiate)
