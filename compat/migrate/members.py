"""The attributes that code takes from JAX's objects, where it is evident what the object is."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._names import behaviour
from .flow import Flow
from .scopes import Place
from .support import MIRROR

_MAKE_ARRAYS = """
    arange array asarray concatenate empty eye float16 float32 float64 full full_like identity int32
    linspace ones ones_like stack zeros zeros_like
"""
# The class of what each of these returns. Any class that the census lists returns its own.
_RESULTS = {
    **{f"jax.numpy.{name}": "jax.Array" for name in _MAKE_ARRAYS.split()},
    **{f"jax.random.{name}": "jax.Array" for name in ("normal", "randint", "uniform")},
    **dict.fromkeys(("jax.typeof", "jax.core.get_aval"), "jax.core.ShapedArray"),
    **dict.fromkeys(
        ("jax.tree_util.tree_structure", "jax.tree.structure"), "jax.tree_util.PyTreeDef"
    ),
    "jax.make_mesh": "jax.sharding.Mesh",
    "jax.P": "jax.sharding.PartitionSpec",
    "jax.NamedSharding": "jax.sharding.NamedSharding",
}
_KEEP_ARRAYS = ("astype", "ravel", "reshape")


class Member(NamedTuple):
    owner: str  # The class, as the census of behaviour names it.
    maker: str  # The function that made the object.
    node: ast.Attribute
    place: Place

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.node.attr}"


def evident_members(flow: Flow) -> Iterator[Member]:
    """Yield each attribute that some release lacks, of a result or a name that holds only one."""
    scopes = flow.scopes
    found: list[tuple[list[Any], ast.Attribute, Place]] = [
        ([c], n, p) for c, n, p in scopes.members
    ]
    for reference in scopes.references.values():
        if reference.attributes and reference.attributes[0].attr in _changed():
            values = [binding.value for binding in scopes.reaching(reference)]
            found.append((values, reference.attributes[0], reference.place))
    for values, node, place in found:
        if node.attr in _changed() and isinstance(node.ctx, ast.Load):
            makers = {_maker(flow, value) for value in values}
            owners = {_RESULTS.get(path, path) for path in (m.removeprefix(MIRROR) for m in makers)}
            if len(owners) == 1 and "" not in owners:
                yield Member(owners.pop(), min(makers), node, place)


def _maker(flow: Flow, value: Any) -> str:
    if not isinstance(value, ast.Call):
        return ""
    function = value.func
    if isinstance(function, ast.Attribute) and function.attr in _KEEP_ARRAYS:
        inner = _maker(flow, function.value)
        return inner if _RESULTS.get(inner.removeprefix(MIRROR)) == "jax.Array" else ""
    return flow.path_of(function)


@functools.cache
def _changed() -> set[str]:
    members = (row for row in behaviour.rows().values() if row.kind == "member")
    return {row.name.rpartition(".")[2] for row in members}
