# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import initializers as initializers
from jax.nn import identity as identity
from jax.nn import log1mexp as log1mexp
from jax.nn import log_softmax as log_softmax
from jax.nn import logmeanexp as logmeanexp
from jax.nn import logsumexp as logsumexp
from jax.nn import mish as mish
from typing import Any as _Any
normalize: _Any
from jax.nn import one_hot as one_hot
from jax.nn import softmax as softmax
from jax.nn import sparse_plus as sparse_plus
from jax.nn import sparse_sigmoid as sparse_sigmoid
from jax.nn import squareplus as squareplus
from jax.nn import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import initializers as initializers
