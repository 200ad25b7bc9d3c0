# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from ..._mirror.adapters.numpy.functions import tril as tril
from ..._mirror.adapters.numpy.functions import triu as triu
from jax.scipy.linalg import *
