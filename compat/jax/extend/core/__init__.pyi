# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import primitives as primitives
from jax.extend.core import AbstractToken as AbstractToken
from ...._mirror.adapters.core.call_primitives import CallPrimitive as CallPrimitive
from jax.extend.core import ClosedJaxpr as ClosedJaxpr
from jax.extend.core import DebugInfo as DebugInfo
from jax.extend.core import DropVar as DropVar
from jax.extend.core import Effect as Effect
from jax.extend.core import Effects as Effects
from jax.extend.core import InconclusiveDimensionOperation as InconclusiveDimensionOperation
from jax.extend.core import Jaxpr as Jaxpr
from jax.extend.core import JaxprEqn as JaxprEqn
from jax.extend.core import JaxprTypeError as JaxprTypeError
from jax.extend.core import Literal as Literal
from jax.extend.core import Primitive as Primitive
from jax.extend.core import Token as Token
from jax.extend.core import TraceTag as TraceTag
from jax.extend.core import Var as Var
from jax.extend.core import array_types as array_types
from ...._mirror.adapters.core.call_primitives import call_impl as call_impl
from jax.extend.core import check_jaxpr as check_jaxpr
from jax.extend.core import concrete_or_error as concrete_or_error
from jax.extend.core import create_call_primitive as create_call_primitive
from jax.extend.core import eval_jaxpr_transpose as eval_jaxpr_transpose
from jax.extend.core import find_top_trace as find_top_trace
from jax.extend.core import gensym as gensym
from jax.extend.core import get_opaque_trace_state as get_opaque_trace_state
from jax.extend.core import jaxpr_as_fun as jaxpr_as_fun
from jax.extend.core import jaxprs_in_params as jaxprs_in_params
from jax.extend.core import mapped_aval as mapped_aval
from jax.extend.core import new_jaxpr_eqn as new_jaxpr_eqn
from jax.extend.core import no_effects as no_effects
from jax.extend.core import nonempty_axis_env_DO_NOT_USE as nonempty_axis_env_DO_NOT_USE
from jax.extend.core import primal_dtype_to_tangent_dtype as primal_dtype_to_tangent_dtype
from jax.extend.core import register_call_primitive_rules as register_call_primitive_rules
from jax.extend.core import set_current_trace as set_current_trace
from jax.extend.core import subjaxprs as subjaxprs
from jax.extend.core import take_current_trace as take_current_trace
from jax.extend.core import unmapped_aval as unmapped_aval
from jax.extend.core import unsafe_am_i_under_a_jit_DO_NOT_USE as unsafe_am_i_under_a_jit_DO_NOT_USE
from jax.extend.core import unsafe_am_i_under_a_vmap_DO_NOT_USE as unsafe_am_i_under_a_vmap_DO_NOT_USE
from jax.extend.core import unsafe_get_axis_names_DO_NOT_USE as unsafe_get_axis_names_DO_NOT_USE
from jax.extend.core import valid_jaxtype as valid_jaxtype
from jax.extend.core import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import primitives as primitives
