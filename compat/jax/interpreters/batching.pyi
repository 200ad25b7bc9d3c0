# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.interpreters.batching import Array as Array
from jax._src.interpreters.batching import AxisSize as AxisSize
from jax._src.interpreters.batching import BatchTrace as BatchTrace
from jax._src.interpreters.batching import BatchTracer as BatchTracer
from jax.interpreters.batching import BatchingRule as BatchingRule
from jax._src.interpreters.batching import Elt as Elt
from jax._src.interpreters.batching import FromEltHandler as FromEltHandler
from jax._src.interpreters.batching import GetIdx as GetIdx
from jax._src.interpreters.batching import MakeIotaHandler as MakeIotaHandler
from jax._src.interpreters.batching import MapSpec as MapSpec
from jax._src.interpreters.batching import NotMapped as NotMapped
from jax._src.interpreters.batching import ToEltHandler as ToEltHandler
from jax._src.interpreters.batching import Vmappable as Vmappable
from jax.interpreters.ad import Zero as Zero
from jax._src.interpreters.batching import ZeroIfMapped as ZeroIfMapped
from jax._src.interpreters.batching import batch as batch
from jax._src.interpreters.batching import batch_custom_jvp_subtrace as batch_custom_jvp_subtrace
from jax._src.interpreters.batching import batch_jaxpr as batch_jaxpr
from jax._src.interpreters.batching import batch_jaxpr2 as batch_jaxpr2
from jax._src.interpreters.batching import batch_jaxpr_axes as batch_jaxpr_axes
from jax._src.interpreters.batching import batch_subtrace as batch_subtrace
from jax.interpreters.batching import bdim_at_front as bdim_at_front
from jax.interpreters.batching import broadcast as broadcast
from jax._src.interpreters.batching import broadcast_batcher as broadcast_batcher
from jax.interpreters.batching import defreducer as defreducer
from jax.interpreters.batching import flatten_fun_for_vmap as flatten_fun_for_vmap
from jax._src.interpreters.batching import from_elt_handlers as from_elt_handlers
from jax._src.interpreters.batching import is_vmappable as is_vmappable
from jax._src.interpreters.batching import make_iota as make_iota
from jax._src.interpreters.batching import make_iota_handlers as make_iota_handlers
from jax._src.util import moveaxis as moveaxis
from ..._mirror.adapters.batching import not_mapped as not_mapped
from jax._src.interpreters.batching import spec_types as spec_types
from jax._src.interpreters.batching import to_elt as to_elt
from jax._src.interpreters.batching import to_elt_handlers as to_elt_handlers
from jax._src.interpreters.batching import vectorized_batcher as vectorized_batcher
from jax._src.interpreters.batching import vmappables as vmappables
from jax.interpreters.batching import vtile as vtile
from jax._src.interpreters.batching import zero_if_mapped as zero_if_mapped
from jax._src.ad_util import zeros_like_p as zeros_like_p
from jax.interpreters.batching import *
