# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.scipy.special import gamma as gamma
from jax.nn import logsumexp as logsumexp
from jax.scipy.special import ndtri as ndtri
from jax.scipy.special import zeta as zeta
from jax.scipy.special import *
