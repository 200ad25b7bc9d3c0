"""brainpy's ``bm.event``: products with a vector of events."""

from __future__ import annotations

from typing import Any

from . import sparse
from ._csr_product import CsrProduct

__all__ = ["csrmv"]


class _EventProduct(CsrProduct):
    """Multiply a CSR matrix by events. Any value other than 0 is one event.

    With ``transpose=True``, a row whose event is 0 costs one test. The derivative with respect to
    float events is that of `sparse.csrmv`, as surrogate gradients need.
    """

    def __call__(  # type: ignore[override]
        self,
        data: Any,
        indices: Any,
        indptr: Any,
        events: Any,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
    ) -> Any:
        return self._apply(data, indices, indptr, events, shape, transpose)


csrmv = _EventProduct("event.csrmv", sparse.csrmv)
