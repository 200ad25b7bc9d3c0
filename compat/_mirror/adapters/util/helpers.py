"""Small helpers of `jax.util` and `jax.api_util`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from jax import tree_util

from ...._dispatch.choices import first_found

_HashableFunction = first_found("HashableFunction", "jax._src.util:HashableFunction")


def wrap_name(name: str, transform_name: str) -> str:
    """Name a transformed function. JAX's private helper swapped its parameters in 0.7."""
    return f"{transform_name}({name})"


def as_hashable_function(closure: Any) -> Callable[[Any], Any]:
    """Decorate a function so that it compares by its code and by ``closure``."""
    return lambda f: _HashableFunction(f, closure)


def split_dict(dct: dict[Any, Any], names: Sequence[Any]) -> list[Any]:
    """Return the values of a dict in the order of ``names``, which must be all its keys."""
    values = [dct[name] for name in names]
    if len(values) != len(dct) or len({*names}) != len(dct):
        raise AssertionError(f"{list(names)} must list each of the keys {list(dct)} once.")
    return values


def split_list_checked(args: Iterable[Any], ns: Sequence[int]) -> list[list[Any]]:
    """Cut a sequence into lists of the given lengths, which must add up to its own."""
    items = list(args)
    if sum(ns) != len(items) or min(ns, default=0) < 0:
        raise AssertionError(f"Cannot cut {len(items)} items into lists of lengths {list(ns)}.")
    return [items[end - n : end] for n, end in zip(ns, itertools.accumulate(ns))]


def split_merge(
    predicate: Callable[[Any], bool], xs: Sequence[Any]
) -> tuple[list[Any], list[Any], Callable[..., list[Any]]]:
    """Return the items that pass, those that fail, and a function that interleaves such lists."""
    passes = [bool(predicate(x)) for x in xs]

    def merge(new_lhs: Sequence[Any], new_rhs: Sequence[Any]) -> list[Any]:
        if (len(new_lhs), len(new_rhs)) != (passes.count(True), passes.count(False)):
            raise AssertionError("merge takes lists as long as those that split_merge returned.")
        sources = {True: iter(new_lhs), False: iter(new_rhs)}
        return [next(sources[side]) for side in passes]

    lhs, rhs = ([x for x, p in zip(xs, passes) if p is side] for side in (True, False))
    return lhs, rhs, merge


def adapt_donation_vector(own: Any) -> Callable[..., tuple[bool, ...]]:
    return donation_vector


def donation_vector(donate_argnums: Any, *rest: Any, **named: Any) -> tuple[bool, ...]:
    """Say of each leaf of a call's arguments whether it is donated."""
    if "in_tree" in named or any(isinstance(each, tree_util.PyTreeDef) for each in rest):
        return _from_tree(donate_argnums, *rest, **named)
    has_names = len(rest) + len(named) > 2  # From 0.4.18.
    return _from_values(donate_argnums, *(rest if has_names else ((), *rest)), **named)


def _from_tree(
    donate_argnums: Any, donate_argnames: Any, in_tree: Any, kws: bool = True
) -> tuple[bool, ...]:
    call = in_tree.unflatten([0] * in_tree.num_leaves)
    return _from_values(donate_argnums, donate_argnames, *(call if kws else (call, {})))


def _from_values(
    donate_argnums: Any, donate_argnames: Any, args: Any, kwargs: Any
) -> tuple[bool, ...]:
    marked = [(i in donate_argnums, arg) for i, arg in enumerate(args)]
    marked += [(name in donate_argnames, kwargs[name]) for name in sorted(kwargs)]
    return tuple(mark for mark, value in marked for _ in tree_util.tree_leaves(value))
