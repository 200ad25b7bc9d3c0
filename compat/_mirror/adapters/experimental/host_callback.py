"""jax.experimental.host_callback: JAX's own to 0.4.33, and ours where that is broken or gone."""

from __future__ import annotations

import enum
import functools
import warnings
from typing import Any

from ...._dispatch.choices import optional
from ...keywords import Function, ignoring

# From 0.4.34 the functions fail unless this flag is set, and from 0.4.35 they only raise.
_legacy_flag = optional(
    "host_callback flag",
    "jax.experimental.host_callback:_HOST_CALLBACK_LEGACY",
    since=(0, 4, 28),
    until=(0, 4, 34),
)
_JAX_HAS_IT = bool(
    optional("host_callback", "jax.experimental.host_callback:outside_call_p", until=(0, 4, 34))
    and (_legacy_flag is None or _legacy_flag.value)
)


class CallbackFlavor(enum.Enum):
    """Accepted and without effect, as in the releases whose host_callback works."""

    IO_CALLBACK = 1
    PURE = 2
    DEBUG = 3


def _choose(name: str, original: Any) -> Any:
    if _JAX_HAS_IT:
        return original
    from . import host_calls

    return getattr(host_calls, name)


def id_tap(original: Function | None) -> Function:
    return ignoring(_choose("id_tap", original), "callback_flavor")


def id_print(original: Function | None) -> Function:
    return ignoring(_choose("id_print", original), "callback_flavor")


def call(original: Function | None) -> Function:
    return ignoring(_choose("call", original), "callback_flavor")


def barrier_wait(original: Function | None) -> Function:
    wait = _choose("barrier_wait", original)
    if not _JAX_HAS_IT:
        return wait

    @functools.wraps(wait)
    def barrier_wait(logging_name: str | None = None) -> None:
        with warnings.catch_warnings():  # It uses an option that its own release deprecates.
            warnings.filterwarnings("ignore", "backend and device argument on jit")
            wait(logging_name)

    return barrier_wait


def stop_outfeed_receiver(original: Function | None) -> Function:
    return _choose("stop_outfeed_receiver", original)


def exception(original: type | None) -> type:
    return _choose("CallbackException", original)
