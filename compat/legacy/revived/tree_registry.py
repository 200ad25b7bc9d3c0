"""The dict of pytree node types, as a view of the native registry that replaced it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from jax import tree_util


class Handler(NamedTuple):
    to_iter: Callable[[Any], tuple[Any, Any]]
    from_iter: Callable[[Any, Iterable[Any]], Any]


def _build(kind: type, data: Any, children: Iterable[Any]) -> Any:
    children = list(children)
    leaves = [tree_util.tree_structure(0)] * len(children)
    node = (kind, list(data) if kind is dict else data)
    structure = tree_util.PyTreeDef.from_node_data_and_children(
        tree_util.default_registry, node, leaves
    )
    return structure.unflatten(children)


class _Registry(Mapping):
    def __getitem__(self, kind: Any) -> Handler:
        # The dict had no entry for a named tuple, unless its author had registered one.
        is_node = isinstance(kind, type) and tree_util.is_tree_node(kind)
        if not is_node or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
            raise KeyError(kind)
        return Handler(
            tree_util.default_registry.flatten_one_level, functools.partial(_build, kind)
        )

    def __iter__(self) -> Iterator[type]:
        """JAX no longer lists them, so look through every class."""
        pending, seen = [object], {object}
        while pending:
            new = [each for each in type.__subclasses__(pending.pop()) if each not in seen]
            seen.update(new)
            pending += new
        return (kind for kind in seen if kind in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


REGISTRY = _Registry()
