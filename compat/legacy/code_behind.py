"""Loading the code that an entry of the table names."""

from __future__ import annotations

import functools
import importlib
from typing import Any


@functools.cache
def code_behind(by: str) -> Any:
    module, _, name = by.partition(":")
    return getattr(importlib.import_module(f".{module}", __package__), name)
