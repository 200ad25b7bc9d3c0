# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.random.prng import PRNGKeyArray as _KeyArray
KeyArray = _KeyArray
from jax.random import PRNGKey as PRNGKey
from jax._src.random.prng import PRNGKeyArray as PRNGKeyArray
from jax.random import bernoulli as bernoulli
from jax.random import binomial as binomial
from jax.random import bits as bits
from jax.random import categorical as categorical
from jax.random import clone as clone
from jax._src.random.core import default_prng_impl as default_prng_impl
from jax.random import exponential as exponential
from jax.random import gumbel as gumbel
from jax.random import key as key
from jax.random import key_dtype as key_dtype
from jax.random import key_impl as key_impl
from jax.random import lognormal as lognormal
from jax.random import normal as normal
from jax.random import permutation as permutation
from jax.random import rademacher as rademacher
from jax.random import randint as randint
from jax.random import random_gamma_p as random_gamma_p
from .._mirror.adapters.random.keys import rbg_key as rbg_key
from typing import Any as _Any
shuffle: _Any
from .._mirror.adapters.random.keys import threefry2x32_key as threefry2x32_key
from jax.extend.random import threefry2x32_p as threefry2x32_p
from typing import Any as _Any
threefry_2x32: _Any
from jax.random import triangular as triangular
from jax.random import truncated_normal as truncated_normal
from jax.random import uniform as uniform
from .._mirror.adapters.random.keys import unsafe_rbg_key as unsafe_rbg_key
from jax.random import wrap_key_data as wrap_key_data
from jax.random import *
