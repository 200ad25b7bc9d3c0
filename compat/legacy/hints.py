"""A last line for a script that an error in a library has ended."""

from __future__ import annotations

import sys
from pathlib import Path
from types import TracebackType
from typing import Any

from .._python.fetches import module_of
from .insiders import is_insider
from .like import wanted

_OF_A_CHANGED_JAX = (
    AssertionError,
    AttributeError,
    ImportError,
    RuntimeError,
    TypeError,
    ValueError,
)


def with_hint(show: Any, kind: type, error: BaseException, trace: TracebackType | None) -> None:
    """Where a library met JAX, tell someone who cannot edit it what is left to try."""
    show(kind, error, trace)
    # Where JAX hides its own frames, it says so in a note or a cause.
    said = error, error.__cause__, getattr(error, "__notes__", None)
    library, has_met_jax = None, "jax" in repr(said).lower()
    while trace:
        package = module_of(trace.tb_frame).partition(".")[0]
        if is_insider(trace.tb_frame):
            has_met_jax = True
        elif "site-packages" in Path(trace.tb_frame.f_code.co_filename).parts:
            library = package
        trace = trace.tb_next
    if library and has_met_jax and isinstance(error, _OF_A_CHANGED_JAX):
        ways = [] if wanted.release() else ["--like with the JAX release of its time"]
        ways += [f"a later release of {library}", "`jax-compat check --under-run` on its folder"]
        print(
            f"compat: if {library} was written for an earlier JAX, try {', or '.join(ways)}.",
            file=sys.stderr,
        )
