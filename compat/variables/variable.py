"""Our own box."""

from __future__ import annotations

from typing import Any

from .box_types import is_variable
from .registration import register_variable_type


class Variable:
    """A mutable box, whose use `eval_shape` can find and `functionalize` can make explicit.

    It is not a pytree: JAX would copy it, and writes to the copy would be lost.

    Args:
        value: An array, a number, or a pytree of them. It is stored as it is.
        name: Shown in errors.
    """

    # As a slot, the value is fetched and set by `copy` and `pickle` through the open frame.
    __slots__ = ("__dict__", "__weakref__", "_value")

    def __init__(self, value: Any, *, name: str | None = None) -> None:
        self.name = name
        self._value = _checked(value)

    @property
    def value(self) -> Any:
        """The contents. Assign to it to change them."""
        return self._value

    @value.setter
    def value(self, value: Any) -> None:
        self._value = _checked(value)

    def __repr__(self) -> str:
        name = "" if self.name is None else f", name={self.name!r}"
        return f"{type(self).__name__}({self._value!r}{name})"


def _checked(value: Any) -> Any:
    if is_variable(value):
        raise TypeError("A Variable cannot hold another variable. Pass that variable's value.")
    return value


register_variable_type(Variable, "_value")
