"""How the flat arrays of a primitive make up the pytrees that a caller sees."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import tree_util

from .._dispatch.autodiff import Zero
from .._dispatch.primitives import Tracer


class Structure(NamedTuple):
    """Some values, as the inputs or outputs of a call. ``keys`` has each typed key's generator."""

    trees: tuple[Any, ...]
    keys: tuple[tuple[int, Any], ...] = ()

    @property
    def places(self) -> list[range]:
        """Where each value's leaves lie among all of them."""
        ends = list(itertools.accumulate(tree.num_leaves for tree in self.trees))
        return list(map(range, [0, *ends], ends))

    def rebuild(self, leaves: Sequence[Any]) -> list[Any]:
        pairs = zip(self.trees, self.places)
        return [tree.unflatten([leaves[i] for i in place]) for tree, place in pairs]

    def with_keys(self, leaves: Sequence[Any]) -> list[Any]:
        """Make typed keys again of their data."""
        leaves = list(leaves)
        for index, generator in self.keys:
            if isinstance(leaves[index], (jax.Array, Tracer, np.ndarray)):
                leaves[index] = jax.random.wrap_key_data(leaves[index], impl=generator)
        return leaves

    def spread(self, name: str, source: str, values: Sequence[Any]) -> list[Any]:
        """Return one leaf for each of ours. None, a zero or an axis may stand for a whole tree."""
        return [
            leaf
            for tree, value in zip(self.trees, values)
            for leaf in _spread(name, source, tree, value)
        ]


def _spread(name: str, source: str, tree: Any, value: Any) -> list[Any]:
    if value is None or isinstance(value, (int, Zero)) or tree.num_nodes == tree.num_leaves == 1:
        return [value] * tree.num_leaves
    # One level at a time, so that a list may stand for a tuple.
    model = tree.unflatten([0] * tree.num_leaves)
    try:
        if isinstance(model, (list, tuple)) and isinstance(value, (list, tuple)):
            parts = list(value) if len(value) == len(model) else tree.flatten_up_to(value)
        else:
            top: Any = tree_util.tree_structure(model, lambda node: node is not model)
            parts = top.flatten_up_to(value)
    except ValueError as error:
        raise TypeError(f"{name}: {source} must have the structure {tree}. {error}") from None
    return [leaf for pair in zip(tree.children(), parts) for leaf in _spread(name, source, *pair)]


def flatten(values: Sequence[Any], is_leaf: Any = None) -> tuple[list[Any], Structure | None]:
    """Return the leaves, and None for a structure if each value is one."""
    pairs: list[Any] = [tree_util.tree_flatten(value, is_leaf) for value in values]
    leaves = [leaf for found, _ in pairs for leaf in found]
    is_flat = all(tree.num_nodes == tree.num_leaves == 1 for _, tree in pairs)
    return leaves, None if is_flat else Structure(tuple(tree for _, tree in pairs))


def flat(count: int) -> Structure:
    return Structure((tree_util.tree_structure(0),) * count)


def without_keys(
    leaves: list[Any], structure: Structure | None
) -> tuple[list[Any], Structure | None]:
    """Put each typed key's data in its place."""
    keys = {i: jax.random.key_impl(leaf) for i, leaf in enumerate(leaves) if is_key(leaf)}
    if not keys:
        return leaves, structure
    data = [jax.random.key_data(leaf) if i in keys else leaf for i, leaf in enumerate(leaves)]
    return data, (structure or flat(len(leaves)))._replace(keys=tuple(keys.items()))


def is_key(value: Any) -> bool:
    dtype = getattr(value, "dtype", None)
    if dtype is None or isinstance(dtype, np.dtype) or not hasattr(jax.random, "key_impl"):
        return False
    return bool(jax.dtypes.issubdtype(dtype, jax.dtypes.prng_key))


def paired_leaves(
    name: str, aliases: Mapping[int, int], inputs: Structure, outputs: Structure
) -> dict[int, int]:
    """Turn aliases of whole values into aliases of their leaves."""
    pairs: dict[int, int] = {}
    for source, target in aliases.items():
        if source >= len(inputs.trees) or target >= len(outputs.trees):
            raise ValueError(
                f"{name}: aliases pairs input {source} with output {target}, but the call has "
                f"{len(inputs.trees)} input(s) and {len(outputs.trees)} output(s). "
                "Both are counted from 0."
            )
        given, made = _leaves_by_path(inputs, source), _leaves_by_path(outputs, target)
        if given.keys() != made.keys():
            raise ValueError(
                f"{name}: input {source} is a {inputs.trees[source]} and its alias, output "
                f"{target}, is a {outputs.trees[target]}. Give both the same structure. A tuple in "
                "out_shapes is spread into several outputs, so write [state] to keep it as one."
            )
        pairs.update((place, made[path]) for path, place in given.items())
    return pairs


def _leaves_by_path(structure: Structure, index: int) -> dict[tuple[Any, ...], int]:
    """A dict sorts its keys and a named tuple does not, so fields pair up by name."""
    tree = structure.trees[index].unflatten(structure.places[index])
    return {
        tuple(getattr(key, "key", getattr(key, "name", key)) for key in path): place
        for path, place in tree_util.tree_flatten_with_path(tree)[0]
    }
