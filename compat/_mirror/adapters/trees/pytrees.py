"""The functions over pytrees that some releases lack, or have with fewer options."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from jax import tree_util

from ...._dispatch.choices import first_found, optional
from ...._dispatch.release import JAX_RELEASE
from ...keywords import Function, takes

_one_level = first_found("one level of a tree", "jax._src.tree_util:flatten_one_level")
_registry = optional("pytree registry", "jax._src.tree_util:_registry", until=(0, 12, 1))
_flatten_with_path = first_found("paths in a tree", "jax._src.tree_util:tree_flatten_with_path")
_NO_IDENTITY: Any = object()

IsLeaf = Callable[..., bool]


def tree_all(original: Function) -> Function:
    if takes(original, "is_leaf"):
        return original

    @functools.wraps(original)
    def tree_all(tree: Any, *, is_leaf: IsLeaf | None = None) -> bool:
        return original(tree) if is_leaf is None else all(tree_util.tree_leaves(tree, is_leaf))

    return tree_all


def tree_transpose(original: Function) -> Function:
    if JAX_RELEASE >= (0, 4, 25):  # The signature did not change when None became valid.
        return original

    @functools.wraps(original)
    def tree_transpose(outer_treedef: Any, inner_treedef: Any, pytree_to_transpose: Any) -> Any:
        if inner_treedef is None:
            first = outer_treedef.flatten_up_to(pytree_to_transpose)[0]
            inner_treedef = tree_util.tree_structure(first)
        return original(outer_treedef, inner_treedef, pytree_to_transpose)

    return tree_transpose


def keystr(original: Function) -> Function:
    if takes(original, "simple"):
        return original

    def bare(key: Any) -> str:
        kinds = (tree_util.SequenceKey, tree_util.DictKey, tree_util.GetAttrKey)
        if not isinstance(key, (*kinds, tree_util.FlattenedIndexKey)):
            return str(key)
        return str(next(getattr(key, n) for n in ("idx", "key", "name") if hasattr(key, n)))

    @functools.wraps(original)
    def keystr(keys: Any, *, simple: bool = False, separator: str = "") -> str:
        return separator.join(bare(key) if simple else original([key]) for key in keys)

    return keystr


def flatten_one_level_with_keys(tree: Any) -> tuple[list[tuple[Any, Any]], Any]:
    """Return a node's children, each with its key, and the node's own data."""
    _, data = _one_level(tree)
    children, _ = _flatten_with_path(tree, lambda node: node is not tree)
    return [(path[0], child) for path, child in children], data


def _flatten_by_path(tree: Any, is_leaf: IsLeaf) -> tuple[list[tuple[Any, Any]], Any]:
    leaves = []

    def decisions(path: tuple[Any, ...], node: Any) -> Iterator[bool]:
        stops = bool(is_leaf(path, node))
        yield stops
        if stops or tree_util.all_leaves([node]):
            leaves.append((path, node))
            return
        for key, child in flatten_one_level_with_keys(node)[0]:
            yield from decisions((*path, key), child)

    # JAX asks about the nodes in this same order.
    answers = iter(list(decisions((), tree)))
    return leaves, tree_util.tree_structure(tree, lambda _: next(answers))


def tree_flatten_with_path(original: Function) -> Function:
    return _with_path_predicate(original, lambda leaves, structure: (leaves, structure))


def tree_leaves_with_path(original: Function) -> Function:
    return _with_path_predicate(original, lambda leaves, _: leaves)


def _with_path_predicate(original: Function, result: Function) -> Function:
    if takes(original, "is_leaf_takes_path"):
        return original

    @functools.wraps(original)
    def flatten(tree: Any, is_leaf: IsLeaf | None = None, is_leaf_takes_path: bool = False) -> Any:
        if is_leaf is None or not is_leaf_takes_path:
            return original(tree, is_leaf)
        return result(*_flatten_by_path(tree, is_leaf))

    return flatten


def tree_map_with_path(original: Function) -> Function:
    if takes(original, "is_leaf_takes_path"):
        return original

    @functools.wraps(original)
    def tree_map_with_path(
        f: Function,
        tree: Any,
        *rest: Any,
        is_leaf: IsLeaf | None = None,
        is_leaf_takes_path: bool = False,
    ) -> Any:
        if is_leaf is None or not is_leaf_takes_path:
            return original(f, tree, *rest, is_leaf=is_leaf)
        leaves, structure = _flatten_by_path(tree, is_leaf)
        rows = zip(leaves, *map(structure.flatten_up_to, rest))
        return structure.unflatten([f(*pair, *others) for pair, *others in rows])

    return tree_map_with_path


def tree_broadcast(prefix_tree: Any, full_tree: Any, is_leaf: IsLeaf | None = None) -> Any:
    """Return ``full_tree`` with each leaf replaced by the leaf above it in ``prefix_tree``."""

    def fill(leaf: Any, subtree: Any) -> Any:
        return tree_util.tree_map(lambda _: leaf, subtree)

    return tree_util.tree_map(fill, prefix_tree, full_tree, is_leaf=is_leaf)


def tree_reduce_associative(
    operation: Function, tree: Any, *, identity: Any = _NO_IDENTITY, is_leaf: IsLeaf | None = None
) -> Any:
    """Combine the leaves half against half, so that the depth is logarithmic."""

    def combine(leaves: Sequence[Any]) -> Any:
        half = len(leaves) // 2
        return operation(combine(leaves[:half]), combine(leaves[half:])) if half else leaves[0]

    leaves = tree_util.tree_leaves(tree, is_leaf)
    if not leaves and identity is _NO_IDENTITY:
        raise TypeError("A tree with no leaves needs an identity to reduce to.")
    return combine(leaves or [identity])


def build_tree(treedef: Any, xs: Any) -> Any:
    """Return a tree of this structure from nested iterables of its leaves."""

    def leaves(structure: Any, nested: Any) -> list[Any]:
        if structure.num_nodes == structure.num_leaves == 1:
            return [nested]
        children, given = structure.children(), list(nested)
        if len(children) != len(given):
            raise ValueError(f"build_tree: {structure} has no place for {len(given)} children.")
        return [leaf for pair in zip(children, given) for leaf in leaves(*pair)]

    return treedef.unflatten(leaves(treedef, xs))


def is_tree_node(typ: type) -> bool:
    """Whether instances of a type are nodes of a tree, and not leaves."""
    return typ in _registry or (issubclass(typ, tuple) and hasattr(typ, "_fields"))


def static(**kwargs: Any) -> Any:
    """A dataclass field that `register_dataclass` keeps out of the leaves."""
    metadata = {"static": True, **(kwargs.pop("metadata", None) or {})}
    return dataclasses.field(metadata=metadata, **kwargs)


def register_static(cls: type) -> type:
    """Make a hashable class a tree with no leaves."""
    tree_util.register_pytree_with_keys(cls, lambda value: ((), value), lambda value, _: value)
    return cls


def register_pytree_node(original: Function) -> Function:
    if takes(original, "flatten_with_keys_func"):
        return original

    @functools.wraps(original)
    def register_pytree_node(
        nodetype: type,
        flatten_func: Function,
        unflatten_func: Function,
        flatten_with_keys_func: Function | None = None,
    ) -> None:
        if flatten_with_keys_func is None:
            return original(nodetype, flatten_func, unflatten_func)
        register = tree_util.register_pytree_with_keys
        return register(nodetype, flatten_with_keys_func, unflatten_func, flatten_func)

    return register_pytree_node


def register_dataclass(original: Function | None) -> Function:
    # Earlier releases read each of drop_fields as a list of names, so a string as its letters.
    if original is not None and JAX_RELEASE >= (0, 10):
        return original

    def register_dataclass(
        nodetype: type,
        data_fields: Sequence[str] | None = None,
        meta_fields: Sequence[str] | None = None,
        drop_fields: Sequence[str] = (),
    ) -> type:
        """Make a dataclass a tree. By default, fields whose metadata says static are no leaves."""
        drop_fields = [n for x in drop_fields for n in ([x] if isinstance(x, str) else x)]
        if data_fields is None and meta_fields is None and dataclasses.is_dataclass(nodetype):
            fields = [f for f in dataclasses.fields(nodetype) if f.name not in drop_fields]
            meta_fields = [f.name for f in fields if f.metadata.get("static")]
            data_fields = [f.name for f in fields if f.name not in meta_fields]
        if data_fields is None or meta_fields is None:
            raise TypeError("Give both data_fields and meta_fields, or a dataclass and neither.")
        if original is None:
            _register_fields(nodetype, tuple(data_fields), tuple(meta_fields), drop_fields)
        elif takes(original, "drop_fields"):
            original(nodetype, data_fields, meta_fields, [drop_fields])
        else:
            original(nodetype, data_fields, meta_fields)
        return nodetype

    return register_dataclass


def _register_fields(
    nodetype: type, data: tuple[str, ...], meta: tuple[str, ...], dropped: Sequence[str]
) -> None:
    if dataclasses.is_dataclass(nodetype):
        # A field that is left out would silently go back to its default.
        needed = sorted(f.name for f in dataclasses.fields(nodetype) if f.init)
        if sorted((*data, *meta)) != [name for name in needed if name not in dropped]:
            raise ValueError(f"data_fields, meta_fields and drop_fields must partition {needed}.")

    def flatten(node: Any) -> tuple[Any, Any]:
        children = [(tree_util.GetAttrKey(name), getattr(node, name)) for name in data]
        return children, tuple(getattr(node, name) for name in meta)

    def unflatten(statics: Any, children: Any) -> Any:
        return nodetype(**dict(zip((*meta, *data), (*statics, *children))))

    tree_util.register_pytree_with_keys(nodetype, flatten, unflatten)
