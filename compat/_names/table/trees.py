"""jax.tree and jax.tree_util."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    EVERY_CALL,
    NO_CALL,
    Adapted,
    Moved,
    Revived,
    Steady,
    Supplied,
)

_PRIVATE = "jax._src.tree_util"


def _homes(name: str) -> tuple[str, str]:
    return f"jax.tree.{name}", f"jax.tree_util.tree_{name}"


ENTRIES = [
    # Those of jax.tree are wrappers that only pass their arguments on.
    *(
        Moved(*_homes(name), same_object=False)
        for name in ("flatten", "leaves", "reduce", "structure", "unflatten")
    ),
    Moved(*_homes("map"), "jax.tree_map", same_object=False),
    Adapted(
        "jax",
        names="tree_flatten tree_leaves tree_structure tree_transpose tree_unflatten "
        "treedef_is_leaf",
        by="trees.aliases",
        change="Is the function of that name in `jax.tree_util`, which never warns.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        *_homes("transpose"),
        by="trees.pytrees:tree_transpose",
        change="`inner_treedef` may be None.",
        steady=EVERY_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        *_homes("all"),
        by="trees.pytrees:tree_all",
        change="Takes `is_leaf`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    *(
        Adapted(
            *_homes(name),
            by=f"trees.pytrees:tree_{name}",
            change="Takes `is_leaf_takes_path`.",
            steady=BY_KEYWORDS,
            legacy=ADAPT,
        )
        for name in ("flatten_with_path", "leaves_with_path", "map_with_path")
    ),
    *(
        Supplied(*_homes(n), by=f"trees.pytrees:tree_{n}")
        for n in ("broadcast", "reduce_associative")
    ),
    Supplied("jax.tree.static", by="trees.pytrees"),
    Supplied("jax.tree_util", names="is_tree_node register_static", by="trees.pytrees"),
    Supplied(
        "jax.tree_util",
        _PRIVATE,
        names="build_tree flatten_one_level_with_keys",
        by="trees.pytrees",
    ),
    Adapted(
        "jax.tree_util.keystr",
        by="trees.pytrees",
        change="Takes `simple` and `separator`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.tree_util.register_dataclass",
        by="trees.pytrees",
        change="Finds the fields itself if given none, and takes `drop_fields`.",
        steady=Steady(least=3, settled="0.4.36"),
        legacy=ADAPT,
    ),
    Adapted(
        "jax.tree_util.register_pytree_node",
        by="trees.pytrees",
        change="Takes `flatten_with_keys_func`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Moved("jax.tree_util", _PRIVATE, names="KeyEntry KeyPath flatten_one_level"),
    Moved(
        *("jax.tree_util.default_registry", f"{_PRIVATE}.default_registry"),
        advice="This release has one registry, which the functions of jax.tree_util use.",
    ),
    Revived(
        "jax.tree_util",
        names="AttributeKeyPathEntry GetitemKeyPathEntry register_keypaths",
        revived_by="small_names",
        advice="Use register_pytree_with_keys, with GetAttrKey, DictKey or SequenceKey as keys.",
    ),
]
