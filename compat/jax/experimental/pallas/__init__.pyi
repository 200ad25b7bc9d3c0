# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import gpu as gpu
from . import mosaic_gpu as mosaic_gpu
from . import ops as ops
from . import tpu as tpu
from . import triton as triton
from jax.experimental.pallas import ANY as ANY
from jax.experimental.pallas import BlockSpec as BlockSpec
from jax.experimental.pallas import CostEstimate as CostEstimate
from jax.experimental.pallas import DeviceIdType as DeviceIdType
from jax._src.pallas.core import GridSpec as GridSpec
from jax.experimental.pallas import HOST as HOST
from jax._src.pallas.core import MemoryRef as MemoryRef
from jax._src.pallas.core import MemorySpace as MemorySpace
from jax.experimental.pallas import Slice as Slice
from jax.experimental.pallas import align_to as align_to
from jax.experimental.pallas.triton import atomic_add as atomic_add
from jax.experimental.pallas.triton import atomic_and as atomic_and
from jax.experimental.pallas.triton import atomic_cas as atomic_cas
from jax.experimental.pallas.triton import atomic_max as atomic_max
from jax.experimental.pallas.triton import atomic_min as atomic_min
from jax.experimental.pallas.triton import atomic_or as atomic_or
from jax.experimental.pallas.triton import atomic_xchg as atomic_xchg
from jax.experimental.pallas.triton import atomic_xor as atomic_xor
from jax.experimental.pallas import delay as delay
from jax.experimental.pallas.triton import dot as dot
from jax.experimental.pallas import ds as ds
from jax.experimental.pallas import enable_runtime_assert as enable_runtime_assert
from jax._src.pallas.primitives import load as load
from jax.experimental.pallas import loop as loop
from jax.experimental.pallas.triton import max_contiguous as max_contiguous
from jax.experimental.pallas import pallas_call as pallas_call
from jax.experimental.pallas import reciprocal as reciprocal
from jax.experimental.pallas import run_scoped as run_scoped
from jax.experimental.pallas import runtime_assert_enabled as runtime_assert_enabled
from jax.experimental.pallas import semaphore as semaphore
from jax.experimental.pallas import semaphore_read as semaphore_read
from jax.experimental.pallas import semaphore_signal as semaphore_signal
from jax.experimental.pallas import semaphore_wait as semaphore_wait
from jax._src.pallas.primitives import store as store
from jax._src.pallas.primitives import swap as swap
from jax.experimental.pallas import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import gpu as gpu
from . import mosaic_gpu as mosaic_gpu
from . import ops as ops
from . import tpu as tpu
from . import triton as triton
