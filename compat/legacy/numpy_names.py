"""The names that NumPy has removed, where it still has the means to give the same results."""

from __future__ import annotations

import ast
import contextlib
import pkgutil
import sys
from typing import Any

import numpy as np

_RENAMED = {
    "builtins:bool": "bool",
    "builtins:complex": "complex",
    "builtins:float": "float",
    "builtins:int": "int",
    "builtins:object": "object",
    "builtins:str": "str",
    "numpy:all": "alltrue",
    "numpy:any": "sometrue",
    "numpy:asmatrix": "mat",
    "numpy:bool_": "bool8",
    "numpy:bytes_": "string_ bytes0",
    "numpy:clongdouble": "clongfloat longcomplex",
    "numpy:complex128": "cfloat complex_",
    "numpy:complex64": "singlecomplex",
    "numpy:cumprod": "cumproduct",
    "numpy:float64": "float_",
    "numpy:inf": "Inf Infinity infty PINF",
    "numpy:intp": "int0",
    "numpy:longdouble": "longfloat",
    "numpy:nan": "NaN NAN",
    "numpy:object_": "object0",
    "numpy:prod": "product",
    "numpy:round": "round_",
    "numpy:str_": "unicode_ str0",
    "numpy:trapezoid": "trapz",
    "numpy:trunc": "fix",
    "numpy:uintp": "uint0",
    "numpy:void": "void0",
    "numpy:vstack": "row_stack",
    "numpy._core._multiarray_umath:_add_newdoc_ufunc": "add_newdoc_ufunc",
    "numpy.char:chararray": "chararray",
    "numpy.char:compare_chararrays": "compare_chararrays",
    "numpy.exceptions:AxisError": "AxisError",
    "numpy.exceptions:ComplexWarning": "ComplexWarning",
    "numpy.exceptions:ModuleDeprecationWarning": "ModuleDeprecationWarning",
    "numpy.exceptions:RankWarning": "RankWarning",
    "numpy.exceptions:TooHardError": "TooHardError",
    "numpy.exceptions:VisibleDeprecationWarning": "VisibleDeprecationWarning",
    "numpy.lib:add_docstring": "add_docstring",
    "numpy.lib:add_newdoc": "add_newdoc",
    "numpy.lib:tracemalloc_domain": "tracemalloc_domain",
    "numpy.lib.array_utils:byte_bounds": "byte_bounds",
    "numpy.lib.npyio:DataSource": "DataSource",
    "numpy.rec:format_parser": "format_parser",
}
_HOMES = {name: home for home, names in _RENAMED.items() for name in names.split()}


def add_newdoc_ufunc(ufunc: Any, new_docstring: str) -> None:
    ufunc.__doc__ = new_docstring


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


_FUNCTIONS = (add_newdoc_ufunc, asfarray, disp, in1d, msort)
_TYPE_FUNCTIONS = (issctype, issubclass_, issubsctype, obj2sctype, sctype2char)
_OURS: dict[str, Any] = {
    **{function.__name__: function for function in (*_FUNCTIONS, *_TYPE_FUNCTIONS)},
    "NINF": -np.inf,
    "NZERO": -0.0,
    "PZERO": 0.0,
    "safe_eval": ast.literal_eval,
}


def find(path: str, default: Any) -> Any:
    name = path.removeprefix("numpy.")
    if name in _HOMES:
        with contextlib.suppress(AttributeError, ImportError):
            return pkgutil.resolve_name(_HOMES[name])
    return _OURS.get(name, default)
