"""The registered box types, and access to a box of any of them."""

from __future__ import annotations

from typing import Any

# For each registered class, the attribute in which an instance stores its value.
ATTRIBUTES: dict[type, str] = {}
_CLASSES = ATTRIBUTES.keys()


def attribute_of(cls: type) -> str | None:
    for base in cls.__mro__:
        if base in ATTRIBUTES:
            return ATTRIBUTES[base]
    return None


def is_variable(x: Any) -> bool:
    """Whether `x` is a `Variable`, or a box of a registered type."""
    return not _CLASSES.isdisjoint(type(x).__mro__)


def _attribute(x: Any) -> str:
    attribute = attribute_of(type(x))
    if attribute is None:
        raise TypeError(
            f"Expected a variable, but got {type(x).__name__}. Use compat.Variable, or "
            "register the type with compat.register_variable_type."
        )
    return attribute


def get_value(x: Any) -> Any:
    """Return what a variable of any type stores, without its own library's hooks."""
    return getattr(x, _attribute(x))


def stored_value(x: Any) -> Any:
    """Return what a variable holds outside all frames. This does not count as a read."""
    return getattr(type(x), _attribute(x)).load(x)


def set_value(x: Any, value: Any) -> None:
    """Store into a variable of any type, without its own library's hooks."""
    object.__setattr__(x, _attribute(x), value)


def describe(x: Any) -> str:
    """Name a variable in an error, without touching its value."""
    # A box may forward the attributes that it lacks to its value.
    name = vars(x).get("name") if type(x).__dictoffset__ else None
    kind = type(x).__name__
    return f"{kind} {name!r}" if isinstance(name, str) else f"{kind} at {id(x):#x}"
