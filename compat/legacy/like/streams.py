"""The streams of random numbers."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import jax

from ..hooks import Setting
from .restorer import Restorer

_OPTION = "jax_threefry_partitionable"


def _is_partitionable(*args: Any, **kwargs: Any) -> bool:
    return bool(jax.config.jax_threefry_partitionable)


def _old_default() -> Iterator[Setting]:
    if _OPTION.upper() not in os.environ:  # The old release would have heeded that too.
        yield Setting(jax.config, _OPTION, False)


THREEFRY = Restorer(_is_partitionable, hooks=_old_default)
