# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.experimental.pallas import ANY as ANY
from jax.experimental.pallas.tpu import CompilerParams as CompilerParams
from jax.experimental.pallas.tpu import CoreType as CoreType
from jax.experimental.pallas import CostEstimate as CostEstimate
from jax.experimental.pallas import DeviceIdType as DeviceIdType
from jax.experimental.pallas import HOST as HOST
from jax.experimental.pallas.tpu import CoreType as _KernelType
KernelType = _KernelType
from jax._src.pallas.mosaic.lowering import LoweringException as LoweringException
from jax.experimental.pallas.tpu import MemorySpace as MemorySpace
from jax.experimental.pallas.tpu import CompilerParams as _TPUCompilerParams
TPUCompilerParams = _TPUCompilerParams
from jax.experimental.pallas.tpu import MemorySpace as _TPUMemorySpace
TPUMemorySpace = _TPUMemorySpace
from jax.experimental.pallas import delay as delay
from jax.experimental.pallas import enable_runtime_assert as enable_runtime_assert
from jax.experimental.pallas import reciprocal as reciprocal
from jax._src.pallas.mosaic.primitives import repeat as repeat
from jax.experimental.pallas import run_scoped as run_scoped
from jax.experimental.pallas import runtime_assert_enabled as runtime_assert_enabled
from jax.experimental.pallas import semaphore as semaphore
from jax.experimental.pallas import semaphore_read as semaphore_read
from jax.experimental.pallas import semaphore_signal as semaphore_signal
from jax.experimental.pallas import semaphore_wait as semaphore_wait
from jax.experimental.pallas.tpu import *
