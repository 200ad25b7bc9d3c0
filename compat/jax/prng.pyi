# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.random.prng import PRNGImpl as PRNGImpl
from jax.extend.random import rbg_prng_impl as rbg_prng_impl
from jax.extend.random import seed_with_impl as seed_with_impl
from jax.extend.random import threefry2x32_p as threefry2x32_p
from jax.extend.random import threefry_2x32 as threefry_2x32
from jax.extend.random import threefry_prng_impl as threefry_prng_impl
from jax.extend.random import unsafe_rbg_prng_impl as unsafe_rbg_prng_impl
from jax.prng import *
