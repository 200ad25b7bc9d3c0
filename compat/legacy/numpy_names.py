"""What `legacy` gives for each name in `_names.numpy_scipy`."""

from __future__ import annotations

import contextlib
import functools
import inspect
import pkgutil
import sys
from typing import Any

import numpy as np

from .._names.numpy_scipy import DROPPED, RENAMED_KEYWORDS
from . import scipy_names
from .forwarder import Forwarder


def add_newdoc_ufunc(ufunc: Any, new_docstring: str) -> None:
    ufunc.__doc__ = new_docstring


def alen(a: Any) -> int:
    return len(np.atleast_1d(a)) if np.isscalar(a) or hasattr(a, "ndim") else len(a)


def asscalar(a: Any) -> Any:
    return a.item()


def asfarray(a: Any, dtype: Any = np.float64) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def disp(mesg: Any, device: Any = None, linefeed: bool = True) -> None:
    print(mesg, end="\n" if linefeed else "", file=device or sys.stdout, flush=True)


def in1d(ar1: Any, ar2: Any, *args: Any, **kwargs: Any) -> Any:
    return np.isin(np.ravel(ar1), ar2, *args, **kwargs)


def issctype(rep: Any) -> bool:
    return isinstance(rep, (type, np.dtype)) and obj2sctype(rep) not in (None, np.object_)


def issubclass_(arg1: Any, arg2: Any) -> bool:
    with contextlib.suppress(TypeError):
        return issubclass(arg1, arg2)
    return False


def issubsctype(arg1: Any, arg2: Any) -> bool:
    return issubclass(obj2sctype(arg1), obj2sctype(arg2))


def msort(a: Any) -> Any:
    return np.sort(a, axis=0)


def obj2sctype(rep: Any, default: Any = None) -> Any:
    if isinstance(rep, type) and issubclass(rep, np.generic):
        return rep
    with contextlib.suppress(TypeError, ValueError):
        return (rep.dtype if isinstance(rep, np.ndarray) else np.dtype(rep)).type
    return default


def sctype2char(sctype: Any) -> str:
    if (found := obj2sctype(sctype)) is None:
        raise ValueError(f"{sctype!r} is not a type that NumPy knows.")
    return np.dtype(found).char


_FUNCTIONS = (add_newdoc_ufunc, alen, asfarray, asscalar, disp, in1d, msort)
_TYPE_FUNCTIONS = (issctype, issubclass_, issubsctype, obj2sctype, sctype2char)
_OURS: dict[str, Any] = {
    **{f"numpy.{function.__name__}": function for function in (*_FUNCTIONS, *_TYPE_FUNCTIONS)},
    "numpy.NINF": -np.inf,
    "numpy.NZERO": -0.0,
    "numpy.PZERO": 0.0,
    **scipy_names.OURS,
}


@functools.cache
def with_old_keywords(name: str, own: Any) -> Any:
    renamed = RENAMED_KEYWORDS[name]
    if renamed.keys() <= inspect.signature(own).parameters.keys():
        return own

    def call(*args: Any, **kwargs: Any) -> Any:
        return own(*args, **{renamed.get(key, key): value for key, value in kwargs.items()})

    return Forwarder(f"numpy.{name}", own, call)


def find(path: str, default: Any) -> Any:
    """Return what stands for a name that NumPy or SciPy has dropped."""
    if path in DROPPED and DROPPED[path].home:
        module, _, name = DROPPED[path].home.rpartition(".")
        with contextlib.suppress(AttributeError, ImportError):
            return pkgutil.resolve_name(f"{module}:{name}" if module else name)
    return _OURS.get(path, default)
