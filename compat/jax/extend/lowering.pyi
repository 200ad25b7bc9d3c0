# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.interpreters.mlir import JaxIrContext as JaxIrContext
from jax.interpreters.mlir import LoweringRuleContext as LoweringRuleContext
from jax._src.interpreters.mlir import upstream_dialects as upstream_dialects
from jax.extend.lowering import *
