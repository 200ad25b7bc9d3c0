"""The operator interface of brainstate 0.1.0's ``brainstate.event``. It needs no brainstate."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .ops.cpu.definition import KernelForm
from .ops.old.custom_op import OldCustomOp, defjvp
from .ops.traced import gpu_kernel

__all__ = ["XLACustomOp", "defjvp"]


class XLACustomOp(OldCustomOp):
    """An op that is called as ``op(*ins, outs=[...], **keywords)``, and returns a list.

    Args:
        name: The op's name in jaxprs and errors.
        cpu_kernel_generator: A numba function ``kernel(*ins, *outs)``, or a function of the
            call's keywords, ``outs`` among them, that returns one.
        gpu_kernel_generator: A function of the same keywords that returns a Pallas call.
        batching_translation: A batching rule. With none, `jax.vmap` runs the kernel once per row.
        jvp_translation: A JVP rule, in JAX's own form.
        transpose_translation: A transpose rule, in JAX's own form.
    """

    def __init__(
        self,
        name: str,
        cpu_kernel_generator: Callable[..., Any] | None,
        gpu_kernel_generator: Callable[..., Any] | None = None,
        batching_translation: Callable[..., Any] | None = None,
        jvp_translation: Callable[..., Any] | None = None,
        transpose_translation: Callable[..., Any] | None = None,
    ) -> None:
        super().__init__(name, batching_translation, jvp_translation, transpose_translation)
        self.cpu_kernel = cpu_kernel_generator
        if cpu_kernel_generator is not None:
            self.def_cpu_kernel(cpu_kernel_generator)
        if gpu_kernel_generator is not None:
            self.def_gpu_kernel(gpu_kernel_generator)

    def __call__(self, /, *ins: Any, outs: Sequence[Any], **kwargs: Any) -> list[Any]:
        return self._apply(ins, outs, kwargs)

    def def_cpu_kernel(self, kernel_generator: Callable[..., Any]) -> None:
        """Give a numba function, or a function of the call's keywords that returns one."""
        if hasattr(kernel_generator, "py_func"):
            self.primitive.set_cpu_kernel(kernel_generator, None, KernelForm.ARRAYS)
        else:
            self.primitive.set_cpu_kernel(None, kernel_generator, KernelForm.ARRAYS)

    def def_gpu_kernel(self, kernel_generator: Callable[..., Any]) -> None:
        """Give a function of the call's keywords that returns a Pallas call."""
        kernel = gpu_kernel(self.name, kernel_generator)
        for platform in ("cuda", "rocm", "tpu"):
            self.primitive.set_kernel(platform, kernel.lower)
