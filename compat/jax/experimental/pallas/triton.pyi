# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.experimental.pallas.triton import CompilerParams as CompilerParams
from jax.experimental.pallas.triton import CompilerParams as _TritonCompilerParams
TritonCompilerParams = _TritonCompilerParams
from jax._src.pallas.triton.primitives import approx_tanh as approx_tanh
from jax.experimental.pallas.triton import atomic_add as atomic_add
from jax.experimental.pallas.triton import atomic_and as atomic_and
from jax.experimental.pallas.triton import atomic_cas as atomic_cas
from jax.experimental.pallas.triton import atomic_max as atomic_max
from jax.experimental.pallas.triton import atomic_min as atomic_min
from jax.experimental.pallas.triton import atomic_or as atomic_or
from jax.experimental.pallas.triton import atomic_xchg as atomic_xchg
from jax.experimental.pallas.triton import atomic_xor as atomic_xor
from jax._src.pallas.triton.primitives import debug_barrier as debug_barrier
from jax._src.pallas.primitives import dot as dot
from jax._src.pallas.triton.primitives import elementwise_inline_asm as elementwise_inline_asm
from jax.experimental.pallas.triton import load as load
from jax.experimental.pallas.triton import max_contiguous as max_contiguous
from jax.experimental.pallas.triton import store as store
from jax.experimental.pallas.triton import *
