# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.tree import all as all
from jax.tree import broadcast as broadcast
from jax.tree import flatten as flatten
from jax.tree import flatten_with_path as flatten_with_path
from jax.tree import leaves as leaves
from jax.tree import leaves_with_path as leaves_with_path
from jax.tree import map as map
from jax.tree import map_with_path as map_with_path
from jax.tree import reduce as reduce
from jax.tree import reduce_associative as reduce_associative
from jax.tree import static as static
from jax.tree import structure as structure
from jax.tree import transpose as transpose
from jax.tree import unflatten as unflatten
from jax.tree import *
