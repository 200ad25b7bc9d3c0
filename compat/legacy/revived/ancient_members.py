"""What was gone before the census starts, or is Python's own, and old libraries still meet."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from typing import Any

import jax

from ..._mirror.lookup import ABSENT, own
from ..hooks import MemberHook, Swap


def _default_devices(client: Any, count: int) -> list[Any]:
    return client.devices()[:count]


def hooks() -> Iterator[Any]:
    for path, owner, value in [
        ("jax.config.jax_experimental_name_stack", type(jax.config), True),
        ("jax.config.omnistaging_enabled", type(jax.config), True),
        (
            "jaxlib.xla_client.Client.get_default_device_assignment",
            own("jaxlib.xla_client.Client"),
            _default_devices,
        ),
    ]:
        if owner is not ABSENT and not hasattr(owner, name := path.rpartition(".")[2]):
            yield MemberHook(owner, name, path, value)
    if sys.version_info >= (3, 12):
        yield _wrapping_frozen_objects()


def _wrapping_frozen_objects() -> Swap:
    """Python 3.12 copies ``__type_params__`` too, which an old equinox module does not allow."""
    update = functools.update_wrapper

    @functools.wraps(update)
    def update_wrapper(
        wrapper: Any,
        wrapped: Any,
        assigned: Any = functools.WRAPPER_ASSIGNMENTS,
        updated: Any = functools.WRAPPER_UPDATES,
    ) -> Any:
        try:
            return update(wrapper, wrapped, assigned, updated)
        except AttributeError as error:
            if "__type_params__" not in str(error):
                raise
        return update(wrapper, wrapped, [n for n in assigned if n != "__type_params__"], updated)

    return Swap(functools, "update_wrapper", update_wrapper)
