"""Arithmetic on dimensions, which are integers or symbolic."""

from __future__ import annotations

import math
from typing import Any

from ...._dispatch.choices import first_found
from .avals import lacking

_core = first_found("dimensions", "jax._src:core")
Shape = tuple[Any, ...]


def _pairs(first: Shape, *others: Shape) -> list[Shape]:
    if any(len(other) != len(first) for other in others):
        raise ValueError(f"These shapes must have one rank: {(first, *others)}")
    return list(zip(first, *others))


def max_dim(d1: Any, d2: Any) -> Any:
    """Return the larger dimension. Symbolic ones that cannot be compared raise an error."""
    return d1 if d1 >= d2 else d2


def min_dim(d1: Any, d2: Any) -> Any:
    """Return the smaller dimension. Symbolic ones that cannot be compared raise an error."""
    return d2 if d1 >= d2 else d1


def non_negative_dim(d: Any) -> Any:
    return getattr(_core, "max_dim", max_dim)(d, 0)


def diff_dim(d1: Any, d2: Any) -> Any:
    return d1 - d2


def diff_shape(s1: Shape, s2: Shape) -> Shape:
    return tuple(d1 - d2 for d1, d2 in _pairs(s1, s2))


def sum_dim(*ds: Any) -> Any:
    return sum(ds)


def sum_shapes(*ss: Shape) -> Shape:
    return tuple(map(sum, _pairs(*ss)))


def dilate_shape(s: Shape, dilations: Shape) -> Shape:
    return tuple(_core.dilate_dim(*pair) for pair in _pairs(s, dilations))


def stride_shape(s: Shape, window_size: Shape, window_stride: Shape) -> Shape:
    return tuple(_core.stride_dim(*each) for each in _pairs(s, window_size, window_stride))


def greater_equal_dim(d1: Any, d2: Any) -> bool:
    return bool(symbolic_equal_dim(d1, d2) or d1 >= d2)


def greater_equal_shape(s1: Shape, s2: Shape) -> bool:
    return all(greater_equal_dim(*pair) for pair in _pairs(s1, s2))


def same_shape_sizes(s1: Shape, s2: Shape) -> bool:
    return symbolic_equal_dim(math.prod(s1), math.prod(s2))


def symbolic_equal_dim(d1: Any, d2: Any) -> bool:
    return _core.definitely_equal(d1, d2)


def symbolic_equal_one_of_dim(d1: Any, dlist: Any) -> bool:
    return any(symbolic_equal_dim(d1, d2) for d2 in dlist)


def symbolic_equal_shape(s1: Shape, s2: Shape) -> bool:
    return len(s1) == len(s2) and all(map(symbolic_equal_dim, s1, s2))


def is_special_dim_size(v: Any) -> bool:
    return _core.is_symbolic_dim(v)


class NamedShape:
    """A shape whose axes are all positional, since named ones went with xmap."""

    named_rank = 0
    names = named_sizes = named_items = ()

    def __init__(self, *sizes: Any, **named: Any) -> None:
        if named:
            raise lacking("NamedShape", next(iter(named)), "named axes in shapes")
        self.positional = _core.canonicalize_shape(sizes)
        self.rank = self.positional_rank = len(sizes)
        self.total = math.prod(self.positional)

    def __getitem__(self, index: int) -> Any:
        return self.positional[index]

    def __eq__(self, other: object) -> bool:
        return self.positional == (other.positional if isinstance(other, NamedShape) else other)

    def __hash__(self) -> int:
        return hash(self.positional)

    def __repr__(self) -> str:
        return str(self.positional)


def as_named_shape(shape: Any) -> NamedShape:
    return NamedShape(shape) if isinstance(shape, int) else NamedShape(*shape)
