"""CPU kernels. Nothing here imports numba until an op is lowered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._dispatch import convention
from ..call import Call
from ..layout import Layout
from .definition import KernelDefinition


def can_split() -> bool:
    """A host callback, by which some platforms report errors, cannot be made within a shard."""
    return bool(convention.USE_FFI or convention.operator_new)


class CpuLowering(KernelDefinition):
    """The lowering rule of an op that has a numba kernel."""

    def __call__(self, context: Any, *operands: Any, call: Call) -> list[Any]:
        return self._with_numba().lower(self, context, operands, call)

    def prepare(self, avals: Sequence[Any], call: Call) -> tuple[str, bytes]:
        """Make sure that the call's handler is registered. Return its name, and the plan."""
        target, plan = self._with_numba().prepare(self, avals, call)
        return target, plan.tobytes()

    def answers_to(self, target: str, inputs: Sequence[Any], call: Call, layout: Layout) -> bool:
        """Register the handler that an export names, if it is this op's."""
        return self._with_numba().answers_to(self, target, inputs, call, layout)

    def is_registered(self, target: str) -> bool:
        return self._with_numba().is_registered(target)

    def _with_numba(self) -> Any:
        try:
            import numba  # noqa: F401
        except ImportError as error:
            raise ImportError(
                f"{self.name}: a CPU kernel needs numba, which failed to import ({error}). "
                "Install it with: pip install numba"
            ) from error
        from . import lowering

        return lowering
