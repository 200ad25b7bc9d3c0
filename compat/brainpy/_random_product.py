"""The op behind each of brainpy's ``jitconn`` products: its arguments and its rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._dispatch.primitives import Tracer
from ..ops.custom_op import CustomOp
from ..ops.old.primitive import unwrap
from ..ops.structure import is_key
from . import _random_cpu, _random_plain
from ._ready import as_array, product_size, read_shape

_LONGEST_GAP = 2**31 - 2**7  # The last that is both an int32 and a float32.


class RandomProduct(CustomOp):
    """``dense`` is the op for a vector of numbers. An op that is given one takes events."""

    def __init__(self, distribution: str, dense: RandomProduct | None = None) -> None:
        self._dense = dense or self
        self._kind: dict[str, Any] = {"distribution": distribution, "events": dense is not None}
        super().__init__(
            f"{'event_' if dense else ''}mv_prob_{distribution}",
            out_shapes=lambda _, weights, *__, size, by_output: jax.ShapeDtypeStruct(
                (size,), weights[0].dtype
            ),
            cpu_kernel_generator=lambda size, by_output: _random_cpu.kernel_for(
                by_output=by_output, **self._kind
            ),
            reference=lambda *inputs, size, by_output: _random_plain.product(
                *inputs, size=size, by_output=by_output, **self._kind
            ),
        )
        self.defjvp(self._along_vector, self._along_weights, None, None)
        self.def_transpose_rule(self._transposed)

    def _apply(
        self,
        vector: Any,
        weights: Sequence[Any],
        conn_prob: Any,
        seed: Any,
        shape: Any,
        transpose: Any,
        outdim_parallel: Any,
    ) -> Any:
        vector = as_array(vector)
        size = product_size(self.name, vector, read_shape(self.name, shape), bool(transpose))
        weights = [self._scalar("a weight", weight) for weight in weights]
        dtype = jnp.result_type(*weights, 1.0, *[] if self._kind["events"] else [vector])
        if not jnp.issubdtype(dtype, jnp.floating):
            raise TypeError(f"{self.name} takes real numbers, not {dtype}.")
        if seed is None:
            seed = np.random.randint(0, 10**8, 1)  # As brainpy drew it, for np.random.seed.
        seed = self._scalar("seed", seed)
        return self._bound(
            vector if self._kind["events"] else vector.astype(dtype),
            tuple(jnp.asarray(weight, dtype) for weight in weights),
            self._longest_gap(self._scalar("conn_prob", conn_prob)),
            np.uint32(seed % 2**32) if isinstance(seed, int) else seed.astype(np.uint32),
            size=size,
            by_output=bool(outdim_parallel),
        )

    def _scalar(self, label: str, value: Any) -> Any:
        value = unwrap(value)
        if np.shape(value) not in ((), (1,)):
            raise ValueError(
                f"{self.name}: {label} has the shape {np.shape(value)}. Give one number."
            )
        if is_key(value):
            raise TypeError(f"{self.name}: {label} is a random key. Give a number.")
        if isinstance(value, (int, float)):
            return value
        return (value if isinstance(value, jax.Array) else np.asarray(value)).reshape(())

    def _longest_gap(self, probability: Any) -> Any:
        """Gaps are uniform from 1 to this, so that one cell in ``ceil(1 / p)`` has an entry."""
        # Or the rounding of 1/61, say, would decide between 61 and 62.
        nearly_one = 1 - 2 * float(np.finfo(np.float32).eps)
        if isinstance(probability, Tracer):
            gap = jnp.ceil(nearly_one / jax.lax.stop_gradient(probability)) * 2 - 1
            return jnp.where(probability > 0, jnp.minimum(gap, _LONGEST_GAP), 0).astype(np.int32)
        probability = np.asarray(probability)
        if not probability > 0:
            raise ValueError(f"{self.name}: conn_prob is {probability}. It must be more than 0.")
        mean = np.ceil(np.asarray(nearly_one / probability, jnp.result_type(float)))
        return np.int32(min(mean * 2 - 1, _LONGEST_GAP))

    def _bound(self, *inputs: Any, **static: Any) -> Any:
        return CustomOp.__call__(self, *inputs, **static)

    def _along_vector(self, tangent: Any, _: Any, weights: Any, *stream: Any, **static: Any) -> Any:
        return self._dense._bound(tangent.astype(weights[0].dtype), weights, *stream, **static)

    def _along_weights(
        self, tangents: Any, vector: Any, weights: Any, *stream: Any, **static: Any
    ) -> Any:
        """The matrix is linear in its parameters together."""
        units = np.eye(len(weights), dtype=weights[0].dtype)
        return sum(
            tangent * self._bound(vector, tuple(unit), *stream, **static)
            for tangent, unit in zip(tangents, units)
        )

    def _transposed(
        self, cotangent: Any, vector: Any, *matrix: Any, size: int, by_output: bool
    ) -> tuple[Any, ...]:
        back = self._dense._bound(
            cotangent, *matrix, size=vector.aval.size, by_output=not by_output
        )
        return back, None, None, None
