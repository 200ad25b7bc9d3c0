# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any as _Any
CompilerParams: _Any
from typing import Any as _Any
TritonCompilerParams: _Any
from jax.experimental.pallas.triton import approx_tanh as approx_tanh
from jax.experimental.pallas.triton import atomic_add as atomic_add
from jax.experimental.pallas.triton import atomic_and as atomic_and
from jax.experimental.pallas.triton import atomic_cas as atomic_cas
from jax.experimental.pallas.triton import atomic_max as atomic_max
from jax.experimental.pallas.triton import atomic_min as atomic_min
from jax.experimental.pallas.triton import atomic_or as atomic_or
from jax.experimental.pallas.triton import atomic_xchg as atomic_xchg
from jax.experimental.pallas.triton import atomic_xor as atomic_xor
from jax.experimental.pallas.triton import debug_barrier as debug_barrier
from jax.experimental.pallas.triton import dot as dot
from jax.experimental.pallas.triton import elementwise_inline_asm as elementwise_inline_asm
from typing import Any as _Any
load: _Any
from jax.experimental.pallas.triton import max_contiguous as max_contiguous
from typing import Any as _Any
store: _Any
from jax.experimental.pallas.triton import *
