"""The code that is written for the installed releases, and so must see them as they are."""

from __future__ import annotations

import os
from pathlib import Path
from types import FrameType

from .._python.fetches import module_of

FOLDER = f"{Path(__file__).parents[1]}{os.sep}"
_PACKAGES = {"jax", "jaxlib", "jax_plugins", "numpy"}
_RELAYS = {"contextlib", "functools"}  # JAX's decorators call through these.


def is_insider(frame: FrameType) -> bool:
    package = module_of(frame).partition(".")[0]
    return package in _PACKAGES or frame.f_code.co_filename.startswith(FOLDER)


def outsider(frame: FrameType) -> FrameType:
    """Return the innermost frame of old code, from this one outwards."""
    while frame.f_back and (is_insider(frame) or module_of(frame) in _RELAYS):
        frame = frame.f_back
    return frame
