# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.tree_util import KeyEntry as KeyEntry
from jax._src.tree_util import KeyPath as KeyPath
from .._mirror.adapters.trees.pytrees import build_tree as build_tree
from jax._src.tree_util import default_registry as default_registry
from jax._src.tree_util import flatten_one_level as flatten_one_level
from jax._src.tree_util import flatten_one_level_with_keys as flatten_one_level_with_keys
from jax.tree_util import is_tree_node as is_tree_node
from jax.tree_util import keystr as keystr
from jax.tree_util import register_dataclass as register_dataclass
from jax.tree_util import register_pytree_node as register_pytree_node
from jax.tree_util import register_static as register_static
from jax.tree_util import tree_all as tree_all
from jax.tree_util import tree_broadcast as tree_broadcast
from jax.tree_util import tree_flatten as tree_flatten
from jax.tree_util import tree_flatten_with_path as tree_flatten_with_path
from jax.tree_util import tree_leaves as tree_leaves
from jax.tree_util import tree_leaves_with_path as tree_leaves_with_path
from jax.tree_util import tree_map as tree_map
from jax.tree_util import tree_map_with_path as tree_map_with_path
from .._mirror.adapters.ancient import tree_multimap as tree_multimap
from jax.tree_util import tree_reduce as tree_reduce
from jax.tree_util import tree_reduce_associative as tree_reduce_associative
from jax.tree_util import tree_structure as tree_structure
from jax.tree_util import tree_transpose as tree_transpose
from jax.tree_util import tree_unflatten as tree_unflatten
from jax.tree_util import *
