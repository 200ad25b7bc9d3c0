"""Where the equations that JAX is now differentiating, transposing or evaluating were made."""

from __future__ import annotations

import functools
import sys
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from types import CodeType, FrameType
from typing import Any

import jax

from .choices import first_found, is_missing
from .release import DESCRIPTION, IS_JAX_KNOWN

_source = first_found("source of an equation", "jax._src.source_info_util:_source_info_context")
# A read of a variable goes on without it: only a marked call needs it, and that refuses.
_IS_FOUND = not is_missing(_source)
# From 0.12.2, a backward rule runs with the equation's traceback moved there.
_HAS_OUTER = _IS_FOUND and hasattr(_source, "outer")


def is_replaying() -> bool:
    """Whether JAX is going through a jaxpr. This is cheap."""
    if not _IS_FOUND:
        return False
    return _source.context.traceback is not None or (_HAS_OUTER and _source.outer is not None)


def replays_finished_call(marks: Container[int]) -> bool:
    """Whether JAX is at an equation that was made in a call which has returned.

    Args:
        marks: The ids of the code objects whose calls count.
    """
    made_in: set[int] = set()
    running: set[int] = set()
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if id(frame.f_code) in marks:
            running.add(id(frame.f_code))
        elif not running:
            made_in.update(key for key in map(id, _origin(frame)) if key in marks)
        frame = frame.f_back
    return not made_in <= running


def _origin(frame: FrameType) -> list[CodeType]:
    """Return the calls that made the equation of one of JAX's interpreters."""
    # JAX's own context has only the innermost equation. That may come from a cached trace, and
    # from 0.9.2 its traceback ends where its trace began.
    if not str(frame.f_globals.get("__name__")).startswith("jax."):
        return []
    if "eqn" not in frame.f_code.co_varnames + frame.f_code.co_cellvars:
        return []
    source: Any = getattr(frame.f_locals.get("eqn"), "source_info", None)
    traceback = getattr(source, "traceback", None)
    return [] if traceback is None else list(traceback.raw_frames()[0])


def require_replays() -> None:
    """Refuse a JAX on which a rule that runs after its call has returned would go unseen."""
    if not (_IS_FOUND and (IS_JAX_KNOWN or sees_late_rules())):
        raise NotImplementedError(
            f"compat cannot tell when {DESCRIPTION} runs a derivative rule, so one that reads a "
            "variable could give a wrong gradient. Upgrade jax-compat, or install a JAX from its "
            "support table."
        )


@functools.cache
def sees_late_rules() -> bool:
    """Try it, since `_origin` reads JAX's local variables, and no look-up can vouch for those."""
    seen: list[bool] = []
    identity = jax.custom_vjp(lambda x: x)

    def marked(x: Any) -> Any:
        return identity(x)

    def backward(_: None, cotangent: Any) -> tuple[Any]:
        seen.append(is_replaying() and replays_finished_call({id(marked.__code__)}))
        return (cotangent,)

    identity.defvjp(lambda x: (x, None), backward)
    with ThreadPoolExecutor(1) as pool:  # A new thread is within none of the caller's traces.
        failure = pool.submit(jax.eval_shape, jax.grad(marked), 1.0).exception()
    return failure is None and seen == [True]
