# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.extend.linear_util import StoreException as StoreException
from jax.extend.linear_util import WrappedFun as WrappedFun
from jax.extend.linear_util import cache as cache
from jax.extend.linear_util import merge_linear_aux as merge_linear_aux
from jax.extend.linear_util import transformation as transformation
from jax.extend.linear_util import transformation_with_aux as transformation_with_aux
from jax.extend.linear_util import wrap_init as wrap_init
from jax.linear_util import *
