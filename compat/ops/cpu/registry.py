"""Naming handlers by their content, and registering each with XLA once."""

from __future__ import annotations

import hashlib
import string
from typing import Any

from ..._dispatch.convention import register_handler
from . import cache
from .capture import CapturedKernel
from .conventions import CONVENTION
from .handler import build_handler
from .kernel import compile_kernel
from .process import HANDLER_ABI, shared_handlers
from .signature import Signature

_kernels: dict[str, CapturedKernel] = {}


def handler_name(kernel: CapturedKernel, signature: Signature) -> str:
    """Return the name of a registered handler. Call it with numba's compiler lock held."""
    if not kernel.opaque:
        kernel = _kernels.setdefault(kernel.digest, kernel)
    description = signature.describe()
    if description not in kernel.handler_names:
        kernel.handler_names[description] = _register(kernel, signature)
    return kernel.handler_names[description]


def register_under_former_name(
    name: str, kernel: CapturedKernel, former: CapturedKernel, signature: Signature
) -> bool:
    """Give the kernel's handler a second name, if that is the one that 0.1.0 made for it."""
    if _short_name(_content(former, signature)[0]) != name:
        return False
    handlers = shared_handlers()
    handlers[name] = handlers[handler_name(kernel, signature)]
    register_handler(name, handlers[name][0].address)
    return True


def _content(kernel: CapturedKernel, signature: Signature) -> tuple[list[Any], Any]:
    content = [HANDLER_ABI, CONVENTION.name, kernel.digest, signature.describe()]
    compiled = None
    if kernel.opaque:
        # The source does not tell what this kernel does, but its compiled code does.
        compiled = compile_kernel(kernel, signature)
        content.append(compiled.code.digest())
    return content, compiled


def _register(kernel: CapturedKernel, signature: Signature) -> str:
    content, compiled = _content(kernel, signature)
    name = _short_name(content)

    handlers = shared_handlers()
    if name not in handlers:
        handler = cache.load(repr(content), name) if cache.is_cacheable(kernel) else None
        if handler is None:
            library = build_handler(name, compiled or compile_kernel(kernel, signature), signature)
            handler = cache.Handler(library.get_pointer_to_function(name), library)
            # Asked again, since numba loads its extensions at its first compile.
            if cache.is_cacheable(kernel):
                cache.save(repr(content), library)
        register_handler(name, handler.address)
        # The code may point into the kernel's arrays.
        handlers[name] = handler, kernel
    return name


def _short_name(content: list[object]) -> str:
    """Return 15 characters, which hold 77 bits of the content's digest.

    Some releases copy the name on every call, and C++ allocates for a longer one.
    """
    digits = string.digits + string.ascii_letters
    number = int.from_bytes(hashlib.sha256(ascii(content).encode()).digest(), "big")
    return "c_" + "".join(digits[number // len(digits) ** i % len(digits)] for i in range(13))
