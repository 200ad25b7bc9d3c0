"""The calling convention in use."""

from __future__ import annotations

from ..._dispatch import convention
from ..._dispatch.ffi import TypedFfi
from .definition import KernelForm
from .signature import Signature
from .untyped import Untyped, UntypedWithCallback, UntypedWithoutStatus


def _choose() -> TypedFfi | Untyped:
    if convention.USE_FFI:
        return TypedFfi()
    return Untyped() if convention.operator_new else UntypedWithCallback()


CONVENTION = _choose()


def convention_for(signature: Signature) -> TypedFfi | Untyped:
    # Only our own builder can be told that a user's custom call is in another convention.
    if signature.for_builder and not convention.USE_FFI:
        return UntypedWithoutStatus(is_tuple=signature.form is KernelForm.OUTPUT_TUPLE)
    return CONVENTION
