"""brainpy 2.6's operators, shape tools and sharding, on every JAX. It needs no brainpy."""

import importlib as _importlib
import typing as _typing

from ..ops.old.custom_op import defjvp, register_general_batching
from ..variables import Variable, VariableStack
from . import sharding
from ._operators import (
    CustomOpByNumba,
    XLACustomOp,
    compile_cpu_signature_with_numba,
    register_op_with_numba,
)
from ._shapes import (
    abstract,
    dynvar_deprecation,
    eval_shape,
    evaluate_dyn_vars,
    evaluate_dyn_vars_with_cache,
    node_deprecation,
)

if _typing.TYPE_CHECKING:
    from . import event, jitconn, sparse

__all__ = [
    "CustomOpByNumba",
    "Variable",
    "VariableStack",
    "XLACustomOp",
    "abstract",
    "compile_cpu_signature_with_numba",
    "defjvp",
    "dynvar_deprecation",
    "eval_shape",
    "evaluate_dyn_vars",
    "evaluate_dyn_vars_with_cache",
    "event",
    "jitconn",
    "node_deprecation",
    "register_general_batching",
    "register_op_with_numba",
    "sharding",
    "sparse",
]


def __getattr__(name: str) -> _typing.Any:
    # On first use, since they import numba.
    if name in ("event", "jitconn", "sparse"):
        return _importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
