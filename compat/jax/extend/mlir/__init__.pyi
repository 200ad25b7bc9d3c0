# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import dialects as dialects
from . import ir as ir
from . import passmanager as passmanager
from jaxlib._jax.mlir import hlo_to_stablehlo as hlo_to_stablehlo
from jax._src.interpreters.mlir import lower_with_sharding_in_types as lower_with_sharding_in_types
from jaxlib._jax.mlir import refine_polymorphic_shapes as refine_polymorphic_shapes
from jaxlib._jax.mlir import serialize_portable_artifact as serialize_portable_artifact
from jax.extend.mlir import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import dialects as dialects
from . import ir as ir
from . import passmanager as passmanager
