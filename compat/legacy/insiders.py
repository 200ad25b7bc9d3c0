"""The code that is written for the installed releases, and so must see them as they are."""

from __future__ import annotations

import os
from pathlib import Path
from types import FrameType

from .._python.fetches import module_of

FOLDER = f"{Path(__file__).parents[1]}{os.sep}"
_PACKAGES = {"jax", "jaxlib", "jax_plugins", "numpy"}


def is_insider(frame: FrameType) -> bool:
    package = module_of(frame).partition(".")[0]
    return package in _PACKAGES or frame.f_code.co_filename.startswith(FOLDER)
