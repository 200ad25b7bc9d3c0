# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import arith as arith
from . import builtin as builtin
from . import chlo as chlo
from . import func as func
from . import math as math
from . import memref as memref
from . import mhlo as mhlo
from . import mpmd as mpmd
from . import scf as scf
from . import sdy as sdy
from . import sparse_tensor as sparse_tensor
from . import stablehlo as stablehlo
from . import vector as vector
from jax.extend.mlir.dialects import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import arith as arith
from . import builtin as builtin
from . import chlo as chlo
from . import func as func
from . import math as math
from . import memref as memref
from . import mhlo as mhlo
from . import mpmd as mpmd
from . import scf as scf
from . import sdy as sdy
from . import sparse_tensor as sparse_tensor
from . import stablehlo as stablehlo
from . import vector as vector
