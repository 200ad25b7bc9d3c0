# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.interpreters.partial_eval import Const as Const
from jax._src.interpreters.partial_eval import ConstFoldRule as ConstFoldRule
from jax._src.interpreters.partial_eval import ConstVar as ConstVar
from jax._src.interpreters.partial_eval import DCERule as DCERule
from jax._src.interpreters.partial_eval import DynamicJaxprTrace as DynamicJaxprTrace
from jax._src.interpreters.partial_eval import ForwardingRule as ForwardingRule
from jax._src.interpreters.partial_eval import FreeVar as FreeVar
from jax.extend.core import Jaxpr as Jaxpr
from jax._src.interpreters.partial_eval import JaxprEqnRecipe as JaxprEqnRecipe
from jax._src.interpreters.partial_eval import JaxprStackFrame as JaxprStackFrame
from jax._src.interpreters.partial_eval import JaxprTrace as JaxprTrace
from jax._src.interpreters.partial_eval import JaxprTracerRecipe as JaxprTracerRecipe
from jax._src.interpreters.partial_eval import LambdaBinding as LambdaBinding
from jax._src.interpreters.partial_eval import ParamsUpdater as ParamsUpdater
from jax._src.interpreters.partial_eval import PartialEvalCustomResult as PartialEvalCustomResult
from jax._src.interpreters.partial_eval import PartialEvalCustomRule as PartialEvalCustomRule
from jax._src.interpreters.partial_eval import ResAvalUpdater as ResAvalUpdater
from jax._src.interpreters.partial_eval import TracerAsName as TracerAsName
from jax._src.interpreters.partial_eval import TracerId as TracerId
from jax._src.interpreters.partial_eval import abstract_eval_fun as abstract_eval_fun
from jax.interpreters.partial_eval import call_param_updaters as call_param_updaters
from jax._src.interpreters.partial_eval import call_partial_eval_custom_rule as call_partial_eval_custom_rule
from jax.interpreters.partial_eval import call_partial_eval_rules as call_partial_eval_rules
from jax._src.interpreters.partial_eval import close_jaxpr as close_jaxpr
from jax._src.interpreters.partial_eval import closed_call_partial_eval_custom_rule as closed_call_partial_eval_custom_rule
from jax._src.interpreters.partial_eval import const_fold_rules as const_fold_rules
from jax._src.interpreters.partial_eval import convert_constvars_jaxpr as convert_constvars_jaxpr
from jax.interpreters.partial_eval import convert_envvars_to_constvars as convert_envvars_to_constvars
from jax.interpreters.partial_eval import convert_invars_to_constvars as convert_invars_to_constvars
from jax._src.interpreters.partial_eval import custom_staging_rules as custom_staging_rules
from ..._mirror.adapters.core.debug_info import partial_eval_debug_info as _debug_info
debug_info = _debug_info
from jax._src.interpreters.partial_eval import forwarding_rules as forwarding_rules
from jax._src.interpreters.partial_eval import has_effects as has_effects
from jax.interpreters.partial_eval import instantiate_const_at as instantiate_const_at
from jax._src.interpreters.partial_eval import lower_jaxpr as lower_jaxpr
from jax._src.interpreters.partial_eval import lower_jaxpr2 as lower_jaxpr2
from jax._src.interpreters.partial_eval import make_jaxpr_effects as make_jaxpr_effects
from jax._src.interpreters.partial_eval import move_binders_to_back as move_binders_to_back
from jax._src.interpreters.partial_eval import move_binders_to_front as move_binders_to_front
from jax._src.interpreters.partial_eval import new_eqn_recipe as new_eqn_recipe
from jax._src.interpreters.partial_eval import partial_eval_jaxpr_custom as partial_eval_jaxpr_custom
from jax.interpreters.partial_eval import partial_eval_jaxpr_custom_rule_not_implemented as partial_eval_jaxpr_custom_rule_not_implemented
from jax._src.interpreters.partial_eval import partial_eval_jaxpr_nounits as partial_eval_jaxpr_nounits
from jax._src.interpreters.partial_eval import partial_eval_wrapper_nounits as partial_eval_wrapper_nounits
from jax._src.interpreters.partial_eval import partition_pvals as partition_pvals
from jax._src.interpreters.partial_eval import prune_closed_jaxpr_outputs as prune_closed_jaxpr_outputs
from jax.interpreters.partial_eval import recipe_to_eqn as recipe_to_eqn
from jax.interpreters.partial_eval import trace_to_jaxpr_dynamic as trace_to_jaxpr_dynamic
from jax._src.interpreters.partial_eval import trace_to_subjaxpr_nounits as trace_to_subjaxpr_nounits
from jax._src.interpreters.partial_eval import trace_to_subjaxpr_nounits_fwd as trace_to_subjaxpr_nounits_fwd
from jax._src.interpreters.partial_eval import tracers_to_jaxpr as tracers_to_jaxpr
from jax.interpreters.partial_eval import *
