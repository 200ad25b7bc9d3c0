# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.interpreters.ad import CustomJVPException as CustomJVPException
from jax._src.interpreters.ad import CustomVJPException as CustomVJPException
from jax.interpreters.ad import Zero as Zero
from jax.interpreters.ad import add_jaxvals_p as add_jaxvals_p
from jax.interpreters.ad import backward_pass as backward_pass
from typing import Any as _Any
backward_pass_internal: _Any
from jax._src.interpreters.ad import bilinear_transpose as bilinear_transpose
from jax.interpreters.ad import call_param_updaters as call_param_updaters
from jax._src.interpreters.ad import call_transpose as call_transpose
from jax.interpreters.ad import call_transpose_param_updaters as call_transpose_param_updaters
from jax.interpreters.ad import closed_backward_pass as closed_backward_pass
from jax.extend.core.primitives import custom_lin_p as custom_lin_p
from jax._src.interpreters.ad import defjvp_zero as defjvp_zero
from jax.interpreters.ad import f_jvp_traceable as f_jvp_traceable
from ..._mirror.adapters.autodiff.zero import instantiate_zeros_aval as instantiate_zeros_aval
from jax.interpreters.ad import jvp as jvp
from jax._src.interpreters.ad import jvp_jaxpr as jvp_jaxpr
from jax.interpreters.ad import jvp_subtrace as jvp_subtrace
from jax.interpreters.ad import jvp_subtrace_aux as jvp_subtrace_aux
from jax.interpreters.ad import jvpfun as jvpfun
from jax._src.interpreters.ad import linear_jvp as linear_jvp
from jax._src.interpreters.ad import linear_transpose as linear_transpose
from jax._src.interpreters.ad import linear_transpose2 as linear_transpose2
from jax.interpreters.ad import map_transpose as map_transpose
from jax.interpreters.ad import nonzero_outputs as nonzero_outputs
from jax.interpreters.ad import nonzero_tangent_outputs as nonzero_tangent_outputs
from jax._src.interpreters.ad import rearrange_binders as rearrange_binders
from jax._src import source_info_util as source_info_util
from jax._src.interpreters.ad import standard_jvp as standard_jvp
from jax._src.interpreters.ad import standard_jvp2 as standard_jvp2
from jax.interpreters.ad import traceable as traceable
from jax._src.interpreters.ad import zero_jvp as zero_jvp
from ..._mirror.adapters.autodiff.zero import zeros_like_jaxval as zeros_like_jaxval
from jax._src.ad_util import zeros_like_p as zeros_like_p
from jax.interpreters.ad import *
