# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.lax.linalg import cholesky_p as cholesky_p
from jax._src.lax.linalg import cholesky_update as cholesky_update
from jax._src.lax.linalg import cholesky_update_p as cholesky_update_p
from jax.lax.linalg import eig_p as eig_p
from jax.lax.linalg import eigh_p as eigh_p
from jax.lax.linalg import hessenberg_p as hessenberg_p
from jax.lax.linalg import householder_product_p as householder_product_p
from jax.lax.linalg import lu_p as lu_p
from jax._src.lax.linalg import lu_pivots_to_permutation_p as lu_pivots_to_permutation_p
from jax.lax.linalg import qr_p as qr_p
from jax.lax.linalg import schur_p as schur_p
from jax.lax.linalg import svd_p as svd_p
from jax._src.lax.linalg import symmetric_product as symmetric_product
from jax._src.lax.linalg import symmetric_product_p as symmetric_product_p
from jax.lax.linalg import triangular_solve_p as triangular_solve_p
from jax.lax.linalg import tridiagonal_p as tridiagonal_p
from jax.lax.linalg import tridiagonal_solve_p as tridiagonal_solve_p
from jax.lax.linalg import *
