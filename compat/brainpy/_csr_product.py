"""The op behind both of brainpy's ``csrmv``: its arguments, its platforms and its rules."""

from __future__ import annotations

import functools
from typing import Any

import jax
import jax.numpy as jnp

from .._dispatch.autodiff import UndefinedPrimal
from ..ops.call import Call
from ..ops.custom_op import CustomOp
from ..ops.traced import TracedFunction
from . import _csr_cpu, _csr_plain
from ._ready import as_array, fired, number_type, product_size, read_shape


class CsrProduct(CustomOp):
    """``dense`` is the op for a vector of numbers. An op that is given one takes events."""

    def __init__(self, name: str, dense: CsrProduct | None = None) -> None:
        self._takes_events, self._dense = dense is not None, dense or self
        super().__init__(name, out_shapes=self._out_shape, reference=self._in_plain_jax)
        for platform, make in (
            ("cpu", self._on_cpu),
            ("cuda", self._on_gpu),
            ("rocm", self._on_gpu),
        ):
            kernel = TracedFunction(name, "the kernel", make)
            self._op.lowerings.set_kernel(platform, kernel.lower, handles_batch=True)
        self.defjvp(self._along_data, None, None, self._along_vector)
        self.def_transpose_rule(self._transposed)

    def _apply(
        self, data: Any, indices: Any, indptr: Any, vector: Any, shape: Any, transpose: Any
    ) -> Any:
        inputs = map(as_array, (data, indices, indptr, vector))
        shape = read_shape(self.name, shape)
        return CustomOp.__call__(
            self, *_typed(self._takes_events, *inputs), shape=shape, transpose=bool(transpose)
        )

    def _out_shape(
        self,
        data: Any,
        indices: Any,
        indptr: Any,
        vector: Any,
        shape: tuple[int, int],
        transpose: bool = False,
    ) -> Any:
        check_matrix(self.name, data, indices, indptr, shape)
        size = product_size(self.name, vector, shape, transpose)
        return jax.ShapeDtypeStruct((size,), number_type(data))

    def _in_plain_jax(self, *inputs: Any, outs: Any, **static: Any) -> Any:
        return _csr_plain.product(*inputs, outs=outs, events=self._takes_events, **static)

    def _on_cpu(self, call: Call) -> Any:
        return functools.partial(self._with, _csr_cpu.product, call)

    def _on_gpu(self, call: Call) -> Any:
        try:
            from .._dispatch.pallas import HAS_TRITON
        except ImportError:
            HAS_TRITON = False
        if not (HAS_TRITON and jnp.issubdtype(call.results.specs[0].dtype, jnp.floating)):
            return functools.partial(
                self._in_plain_jax, outs=call.results.structs(), **call.static.values
            )
        from . import _csr_gpu

        return functools.partial(self._with, _csr_gpu.product, call)

    def _with(self, product: Any, call: Call, data: Any, *others: Any) -> Any:
        static = call.static.values
        if not (others[0].size and all(static["shape"])):
            return jnp.zeros(*call.results.specs[0])
        return product(data.reshape(-1), *others, events=self._takes_events, **static)

    def _along_data(self, tangent: Any, data: Any, *others: Any, **static: Any) -> Any:
        return self(tangent, *others, **static)

    def _along_vector(self, tangent: Any, data: Any, *others: Any, **static: Any) -> Any:
        return self._dense(data, *others[:2], tangent.astype(data.dtype), **static)

    def _transposed(
        self,
        cotangent: Any,
        data: Any,
        indices: Any,
        indptr: Any,
        vector: Any,
        shape: tuple[int, int],
        transpose: bool,
    ) -> tuple[Any, ...]:
        if isinstance(vector, UndefinedPrimal):
            back = self._dense(
                data, indices, indptr, cotangent, shape=shape, transpose=not transpose
            )
            return None, None, None, back
        if data.aval.size == 1:
            one = jnp.ones((), cotangent.dtype)
            counts = self(one, indices, indptr, vector, shape=shape, transpose=transpose)
            return (counts * cotangent).sum().reshape(data.aval.shape), None, None, None
        values = (fired(vector) if self._takes_events else vector).astype(cotangent.dtype)
        sides = (values, cotangent) if transpose else (cotangent, values)
        return _csr_cpu.outer_entries(indices, indptr, *sides), None, None, None


def _typed(takes_events: bool, data: Any, indices: Any, indptr: Any, vector: Any) -> list[Any]:
    """Give the data the result's dtype, and the vector too unless it holds events."""
    # Float events have a derivative, which a result of integers would lose.
    follows_data = jnp.issubdtype(data.dtype, jnp.inexact) or vector.dtype.kind in "biu"
    dtype = number_type(data) if takes_events and follows_data else number_type(data, vector)
    if data.dtype == dtype and (takes_events or vector.dtype == dtype):
        return [data, indices, indptr, vector]
    return [data.astype(dtype), indices, indptr, vector if takes_events else vector.astype(dtype)]


def check_matrix(name: str, data: Any, indices: Any, indptr: Any, shape: tuple[int, int]) -> None:
    for label, array in (("indices", indices), ("indptr", indptr)):
        if array.ndim != 1 or not jnp.issubdtype(array.dtype, jnp.integer):
            raise ValueError(
                f"{name}: {label} has the shape {array.shape} and the dtype {array.dtype}. "
                "Give a vector of integers."
            )
    if indptr.size != shape[0] + 1:
        raise ValueError(
            f"{name}: indptr has {indptr.size} cells, and a matrix of shape {shape} needs "
            f"{shape[0] + 1}. shape= is that of the stored matrix, whatever transpose= says."
        )
    if data.shape not in ((), (1,), indices.shape):
        raise ValueError(
            f"{name}: data has the shape {data.shape}. Give one weight, or one for each of the "
            f"{indices.size} indices."
        )
