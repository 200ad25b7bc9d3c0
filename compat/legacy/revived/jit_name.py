"""jit's primitive was named "pjit" before 0.7.0, and interpreters choose a rule for it by name."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ..._mirror.resolve import resolve
from .. import usage
from ..hooks import Swap
from ..insiders import is_insider
from ..like import wanted

_RENAMED = (
    'The primitive of jit is named "jit" from JAX 0.7.0, and no longer "pjit". '
    "--like with a release before 0.7.0 gives the old name."
)


def _is_old_wanted() -> bool:
    return (wanted.release() or (0, 7)) < (0, 7)


class _Name(str):
    def _equals(self, other: object, frame: FrameType) -> Any:
        if type(other) is str and other == "pjit" and not is_insider(frame):
            if wanted.release() is None:
                usage.record_change("jit_p.name", _RENAMED, frame)
            return _is_old_wanted()
        return str.__eq__(self, other)

    def __eq__(self, other: object) -> Any:
        return self._equals(other, sys._getframe(1))

    def __ne__(self, other: object) -> bool:
        return self._equals(other, sys._getframe(1)) is not True

    def __hash__(self) -> int:
        """For a table of rules by name."""
        frame = sys._getframe(1)
        if is_insider(frame):
            return hash("jit")
        if wanted.release() is None:  # A look-up that misses never compares.
            usage.record_change("jit_p.name", _RENAMED, frame)
        return hash("pjit" if _is_old_wanted() else "jit")

    def __reduce__(self) -> tuple[Any, ...]:
        return str, ("jit",)


def hooks() -> Iterator[Swap]:
    primitive = resolve("jax.extend.core.primitives.jit_p")
    if primitive.name == "jit":
        yield Swap(primitive, "name", _Name("jit"))
