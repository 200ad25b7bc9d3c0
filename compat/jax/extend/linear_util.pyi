# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.extend.linear_util import StoreException as StoreException
from jax.extend.linear_util import WrappedFun as WrappedFun
from jax.extend.linear_util import cache as cache
from jax.extend.linear_util import merge_linear_aux as merge_linear_aux
from jax.extend.linear_util import transformation as transformation
from jax.extend.linear_util import transformation2 as transformation2
from jax.extend.linear_util import transformation_with_aux as transformation_with_aux
from jax.extend.linear_util import transformation_with_aux2 as transformation_with_aux2
from jax.extend.linear_util import wrap_init as wrap_init
from jax.extend.linear_util import *
