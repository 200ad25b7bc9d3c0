# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.source_info_util import NameStack as NameStack
from jax._src.source_info_util import SourceInfo as SourceInfo
from jax._src.source_info_util import current as current
from jax._src.source_info_util import current_name_stack as current_name_stack
from jax._src.source_info_util import extend_name_stack as extend_name_stack
from jax._src.source_info_util import new_name_stack as new_name_stack
from jax._src.source_info_util import new_source_info as new_source_info
from jax._src.source_info_util import register_exclusion as register_exclusion
from jax._src.source_info_util import reset_name_stack as reset_name_stack
from jax._src.source_info_util import set_name_stack as set_name_stack
from jax._src.source_info_util import summarize as summarize
from jax._src.source_info_util import transform_name_stack as transform_name_stack
from jax._src.source_info_util import user_context as user_context
from jax.extend.source_info_util import *
