# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.dtypes import TypePromotionError as TypePromotionError
from jax.dtypes import canonicalize_dtype as canonicalize_dtype
from jax.dtypes import extended as extended
from jax.dtypes import issubdtype as issubdtype
from jax.dtypes import itemsize_bits as itemsize_bits
from jax.dtypes import prng_key as prng_key
from jax.dtypes import *
