"""What a frame does to the pytree that a variable holds: copy it, compare it, abstract it."""

from __future__ import annotations

from typing import Any, NoReturn

import jax
import numpy as np
from jax import tree_util

from .._dispatch.mesh_types import register_replication_rules
from .._dispatch.primitives import Primitive, ShapedArray, Tracer, typeof
from .box_types import is_variable

Snapshot = tuple[list[Any], Any]

# isinstance is slow for JAX's array types, so each class is asked about once.
_data_types: set[type] = {bool, int, float, complex, type(None)}
_immutable_types = set(_data_types)


def is_data(value: Any) -> bool:
    """Whether the value is immutable and belongs to no trace."""
    if type(value) in _data_types:
        return True
    if is_immutable(value) and not isinstance(value, Tracer):
        _data_types.add(type(value))
        return True
    return False


def is_immutable(value: Any) -> bool:
    """Whether the value is a JAX array or a number. Most are, and need none of the rest."""
    if type(value) in _immutable_types:
        return True
    if isinstance(value, (Tracer, jax.Array, np.generic)):
        _immutable_types.add(type(value))
        return True
    return False


def flatten(value: Any) -> Snapshot:
    return tree_util.tree_flatten(value, is_leaf=is_variable)


def leaves(value: Any) -> list[Any]:
    return [value] if is_immutable(value) else flatten(value)[0]


def _map(function: Any, value: Any) -> Any:
    return ordered_like(value, tree_util.tree_map(function, value, is_leaf=is_variable))


def ordered_like(model: Any, value: Any) -> Any:
    """Give each dict the order of the model's. JAX sorts the keys of a dict that it rebuilds."""
    kind = type(value)
    if kind is not type(model) or value is model:
        return value
    if kind is dict and value.keys() == model.keys():
        return {key: ordered_like(model[key], value[key]) for key in model}
    if kind in (list, tuple) and len(value) == len(model):
        return kind(map(ordered_like, model, value))
    return value


def private_copy(value: Any) -> Any:
    """Copy whatever can be changed in place: containers and NumPy arrays."""
    if is_immutable(value):
        return value
    return _map(lambda leaf: leaf.copy() if isinstance(leaf, np.ndarray) else leaf, value)


def snapshot(value: Any) -> Snapshot:
    return flatten(private_copy(value))


def differs(value: Any, earlier: Snapshot) -> bool:
    now, structure = flatten(value)
    return structure != earlier[1] or not all(map(_is_same, now, earlier[0]))


def _is_same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()
    return a is b


def holds(value: Any, kinds: Any) -> bool:
    return any(isinstance(leaf, kinds) for leaf in leaves(value))


def without_tracers(value: Any) -> Any:
    """Return a value that can outlive its trace: each tracer leaves only its shape behind."""

    def outlive(leaf: Any) -> Any:
        return jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) if isinstance(leaf, Tracer) else leaf

    return _map(outlive, value) if holds(value, Tracer) else value


# NumPy would do arithmetic on the first, and the second has no data.
NEEDS_STAND_IN = (np.ndarray, jax.ShapeDtypeStruct)


def _no_data(aval: Any) -> NoReturn:
    raise TypeError(
        "Under eval_shape, this variable has a shape and no data, so it cannot be read in "
        "jax.ensure_compile_time_eval. Give it a JAX array before the call, or read it outside "
        "that block."
    )


_stand_in = Primitive("compat_stand_in")
_stand_in.multiple_results = True
_stand_in.def_abstract_eval(lambda aval: [aval])
_stand_in.def_impl(_no_data)
register_replication_rules(_stand_in, lambda **_: 1)


def with_stand_ins(value: Any) -> Any:
    """Replace each leaf that shape evaluation cannot use by a tracer of the current trace."""

    def replace(leaf: Any) -> Any:
        if isinstance(leaf, Tracer):
            return _stand_in.bind(aval=typeof(leaf))[0]
        if isinstance(leaf, NEEDS_STAND_IN) and getattr(leaf.dtype, "kind", "f") not in "OSUMm":
            return _stand_in.bind(aval=ShapedArray(leaf.shape, _jax_dtype(leaf)))[0]
        return private_copy(leaf) if isinstance(leaf, np.ndarray) else leaf

    return _map(replace, value)


def signature(value: Any) -> str:
    """Spell out a value's structure, shapes and dtypes, as JAX would see them."""

    def spell(leaf: Any) -> str:
        if isinstance(leaf, (bool, int, float, complex)):
            leaf = np.asarray(leaf)
        if not hasattr(leaf, "dtype"):
            return type(leaf).__name__
        return f"{_jax_dtype(leaf)}{list(leaf.shape)}"

    found, structure = flatten(value)
    spelled = ", ".join(map(spell, found))
    return (
        spelled if tree_util.treedef_is_leaf(structure) and found else f"{spelled} in {structure}"
    )


def _jax_dtype(leaf: Any) -> Any:
    # The dtype of a random key is not one of NumPy's.
    is_numpy = isinstance(leaf.dtype, np.dtype)
    return jax.dtypes.canonicalize_dtype(leaf.dtype) if is_numpy else leaf.dtype


def mutable_parts(value: Any) -> set[int]:
    """Return the ids of the containers and NumPy arrays in a value."""
    found = set()

    def note(node: Any) -> bool:
        if isinstance(node, (dict, list, np.ndarray)) or hasattr(node, "__dict__"):
            found.update([] if is_immutable(node) or callable(node) else [id(node)])
        return is_variable(node)

    tree_util.tree_leaves(value, note)
    return found
