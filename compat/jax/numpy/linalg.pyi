# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.numpy.linalg import cholesky as cholesky
from jax.numpy.linalg import cross as cross
from jax.numpy.linalg import diagonal as diagonal
from jax.numpy.linalg import matmul as matmul
from jax.numpy.linalg import matrix_norm as matrix_norm
from jax.numpy.linalg import matrix_rank as matrix_rank
from jax.numpy.linalg import matrix_transpose as matrix_transpose
from jax.numpy.linalg import outer as outer
from jax.numpy.linalg import pinv as pinv
from jax.numpy.linalg import svdvals as svdvals
from jax.numpy.linalg import tensordot as tensordot
from jax.numpy.linalg import trace as trace
from jax.numpy.linalg import vecdot as vecdot
from jax.numpy.linalg import vector_norm as vector_norm
from jax.numpy.linalg import *
