# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.util import HashableFunction as HashableFunction
from .._mirror.adapters.util.helpers import as_hashable_function as as_hashable_function
from jax._src.util import cache as cache
from jax.util import jax as jax
from .._mirror.adapters.ancient import partial as partial
from jax._src.util import safe_map as safe_map
from jax._src.util import safe_zip as safe_zip
from .._mirror.adapters.util.helpers import split_dict as split_dict
from jax._src.util import split_list as split_list
from jax._src.util import split_list_checked as split_list_checked
from .._mirror.adapters.util.helpers import split_merge as split_merge
from jax._src.util import subvals as subvals
from jax._src.util import toposort as toposort
from jax._src.util import unzip2 as unzip2
from .._mirror.adapters.util.helpers import wrap_name as wrap_name
from jax._src.util import wraps as wraps
from jax.util import *
