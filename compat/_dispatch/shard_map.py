"""JAX 0.12.1's shard_map, over whichever one is installed."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Set
from typing import Any

import jax
from jax.sharding import NamedSharding, PartitionSpec
from jax.tree_util import tree_flatten, tree_leaves, tree_map

from .._python.pickling import name_for_pickle
from .choices import first_found, is_missing, optional
from .make_mesh import AxisType, axes_of_type
from .map_limits import guarded
from .mesh_context import abstract_mesh, default_mesh, inside_shard_map, manual_axes, mapped_mesh
from .placement import entries_of, names_in, place, restricted
from .primitives import typeof

_shard_map = first_found("shard_map", "jax:shard_map", "jax.experimental.shard_map:shard_map")
_KEYWORDS = () if is_missing(_shard_map) else inspect.signature(_shard_map).parameters
_AbstractMesh = optional("AbstractMesh", "jax.sharding:AbstractMesh", since=(0, 4, 33))
_MESHES: tuple[type, ...] = (jax.sharding.Mesh, *filter(inspect.isclass, [_AbstractMesh]))


class _Infer:
    def __repr__(self) -> str:
        return "Infer"


_own_infer = optional("Infer", "jax._src.shard_map:Infer", since=(0, 6, 1))
Infer: Any = _Infer() if _own_infer is None else _own_infer


def shard_map(
    f: Callable[..., Any] | None = None,
    /,
    *,
    out_specs: Any,
    in_specs: Any = Infer,
    mesh: Any = None,
    axis_names: Set[Hashable] = frozenset(),
    check_vma: bool = True,
) -> Callable[..., Any]:
    """Map a function over the shards of its arguments, as ``jax.shard_map`` of JAX 0.12.1 does.

    Args:
        f: The function. Without it, the result is a decorator.
        out_specs: A pytree of ``PartitionSpec`` that says how the results are joined.
        in_specs: A pytree of ``PartitionSpec`` that says how the arguments are split. An argument
            whose spec is None is passed as it is. It can be left out on Explicit axes only.
        mesh: The mesh. By default, that of ``device_mesh`` or ``set_mesh`` at each call.
        axis_names: The set of mesh axes to map over, by default all. The rest stay automatic.
        check_vma: Whether to check that a result is the same along the axes that its spec leaves
            out. Old releases call it ``check_rep``.

    Raises:
        NotImplementedError: The installed JAX cannot honour an option.
    """
    if f is None:
        options = {"mesh": mesh, "axis_names": axis_names, "check_vma": check_vma}
        return lambda f: shard_map(f, in_specs=in_specs, out_specs=out_specs, **options)
    if not callable(f):
        raise TypeError(f"shard_map needs a function as its first argument, not {f!r}.")
    if mesh is not None and not isinstance(mesh, _MESHES):
        raise TypeError(f"shard_map: mesh must be a Mesh, such as make_mesh gives, not {mesh!r}.")
    if not isinstance(axis_names, (set, frozenset)):
        raise TypeError(
            f"shard_map: axis_names must be a set, such as {{'x'}}, not {axis_names!r}."
        )

    @functools.wraps(f, updated=())  # Or a jitted function would lend its `lower`.
    def mapped(*args: Any) -> Any:
        here = _mesh_here(mesh)
        axes = _axes_to_map(here, axis_names)
        specs = _inferred_specs(here, axes, args) if in_specs is Infer else in_specs
        _check_specs("in_specs", specs, axes)
        _check_specs("out_specs", out_specs, axes)
        specs, dynamic, restore = _without_static(specs, args)

        @functools.wraps(f, updated=())
        def body(*shards: Any) -> Any:
            with inside_shard_map(here, axes):
                return f(*restore(shards))

        if axes <= axes_of_type(here, AxisType.Explicit) and in_specs is not Infer:
            dynamic = _resharded(here, axes, specs, dynamic)
        return _run(body, here, axes, check_vma, dynamic, in_specs=specs, out_specs=out_specs)

    return mapped


def _mesh_here(mesh: Any) -> Any:
    context = abstract_mesh()
    if mesh is None:
        # JAX's own comes first, as it says which axes are manual.
        meshes = (context if "axis_names" in _KEYWORDS else None, mapped_mesh(), default_mesh())
        mesh = next((found for found in meshes if found is not None), context)
    elif "axis_names" in _KEYWORDS and manual_axes() and context.shape == mesh.shape:
        return context
    if mesh is None or mesh.empty:
        raise ValueError(
            "shard_map has no mesh. Pass mesh=, or call it inside compat.device_mesh or set_mesh."
        )
    return mesh


def _axes_to_map(mesh: Any, axis_names: Any) -> frozenset[Any]:
    if not axis_names <= set(mesh.axis_names):
        raise ValueError(
            f"shard_map: axis_names is {set(axis_names)}, but the mesh has {mesh.axis_names}."
        )
    axes = frozenset(axis_names or mesh.axis_names) - manual_axes()
    if not axes:
        raise ValueError(
            "shard_map: an enclosing shard_map has made all of these axes manual already. "
            "Give each of the two its own axis_names."
        )
    return axes


def _inferred_specs(mesh: Any, axes: frozenset[Any], args: Any) -> Any:
    if not axes <= axes_of_type(mesh, AxisType.Explicit):
        raise TypeError(
            "shard_map needs in_specs, since only Explicit mesh axes let it infer them. "
            "Pass a PartitionSpec for each argument."
        )

    def spec_of(array: Any) -> Any:
        spec = typeof(array).sharding.spec
        sums = {kind: axes & set(getattr(spec, kind, ())) for kind in ("unreduced", "reduced")}
        return PartitionSpec(*restricted(spec, axes), **{k: v for k, v in sums.items() if v})

    return tree_map(spec_of, args)


def _is_spec(node: Any) -> bool:
    return node is None or isinstance(node, PartitionSpec)


def _check_specs(keyword: str, specs: Any, axes: frozenset[Any]) -> None:
    for spec in tree_leaves(specs, is_leaf=lambda node: isinstance(node, PartitionSpec)):
        # Old releases take a function for out_specs, and let an automatic axis through.
        if callable(spec) or isinstance(spec, (str, int, jax.sharding.Sharding)):
            raise TypeError(f"shard_map: {keyword} must hold PartitionSpecs, not {spec!r}.")
        entries = entries_of(spec) if isinstance(spec, PartitionSpec) else ()
        if not axes.issuperset(name for entry in entries for name in names_in(entry)):
            raise ValueError(
                f"shard_map: {keyword} holds {tuple(spec)}, but only the mesh axes "
                f"{sorted(axes, key=str)} are mapped. Name only those."
            )


def _by_spec(function: Callable[[Any, Any], Any], specs: Any, args: Any) -> Any:
    """Call the function on each spec and the part of the arguments that it stands for."""
    tree: Any
    leaves, tree = tree_flatten(specs, is_leaf=_is_spec)
    try:
        parts = tree.flatten_up_to(args)
    except (TypeError, ValueError):
        raise ValueError(
            f"shard_map: in_specs has the structure {tree}, which is no prefix of that of the "
            f"arguments, {jax.tree_util.tree_structure(args)}. Pass a tuple with one entry for "
            "each argument, or one PartitionSpec for all."
        ) from None
    return tree.unflatten(map(function, leaves, parts))


def _without_static(specs: Any, args: Any) -> tuple[Any, Any, Callable[[Any], Any]]:
    """Take out the arguments whose spec is None. Only from 0.7.2 does JAX do so for all forms."""
    dynamic = _by_spec(lambda spec, part: None if spec is None else part, specs, args)
    tree: Any
    leaves, tree = tree_flatten(specs, is_leaf=_is_spec)
    if all(spec is not None for spec in leaves):
        return specs, args, lambda shards: shards

    def restore(shards: Any) -> Any:
        if specs is None:
            return args
        parts = zip(leaves, tree.flatten_up_to(args), tree.flatten_up_to(shards))
        return tree.unflatten(whole if spec is None else shard for spec, whole, shard in parts)

    filled = tree.unflatten(PartitionSpec() if spec is None else spec for spec in leaves)
    return filled, dynamic or (), restore


def _resharded(mesh: Any, axes: frozenset[Any], specs: Any, args: Any) -> Any:
    """Shard Explicit inputs as their specs say. Old releases do, and new ones refuse them."""

    def fit(spec: Any, array: Any) -> Any:
        aval = typeof(array)
        if not isinstance(spec, PartitionSpec) or len(spec) > aval.ndim:
            return array  # For JAX to refuse.
        wanted = [names_in(entry) for entry in entries_of(spec)] + [()] * (aval.ndim - len(spec))
        if wanted == [names_in(entry) for entry in restricted(aval.sharding.spec, axes)]:
            return array
        return place([array], NamedSharding(concrete, spec))[0]

    concrete = mesh if manual_axes() or isinstance(mesh, _MESHES[0]) else default_mesh() or mesh
    return _by_spec(lambda spec, part: tree_map(functools.partial(fit, spec), part), specs, args)


def _run(body: Any, mesh: Any, axes: frozenset[Any], check: bool, args: Any, **specs: Any) -> Any:
    others = frozenset(mesh.axis_names) - axes
    if "axis_names" in _KEYWORDS:
        options = {"check_vma": check, "axis_names": axes} if others else {"check_vma": check}
    else:
        options = {"check_rep": check, "auto": others} if others else {"check_rep": check}
    function = _shard_map(guarded(body, mesh, axes, check), mesh=mesh, **specs, **options)
    try:
        # Most releases cannot run a partly manual function op by op.
        return jax.jit(function)(*args) if others else function(*args)
    except NotImplementedError as error:
        if "No replication rule" not in str(error):
            raise
        raise NotImplementedError(
            f"shard_map: JAX {jax.__version__} cannot honour check_vma=True for this function. "
            f"{str(error).partition('. ')[0]}. Pass check_vma=False."
        ) from error


name_for_pickle(shard_map, "shard_map")
