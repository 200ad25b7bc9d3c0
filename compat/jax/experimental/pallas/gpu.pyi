# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any as _Any
TritonCompilerParams: _Any
from jax.experimental.pallas.triton import approx_tanh as approx_tanh
from jax.experimental.pallas.triton import debug_barrier as debug_barrier
from jax.experimental.pallas.triton import elementwise_inline_asm as elementwise_inline_asm
from jax.experimental.pallas.gpu import *
