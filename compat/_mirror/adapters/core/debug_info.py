"""Where a function came from, which JAX asks for from 0.5.3. It only feeds error messages."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...._dispatch.choices import first_found, is_missing, optional

_REQUIRED = optional("required debug info", "jax._src.core:DebugInfo", since=(0, 5, 3))
IS_REQUIRED = _REQUIRED is not None
DebugInfo = _REQUIRED if IS_REQUIRED else first_found("debug info", "jax._src.core:JaxprDebugInfo")
# Before 0.7.2, None cannot stand for names that are unknown.
TAKES_UNKNOWN_NAMES = not is_missing(DebugInfo) and hasattr(DebugInfo, "with_unknown_names")


def describe(traced_for: str, fun: Any) -> Any:
    """Return the debug info of a function whose arguments and results have no known names."""
    unknown = None if TAKES_UNKNOWN_NAMES or not IS_REQUIRED else ()
    return DebugInfo(traced_for, str(getattr(fun, "__name__", "<unknown>")), unknown, unknown)


def usable(info: Any, traced_for: str, fun: Any) -> Any:
    """Return what this release takes for tracing a function, given debug info or None."""
    if not IS_REQUIRED:
        return None if isinstance(info, DebugInfo) else info  # Tracing had a type of its own.
    if info is None:
        return describe(traced_for, fun)
    return info if TAKES_UNKNOWN_NAMES else info._replace(arg_names=info.arg_names or ())


def debug_info(
    traced_for: str, fun: Callable[..., Any], args: Any, kwargs: Any, **details: Any
) -> Any:
    """Describe a function that is about to be traced. Its arguments are left unnamed."""
    return describe(traced_for, fun)


def partial_eval_debug_info(
    fn: Callable[..., Any], in_tree: Any, out_tree_thunk: Any, has_kwargs: bool, traced_for: str
) -> Any:
    """Describe a function that is about to be traced. Its arguments are left unnamed."""
    return describe(traced_for, fn)
