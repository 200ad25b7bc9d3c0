"""The context manager that turns 64-bit types off."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ...._dispatch.choices import first_found

_setting = first_found("x64 setting", "jax._src.config:enable_x64")


@contextlib.contextmanager
def disable_x64() -> Iterator[None]:
    """Use 32-bit types within a ``with`` block."""
    with _setting(False):
        yield
