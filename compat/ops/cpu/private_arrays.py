"""The LLVM code for the arrays that each running row has to itself: scratch, and copied inputs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from ..._dispatch.native import POINTER, VOID, WORD, call
from .numba_internals import cgutils
from .plan import PlanReader
from .signature import Signature


class PrivateArrays:
    """Allocates them. ``copied`` holds the places of inputs."""

    def __init__(
        self,
        builder: Any,
        reader: PlanReader,
        signature: Signature,
        copied: Collection[int],
        shapes: Sequence[Any],
    ) -> None:
        self._builder, self._reader, self._signature = builder, reader, signature
        self._scratch = [
            self._allocate(kind, reader.next_shape(kind)) for kind in signature.scratch
        ]
        inputs = enumerate(signature.inputs)
        self._copies = {i: self._allocate(kind, shapes[i]) for i, kind in inputs if i in copied}

    def _allocate(self, kind: Any, shape: Sequence[Any]) -> tuple[Any, Any, Any]:
        size = self._reader.byte_count(kind, shape)
        memory = call(self._builder, "malloc", POINTER, [self._builder.add(size, WORD(1))])
        return memory, size, self._reader.view(kind, memory, shape)

    def unless_allocated(self, fail: Callable[[], None]) -> None:
        for memory, _, _ in (*self._scratch, *self._copies.values()):
            with self._builder.if_then(cgutils.is_null(self._builder, memory), likely=False):
                fail()

    def for_row(self, starts: Sequence[Any], views: list[Any]) -> list[Any]:
        """Fill them, and return all of the kernel's arrays."""
        views = list(views)
        for index, (memory, size, view) in self._copies.items():
            views[index] = view
            cgutils.raw_memcpy(self._builder, memory, starts[index], size, 1)
        for memory, size, _ in self._scratch if self._signature.zero_outputs else ():
            cgutils.memset(self._builder, memory, size, 0)
        return [*views, *(view for _, _, view in self._scratch)]

    def free(self) -> None:
        for memory, _, _ in (*self._scratch, *self._copies.values()):
            call(self._builder, "free", VOID, [memory])
