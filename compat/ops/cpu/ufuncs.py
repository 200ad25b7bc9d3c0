"""Functions of `numba.vectorize` and `numba.guvectorize`, as kernels and as helpers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numba
import numpy as np
from numba.extending import intrinsic

from ..._dispatch.native import INT, VOID, define
from ..layout import widened
from . import numba_internals
from .numba_internals import cgutils, excinfo_ptr_t

RAISE_LATER = "compat_raise_later"


class UfuncKernels:
    """Makes the kernel for one row, which casts as the loop that NumPy would choose does."""

    def __init__(self, ufunc: Any) -> None:
        function, options, self._declared, axes = numba_internals.parts_of_ufunc(ufunc)
        self._inner = numba.njit(error_model="numpy", **options)(function)
        self._is_elementwise = not axes
        self.signature = axes or f"{','.join(['()'] * function.__code__.co_argcount)}->()"
        self._count = self.signature.partition("->")[0].count("(")

    def out_dtypes(self, inputs: Sequence[Any]) -> list[Any] | None:
        if loop := self._loop(inputs):
            return [_dtype(kind) for kind in loop[self._count :]]
        if not self._is_elementwise:
            return None
        kinds = tuple(numba.from_dtype(widened(dtype)) for dtype in inputs)
        self._inner.compile(kinds)
        found = _dtype(self._inner.overloads[kinds].signature.return_type)
        return [jax.dtypes.canonicalize_dtype(found)]

    def __call__(self, dtypes: Sequence[Any]) -> Any:
        """``dtypes`` are those of the inputs, and then of the outputs."""
        dtypes = list(map(widened, dtypes))
        kinds = self._loop(dtypes[: self._count]) or [None] * len(dtypes)
        cores = [part.strip(" ,(->") for part in self.signature.split(")")[:-1]]
        types, before, arguments, after = {}, [], [], []
        for i, (dtype, kind, core) in enumerate(zip(dtypes, kinds, cores)):
            name = f"a{i}"
            is_cast = kind is not None and _dtype(kind) != dtype
            if is_cast:
                types[f"t{i}"] = _dtype(kind).type
            # A gufunc gets a scalar output as an array of one cell, and an input as declared.
            is_array = i >= self._count or isinstance(kind, numba.types.Array)
            if not core and (self._is_elementwise or not is_array):
                arguments.append(f"t{i}({name}[()])" if is_cast else f"{name}[()]")
                continue
            array = name if core else f"{name}.reshape(1)"
            before.append(f"b{i} = {array}.astype(t{i})" if is_cast else f"b{i} = {array}")
            arguments.append(f"b{i}")
            after += [f"{array}[...] = b{i}"] if is_cast and i >= self._count else []
        if self._is_elementwise:
            call = f"inner({', '.join(arguments[:-1])})"
            cast = f"t{self._count}" if f"t{self._count}" in types else ""
            lines = [f"a{self._count}[()] = {cast}({call})"]
        else:
            lines = [*before, f"inner({', '.join(arguments)})", *after]
        names = [f"a{i}" for i in range(len(dtypes))]
        return _function(names, "; ".join(lines), self._inner, **types)

    def _loop(self, inputs: Sequence[Any]) -> list[Any] | None:
        """Return the declared types of the inputs and the outputs, if there are any."""
        for casting in ("safe", "same_kind"):
            for each in self._declared:
                pairs = zip(map(widened, inputs), map(_dtype, each.args))
                if all(np.can_cast(given, taken, casting) for given, taken in pairs):
                    return [*each.args, *[each.return_type] * self._is_elementwise]
        if self._declared:
            raise TypeError(
                f"{self._inner.__name__} has no loop for ({', '.join(map(str, inputs))}). "
                "Cast the inputs, or declare another signature."
            )
        return None


def _dtype(kind: Any) -> Any:
    return np.dtype(str(getattr(kind, "dtype", kind)))


def _function(parameters: Sequence[str], body: str, inner: Any, **others: Any) -> Any:
    """numba counts a function's parameters, so `*args` will not do. No text here is the user's."""
    scope = {"inner": inner, "__name__": __name__, **others}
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
