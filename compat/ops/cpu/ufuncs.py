"""Functions of `numba.vectorize` and `numba.guvectorize`, as kernels and as helpers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from ..._dispatch.native import INT, VOID, define
from . import numba_internals
from .numba_internals import cgutils, excinfo_ptr_t

RAISE_LATER = "compat_raise_later"


def as_kernel(ufunc: Any) -> tuple[Any, str, Callable[[Sequence[Any]], Any]]:
    """Return a kernel for one row, its signature, and what gives the dtypes of its outputs."""
    function, options, declared, axes = numba_internals.parts_of_ufunc(ufunc)
    inner = numba.njit(error_model="numpy", **options)(function)
    names = [f"a{i}" for i in range(function.__code__.co_argcount)]
    if not axes:
        count, axes = len(names), f"{','.join(['()'] * len(names))}->()"
        body = f"out[()] = inner({', '.join(f'{name}[()]' for name in names)})"
        names.append("out")
    else:
        cores = [part.strip(" ,(->") for part in axes.split(")")[:-1]]
        count = axes.partition("->")[0].count("(")
        kinds = declared[0].args if declared else [None] * len(names)
        # numba gives a gufunc a scalar output as an array of one cell, and an input as declared.
        forms = [
            name
            if core
            else f"{name}.reshape(1)"
            if i >= count or isinstance(kind, numba.types.Array)
            else f"{name}[()]"
            for i, (name, core, kind) in enumerate(zip(names, cores, kinds))
        ]
        body = f"inner({', '.join(forms)})"

    def dtypes(inputs: Sequence[Any]) -> Any:
        inputs = [
            np.dtype(np.float32) if d.itemsize == 2 and d.kind not in "iu" else d for d in inputs
        ]
        loops = [[_dtype(kind) for kind in (*each.args, each.return_type)] for each in declared]
        for casting in ("safe", "same_kind"):
            for loop in loops:
                if all(np.can_cast(a, b, casting) for a, b in zip(inputs, loop)):
                    return [dtype for dtype in loop[count:] if dtype is not None]
        if names[-1] != "out":
            return None
        kinds = tuple(map(numba.from_dtype, inputs))
        inner.compile(kinds)
        return [_dtype(inner.overloads[kinds].signature.return_type)]

    return _function(names, body, inner), axes, dtypes


def _dtype(kind: Any) -> Any:
    return None if kind == numba.types.none else np.dtype(str(getattr(kind, "dtype", kind)))


def _function(parameters: Sequence[str], body: str, inner: Any) -> Any:
    """numba counts a function's parameters, so `*args` will not do. No text here is the user's."""
    scope = {"inner": inner, "__name__": __name__}
    exec(f"def row({', '.join(parameters)}):\n    {body}", scope)
    return scope["row"]


def reporting_errors(ufunc: Any, copy: Callable[[Any], Any]) -> Any:
    """Return the same ufunc, but with its exceptions sent to the handler. numba drops them.

    ``copy`` makes a private copy of a dispatcher.
    """
    function, options, declared, axes = numba_internals.parts_of_ufunc(ufunc)
    inner = _guarded(copy(numba.njit(error_model="numpy", **options)(function)))
    names = [f"a{i}" for i in range(function.__code__.co_argcount)]
    row = _function(names, f"{'' if axes else 'return '}inner(({', '.join(names)},))", inner)
    signatures = [declared] if declared else []
    if axes:
        return numba.guvectorize(*signatures, axes, nopython=True)(row)
    return numba.vectorize(*signatures, nopython=True, identity=ufunc.identity)(row)


def _guarded(dispatcher: Any) -> Any:
    def typed(typing: Any, arguments: Any) -> Any:
        dispatcher.compile(tuple(arguments))
        result = dispatcher.overloads[tuple(arguments)]

        def emit(context: Any, builder: Any, _: Any, packed: Any) -> Any:
            context.add_linking_libs([result.library])
            values = cgutils.unpack_tuple(builder, packed[0])
            status, value = context.call_internal_no_propagate(
                builder, result.fndesc, result.signature, values
            )
            with builder.if_then(status.is_error, likely=False):
                python = context.get_python_api(builder)
                gil = python.gil_ensure()
                builder.call(_raiser(context, builder.module), [status.code, status.excinfoptr])
                python.gil_release(gil)
            return value

        return result.signature.return_type(arguments), emit

    return intrinsic(typed)


def _raiser(context: Any, module: Any) -> Any:
    if RAISE_LATER not in module.globals:
        builder = define(module, RAISE_LATER, VOID, [INT, excinfo_ptr_t])
        builder.function.linkage = "linkonce_odr"
        builder.function.attributes.add("noinline")
        numba_internals.raise_status(context, builder, *builder.function.args)
        builder.ret_void()
    return module.globals[RAISE_LATER]
