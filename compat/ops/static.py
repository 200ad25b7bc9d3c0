"""Static keywords: any value, compared by content and safe from later mutation."""

from __future__ import annotations

import copy
import enum
import math
import types
from collections.abc import Mapping
from typing import Any

import jax
import numpy as np

from .._dispatch.primitives import Tracer

Key = Any  # Hashable.

_ATOMS = frozenset({bool, int, str, bytes, type(None)})
_QUICK_TYPES = _ATOMS | {float}
_CODE = (type, types.FunctionType, types.ModuleType, enum.Enum)
# Elsewhere, a hashable object may be mutable, or hold 1, 1.0 and True to be one value.
_VALUE_PACKAGES = frozenset({"jax", "jaxlib", "numpy", "ml_dtypes", "numba"})


class Static:
    """A call's static keywords, as a hashable snapshot."""

    def __init__(self, op_name: str, keywords: Mapping[str, Any]) -> None:
        reader = _Reader()
        self.key = reader.keywords(op_name, keywords)
        self._hash = hash(self.key)
        self.values: dict[str, Any] = copy.deepcopy(dict(keywords), reader.shared)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.key == other.key


def static_key(op_name: str, keywords: Mapping[str, Any]) -> Key:
    """Return a key that is equal only for keywords of the same order, types and contents."""
    return _Reader().keywords(op_name, keywords)


def quick_key(keywords: Mapping[str, Any]) -> Key:
    """Return a cheap key to look up, or None. It is exact only if every value `is_plain`."""
    key: Key = ()
    for name, value in keywords.items():
        kind = type(value)
        if kind not in _QUICK_TYPES:
            return None
        key += (name, kind, value)
    return key


def is_plain(value: Any) -> bool:
    """Whether a value equals only those of its type that have the same content."""
    return type(value) in _ATOMS or (type(value) is float and 0 < abs(value) <= math.inf)


class _TracerFoundError(Exception):
    pass


class _Identity:
    """Compares by identity, and keeps its object alive so that the id is not reused."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.value is other.value


class _Reader:
    def __init__(self) -> None:
        # A memo for deepcopy: what a snapshot shares with the original.
        self.shared: dict[int, Any] = {}
        self._ancestors: list[int] = []

    def keywords(self, op_name: str, keywords: Mapping[str, Any]) -> Key:
        key = []
        for name, value in keywords.items():
            try:
                key.append((name, self._key(value)))
            except _TracerFoundError:
                raise TypeError(
                    f"{op_name}: static keyword {name!r} holds a traced array. "
                    "Pass it as a positional input, or mark it static in jax.jit."
                ) from None
            except RecursionError:
                raise ValueError(
                    f"{op_name}: static keyword {name!r} is nested too deeply to compare. "
                    "Pass only the values that the op needs."
                ) from None
        return tuple(key)

    def _key(self, value: Any) -> Key:
        kind = type(value)
        if kind in _ATOMS:
            return kind, value
        if kind is float:
            # As text, -0.0 differs from 0.0 and a NaN equals itself.
            return kind, value.hex()
        if kind is complex:
            return kind, value.real.hex(), value.imag.hex()
        if isinstance(value, Tracer):
            raise _TracerFoundError
        if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            return kind, value.dtype, value.shape, value.tobytes()
        if isinstance(value, jax.Array):
            identity = self._identity(value)
            is_numeric = isinstance(value.dtype, np.dtype)
            return (kind, self._key(np.asarray(value))) if is_numeric else identity
        if id(value) in self._ancestors:
            return "cycle", self._ancestors.index(id(value))
        self._ancestors.append(id(value))
        key = self._compound_key(value)
        self._ancestors.pop()
        return key

    def _compound_key(self, value: Any) -> Key:
        kind = type(value)
        if kind is tuple or kind is list:
            return kind, *map(self._key, value)
        if kind is dict:
            return kind, *map(self._key, value.items())
        if kind is set or kind is frozenset:
            return kind, frozenset(map(self._key, value))
        if kind is types.MethodType:
            return kind, self._key(value.__func__), self._key(value.__self__)
        if kind is types.MappingProxyType:
            items = self._key(dict(value))
            self.shared[id(value)] = kind(copy.deepcopy(dict(value), self.shared))
            return kind, items
        if (
            isinstance(value, _CODE)
            or hasattr(kind, "_compared_by_identity")
            or (callable(value) and hasattr(value, "__wrapped__"))
        ):
            return self._identity(value)
        if _is_value_type(value):
            self.shared[id(value)] = value
            return kind, value
        return self._state_key(value)

    def _state_key(self, value: Any) -> Key:
        """Compare an object by the state that `copy` would carry over."""
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:
            return self._identity(value)
        if isinstance(recipe, str) or type(value) is object:
            return self._identity(value)
        _, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        return type(value), self._key((arguments, state, list(items or ()), list(pairs or ())))

    def _identity(self, value: Any) -> Key:
        self.shared[id(value)] = value
        return _Identity(value)


def _is_value_type(value: Any) -> bool:
    """Whether the object is immutable and has an equality of its own, as a dtype or a mesh does."""
    package = type(value).__module__.partition(".")[0]
    if package not in _VALUE_PACKAGES or type(value).__eq__ is object.__eq__:
        return False
    try:
        hash(value)
    except TypeError:
        return False
    return True
