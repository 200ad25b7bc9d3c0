"""The code that is written for the installed releases, and so must see them as they are."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from types import FrameType

from .._python.fetches import module_of

FOLDER = f"{Path(__file__).parents[1]}{os.sep}"
_PACKAGES = {"jax", "jaxlib", "jax_plugins", "numpy"}
_RELAYS = {"contextlib", "functools"}  # JAX's decorators call through these.


def is_insider(frame: FrameType) -> bool:
    try:
        if _is_in_packages(frame.f_globals["__name__"]):
            return True
    except (KeyError, TypeError):
        pass
    return frame.f_code.co_filename.startswith(FOLDER)


@functools.cache
def _is_in_packages(module: object) -> bool:
    return str(module).partition(".")[0] in _PACKAGES


def outsider(frame: FrameType) -> FrameType:
    """Return the innermost frame of old code, from this one outwards."""
    while frame.f_back and (is_insider(frame) or module_of(frame) in _RELAYS):
        frame = frame.f_back
    return frame
