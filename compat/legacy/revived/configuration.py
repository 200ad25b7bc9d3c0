"""The methods and options that `jax.config` has lost."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import jax

from ..._dispatch.choices import first_found
from ..._dispatch.release import JAX_RELEASE
from ..._names import behaviour
from ..._names.behaviour.kinds import Option
from .. import usage
from ..hooks import MemberHook, Swap

_module = first_found("module of options", "jax._src:config")
_Config = type(jax.config)


def _definer(*names: str) -> Callable[..., Any]:
    """A method that has become a function of the module, under one of these names."""

    def define(self: Any, *args: Any, **kwargs: Any) -> Any:
        function = next(getattr(_module, name) for name in names if hasattr(_module, name))
        return function(*args, **kwargs)

    return define


def _state_definer(kind: str) -> Callable[..., Any]:
    strict, lenient = (
        _definer(f"{k}_state", f"define_{k}_state") for k in (kind, f"optional_{kind}")
    )

    def define(self: Any, *args: Any, **kwargs: Any) -> Any:
        # Every kind took None as its default.
        given = dict(zip(("name", *["enum_values"] * (kind == "enum"), "default"), args), **kwargs)
        takes_none = any(hasattr(_module, f"{p}optional_{kind}_state") for p in ("", "define_"))
        is_none = given.get("default", 0) is None
        return (lenient if is_none and takes_none else strict)(self, *args, **kwargs)

    return define


class _Flags:
    def __getattr__(self, name: str) -> Any:
        return getattr(jax.config, name) if hasattr(jax.config, name) else _read(name)

    def __setattr__(self, name: str, value: Any) -> None:
        jax.config.update(name, value)


def _read(name: str) -> Any:
    return jax.config.read(name)


class ConfigMembers:
    FLAGS = _Flags()
    DEFINE_bool = _definer("bool_flag", "DEFINE_bool")
    DEFINE_enum = _definer("enum_flag", "DEFINE_enum")
    DEFINE_float = _definer("float_flag", "DEFINE_float")
    DEFINE_integer = _definer("int_flag", "DEFINE_integer")
    DEFINE_string = _definer("string_flag", "DEFINE_string")
    define_bool_state = _state_definer("bool")
    define_enum_state = _state_definer("enum")
    define_float_state = _state_definer("float")
    define_int_state = _state_definer("int")
    define_string_state = _state_definer("string")
    define_string_or_object_state = _state_definer("string_or_object")

    def check_exists(self, name: str) -> None:
        if name not in jax.config.values:
            raise AttributeError(f"Unrecognized config option: {name}")


@contextlib.contextmanager
def spmd_mode(mode: str) -> Iterator[None]:
    """Every operation is allowed now, as under ``"allow_all"``."""
    yield


def lost_options() -> Iterator[Any]:
    present = jax.config.values
    lost: dict[str, Option] = {
        name: entry
        for entry in behaviour.OPTIONS
        for name in entry.names.split()
        if name not in present and behaviour.is_past(name, JAX_RELEASE)
    }
    values = {name: entry.now for name, entry in lost.items()}
    own_update, own_read = _Config.update, _Config._read

    def is_lost(name: str) -> bool:
        return name in lost and name not in jax.config.values

    @functools.wraps(own_update)
    def update(self: Any, name: str, val: Any) -> None:
        if not is_lost(name):
            return own_update(self, name, val)
        frame, entry = sys._getframe(1), lost[name]
        usage.record(f"jax.config.{name}", frame)
        if entry.otherwise and val != entry.now:
            message = f"{name} is gone, and even --like cannot honour {val!r}. {entry.otherwise}"
            usage.record_change(f"jax.config.{name}", message, frame)
        values[name] = val

    def reader(name: str) -> property:
        return property(lambda self: values[name])

    yield Swap(_Config, "update", update)
    yield Swap(_Config, "_read", lambda self, n: values[n] if is_lost(n) else own_read(self, n))
    for name in lost:
        if not hasattr(_Config, name):
            yield MemberHook(_Config, name, f"jax.config.{name}", reader(name))
