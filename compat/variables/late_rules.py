"""Refuses a read by a derivative rule that JAX runs after its pure function has returned.

The state may hold tracers that have expired by then, so the rule cannot be given its value.
"""

from __future__ import annotations

import threading
import types
import weakref
from collections.abc import Callable
from typing import Any

from jax import tree_util

from .._dispatch.replay import replays_finished_call, require_replays
from .box_types import describe

# Each has an `index`, keyed by the ids of the variables in a state.
_owners: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


class _Nesting(threading.local):
    depth = 0


_nesting = _Nesting()
# A copy of `_call` for each depth, so that a traceback tells an inner call from an enclosing one.
_callers: dict[int, Any] = {}
_marks: dict[int, types.CodeType] = {}


def watch(owners: Any) -> None:
    _owners[id(owners)] = owners


def _call(fun: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    return fun(*args, **kwargs)


def call_marked(fun: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Call the function, with a mark in the traceback of each equation that it makes."""
    require_replays()
    depth = _nesting.depth
    if depth not in _callers:
        code = _call.__code__.replace()
        _marks[id(code)] = code
        _callers.setdefault(depth, types.FunctionType(code, globals()))
    _nesting.depth = depth + 1
    try:
        return _callers[depth](fun, args, kwargs)
    finally:
        _nesting.depth = depth


def check_read(box: Any) -> None:
    if replays_finished_call(_marks) and not _may_be_copy(box):
        raise ValueError(
            f"{describe(box)} was read after its functionalized function had returned, as by a "
            "custom_vjp or custom_jvp rule, so the read would miss the state. Pass the value to "
            "the custom function as an argument, or take the derivative inside the function."
        )


def _may_be_copy(box: Any) -> bool:
    # A rule gets a copy of a box that is a pytree, if that was an argument or a residual.
    if tree_util.all_leaves([box]):
        return False
    known = (reference() for reference in _owners.valuerefs())
    return not any(owners is not None and id(box) in owners.index for owners in known)
