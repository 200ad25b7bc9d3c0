# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.interpreters.xla import AxisEnv as AxisEnv
from ..._mirror.adapters.ancient import DeviceArray as _Buffer
Buffer = _Buffer
from jax.core import ConcreteArray as ConcreteArray
from ..._mirror.adapters.ancient import Device as Device
from ..._mirror.adapters.ancient import DeviceArray as DeviceArray
from jax.core import ShapedArray as ShapedArray
from jax.interpreters.xla import TranslationContext as TranslationContext
from jax.interpreters.xla import TranslationRule as TranslationRule
from jaxlib.xla_extension import XlaOp as XlaOp
from ..._mirror.adapters.core.avals import typeof as _abstractify
abstractify = _abstractify
from ..._mirror.adapters.builder import backend_specific_translations as backend_specific_translations
from jax._src.dtypes import canonicalize_value as _canonicalize_dtype
canonicalize_dtype = _canonicalize_dtype
from jax.interpreters.xla import parameter as parameter
from ..._mirror.adapters.core.avals import pytype_aval_mappings as pytype_aval_mappings
from ..._mirror.adapters.builder import register_translation as register_translation
from jax.interpreters.xla import sharding_to_proto as sharding_to_proto
from ..._mirror.adapters.builder import translations as translations
from jax._src import xla_bridge as _xb
xb = _xb
from jax._src.lib import xla_client as _xc
xc = _xc
from jax.interpreters.xla import xla_destructure as xla_destructure
from jax.interpreters.xla import *
