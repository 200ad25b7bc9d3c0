# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.public_test_util import check_close as check_close
from jax.test_util import check_eq as check_eq
from jax.test_util import *
