"""`Layout` was a layout with a sharding to 0.6.2, and is the layout alone from 0.7.0."""

from __future__ import annotations

from typing import Any

from ...lookup import ABSENT, own

_layout = own("jax.experimental.layout.Layout")
_HAS_OLD_MEANING = own("jax.experimental.layout.DeviceLocalLayout") is not ABSENT


def device_local_layout(original: Any) -> Any:
    return original or (None if _layout is ABSENT else _layout)


def array_format(original: Any) -> Any:
    return original or (_layout if _HAS_OLD_MEANING and _layout is not ABSENT else None)
