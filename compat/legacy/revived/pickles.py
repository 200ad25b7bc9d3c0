"""Loading what an earlier JAX pickled."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from typing import Any

import jax
import ml_dtypes
import numpy as np

from ..._dispatch.choices import first_found
from ..hooks import Swap

_reconstruct = first_found("arrays from pickles", "jax._src.array:_reconstruct_array")
_check_dtype = first_found("check of dtypes", "jax._src.dtypes:check_valid_dtype")
Key = first_found(
    "class of keys",
    "jax._src.random.prng:PRNGKeyArray",
    "jax._src.prng:PRNGKeyArrayImpl",
    "jax._src.prng:PRNGKeyArray",
)
_GENERATORS = {"fry": "threefry2x32", "rbg": "rbg", "urbg": "unsafe_rbg"}


def _is_scalar_type(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, np.generic)


# NumPy loads a pickled dtype of ml_dtypes's into the one object that all its arrays share. An old
# one has other flags, and with them another hash, by which JAX then fails to know that dtype.
_SHARED = [np.dtype(each) for each in vars(ml_dtypes).values() if _is_scalar_type(each)]
_SOUND_STATES = [dtype.__reduce__()[2] for dtype in _SHARED]


def mend_dtypes() -> None:
    for dtype, state in zip(_SHARED, _SOUND_STATES):
        if dtype.__reduce__()[2] != state:
            dtype.__setstate__(state)


def hooks() -> Iterator[Swap]:
    yield from _arrays()
    if hasattr(jax.random, "wrap_key_data"):
        yield from _keys()
    yield from _shape_structs()


def _arrays() -> Iterator[Swap]:
    @functools.wraps(_reconstruct)
    def reconstruct(fun: Any, args: Any, arr_state: Any, aval_state: Any) -> Any:
        kept = {name: v for name, v in aval_state.items() if name != "named_shape" or v}
        mend_dtypes()
        return _reconstruct(fun, args, arr_state, kept)

    @functools.wraps(_check_dtype)
    def check_dtype(dtype: Any) -> None:
        try:
            _check_dtype(dtype)
        except TypeError:  # A pickle of NumPy's own arrays passes through nothing of JAX's.
            mend_dtypes()
            _check_dtype(dtype)

    yield Swap(sys.modules[_reconstruct.__module__], _reconstruct.__name__, reconstruct)
    yield Swap(sys.modules[_check_dtype.__module__], _check_dtype.__name__, check_dtype)


def _keys() -> Iterator[Swap]:
    def restore(self: Any, state: dict[str, Any]) -> None:
        # A generator is pickled field by field, and an old one has too few to be of use.
        generator = state.get("_impl") or state["impl"]
        tags = (field for field in generator if isinstance(field, str) and field in _GENERATORS)
        if (name := _GENERATORS.get(next(tags, ""))) is None:
            vars(self).update(state)
        else:
            vars(self).update(vars(jax.random.wrap_key_data(state["_base_array"], impl=name)))

    if "__setstate__" not in vars(Key):
        yield Swap(Key, "__setstate__", restore)


def _shape_structs() -> Iterator[Swap]:
    def restore(self: Any, state: Any) -> None:
        fields = state[1] if isinstance(state, tuple) else state
        mend_dtypes()
        self.__init__(fields["shape"], fields["dtype"], sharding=fields.get("sharding"))
        for name in fields.keys() & {*jax.ShapeDtypeStruct.__slots__} - {"dtype"}:
            object.__setattr__(self, name, fields[name])

    yield Swap(jax.ShapeDtypeStruct, "__setstate__", restore)


def unpickle_pspec(partitions: Any, *axes: Any) -> Any:
    return jax.sharding.PartitionSpec(
        *partitions, **{name: each for name, each in zip(("unreduced", "reduced"), axes) if each}
    )
