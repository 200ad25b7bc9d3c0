# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import abstract_arrays as abstract_arrays
from . import ad_checkpoint as ad_checkpoint
from . import api_util as api_util
from . import avals as avals
from . import cloud_tpu_init as cloud_tpu_init
from . import core as core
from . import custom_batching as custom_batching
from . import custom_derivatives as custom_derivatives
from . import custom_transpose as custom_transpose
from . import debug as debug
from . import distributed as distributed
from . import dlpack as dlpack
from . import dtypes as dtypes
from . import errors as errors
from . import example_libraries as example_libraries
from . import executor as executor
from . import experimental as experimental
from . import export as export
from . import extend as extend
from . import ffi as ffi
from . import flatten_util as flatten_util
from . import image as image
from . import interpreters as interpreters
from . import lax as lax
from . import lib as lib
from . import linear_util as linear_util
from . import monitoring as monitoring
from . import nn as nn
from . import numpy as numpy
from . import ops as ops
from . import pallas as pallas
from . import prng as prng
from . import profiler as profiler
from . import random as random
from . import ref as ref
from . import scipy as scipy
from . import sharding as sharding
from . import stages as stages
from . import test_util as test_util
from . import tree as tree
from . import tree_util as tree_util
from . import typing as typing
from . import util as util
from . import version as version
from jax import Ref as _ArrayRef
ArrayRef = _ArrayRef
from jax.sharding import NamedSharding as NamedSharding
from jax.sharding import PartitionSpec as _P
P = _P
from jax import Ref as Ref
from jax.core import ShapedArray as ShapedArray
from jax._src import ad_util as ad_util
from jax._src.config import array_garbage_collection_guard as array_garbage_collection_guard
from jax import new_ref as _array_ref
array_ref = _array_ref
from jax import checkpoint as checkpoint
from jax.extend.backend import clear_backends as clear_backends
from jax import copy_to_host_async as copy_to_host_async
from jax._src.util import curry as curry
from jax import device_put as device_put
from jax._src.api import device_put_replicated as device_put_replicated
from jax._src.api import device_put_sharded as device_put_sharded
from jax.experimental.pallas import ds as ds
from jax._src.config import enable_x64 as enable_x64
from jax._src.config import explain_cache_misses as explain_cache_misses
from jax.api_util import flatten_fun_nokwargs as flatten_fun_nokwargs
from jax import fwd_and_bwd as fwd_and_bwd
from jax.sharding import get_abstract_mesh as get_abstract_mesh
from jax.sharding import get_mesh as get_mesh
from jax import typeof as _get_ty
get_ty = _get_ty
from jax._src import jaxpr_util as jaxpr_util
from jax import jit as jit
from jax import make_array_from_process_local_data as make_array_from_process_local_data
from jax import make_jaxpr as make_jaxpr
from jax import make_mesh as make_mesh
from jax import new_ref as new_ref
from .._mirror.adapters.ancient import partial as partial
from jax.interpreters import partial_eval as partial_eval
from jax import pmap as pmap
from jax import process_indices as process_indices
from jax import pure_callback as pure_callback
from jax.interpreters import pxla as pxla
from jax import remat as remat
from jax.sharding import reshard as reshard
from jax.sharding import set_mesh as set_mesh
from jax import shard_map as shard_map
from jax import smap as smap
from typing import Any as _Any
tree_flatten: _Any
from typing import Any as _Any
tree_leaves: _Any
from jax.tree import map as _tree_map
tree_map = _tree_map
from .._mirror.adapters.ancient import tree_multimap as tree_multimap
from typing import Any as _Any
tree_structure: _Any
from typing import Any as _Any
tree_transpose: _Any
from typing import Any as _Any
tree_unflatten: _Any
from typing import Any as _Any
treedef_is_leaf: _Any
from jax import typeof as typeof
from jax._src.mesh import use_abstract_mesh as use_abstract_mesh
from jax.interpreters import xla as xla
from jax import *
__version__: str
__version_info__: tuple[int, ...]
# Again, since mypy keeps a name's first import and pyright its last.
from . import abstract_arrays as abstract_arrays
from . import ad_checkpoint as ad_checkpoint
from . import api_util as api_util
from . import avals as avals
from . import cloud_tpu_init as cloud_tpu_init
from . import core as core
from . import custom_batching as custom_batching
from . import custom_derivatives as custom_derivatives
from . import custom_transpose as custom_transpose
from . import debug as debug
from . import distributed as distributed
from . import dlpack as dlpack
from . import dtypes as dtypes
from . import errors as errors
from . import example_libraries as example_libraries
from . import executor as executor
from . import experimental as experimental
from . import export as export
from . import extend as extend
from . import ffi as ffi
from . import flatten_util as flatten_util
from . import image as image
from . import interpreters as interpreters
from . import lax as lax
from . import lib as lib
from . import linear_util as linear_util
from . import monitoring as monitoring
from . import nn as nn
from . import numpy as numpy
from . import ops as ops
from . import pallas as pallas
from . import prng as prng
from . import profiler as profiler
from . import random as random
from . import ref as ref
from . import scipy as scipy
from . import sharding as sharding
from . import stages as stages
from . import test_util as test_util
from . import tree as tree
from . import tree_util as tree_util
from . import typing as typing
from . import util as util
from . import version as version
