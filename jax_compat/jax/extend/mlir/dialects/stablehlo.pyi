# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat.jax.extend.mlir.dialects.stablehlo import *
