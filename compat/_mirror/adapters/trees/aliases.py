"""The tree functions directly in ``jax``. In 0.4.13 they are wrappers that warn when called."""

from __future__ import annotations

from ...keywords import Function
from ...resolve import resolve


def _alias(name: str) -> Function:
    return lambda original: resolve(f"jax.tree_util.{name}")


tree_flatten = _alias("tree_flatten")
tree_leaves = _alias("tree_leaves")
tree_structure = _alias("tree_structure")
tree_transpose = _alias("tree_transpose")
tree_unflatten = _alias("tree_unflatten")
treedef_is_leaf = _alias("treedef_is_leaf")
