"""brainpy's operator interfaces."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

from .._dispatch.primitives import Tracer
from ..ops.call import Call
from ..ops.cpu import CpuLowering
from ..ops.cpu.definition import KernelForm, check_kernel
from ..ops.old.custom_op import OldCustomOp, set_rules, set_translation
from ..ops.old.primitive import OldPrimitive, cpu_lowering, output_shapes, unwrap
from ..ops.primitive import MOST_CACHED_CALLS
from ..ops.results import Spec, is_shape_rule, resolve_results, spec_of
from ..ops.static import Static

Function = Callable[..., Any]
_ON_HOST = (int, float, complex, np.ndarray, np.generic)


def register_op_with_numba(
    op_name: str,
    cpu_func: Function,
    out_shapes: Any,
    gpu_func_translation: Function | None = None,
    batching_translation: Function | None = None,
    jvp_translation: Function | None = None,
    transpose_translation: Function | None = None,
    multiple_results: bool = False,
) -> Any:
    """Return a primitive that runs a numba kernel. Call it with ``.bind(*inputs, **keywords)``.

    Args:
        op_name: The op's name in jaxprs and errors.
        cpu_func: ``cpu_func(outs, ins)``. ``outs`` is a tuple with ``multiple_results``, else one
            array. ``ins`` holds the inputs and then the keywords in call order, as arrays: a
            tuple, or one bare array if there is only one.
            A plain function is compiled with ``fastmath=True``.
        out_shapes: A ``ShapedArray``, a sequence of them, or a function of the inputs' abstract
            values and the keywords that returns either.
        gpu_func_translation: A builder-style rule for the GPU.
        batching_translation: A batching rule. With none, `jax.vmap` runs the kernel once per row.
        jvp_translation: A JVP rule, in JAX's own form.
        transpose_translation: A transpose rule, in JAX's own form.
        multiple_results: Whether the result is a list of arrays.
    """
    if out_shapes is None:
        raise RuntimeError(
            f"{op_name}: out_shapes is None. Give a ShapedArray, a sequence of them, "
            "or a function that returns either."
        )
    _refuse_foreign(op_name, "the kernel", cpu_func)
    rule = out_shapes if is_shape_rule(out_shapes) else lambda *_, **__: out_shapes
    primitive = OldPrimitive(op_name, rule, multiple_results=multiple_results)
    kernel = check_kernel(op_name, "the kernel", cpu_func)
    primitive.set_cpu_kernel(kernel, None, _grouped_form(multiple_results))
    if gpu_func_translation is not None:
        set_translation(primitive, "gpu", gpu_func_translation)
    set_rules(primitive, batching_translation, jvp_translation, transpose_translation)
    return primitive


class CustomOpByNumba:
    """The callable form of `register_op_with_numba`. ``.op`` is the primitive.

    ``eval_shape`` is that function's ``out_shapes``, and ``con_compute`` its ``cpu_func``.
    The kernel gets a call's keywords in alphabetical order, where ``.op.bind`` keeps the call's.
    """

    def __init__(
        self,
        eval_shape: Any = None,
        con_compute: Any = None,
        name: str | None = None,
        batching_translation: Function | None = None,
        jvp_translation: Function | None = None,
        transpose_translation: Function | None = None,
        multiple_results: bool = True,
    ) -> None:
        self.name = _name_after(con_compute) if name is None else name
        if eval_shape is None:
            raise ValueError(f"{self.name}: eval_shape is None. Give a rule for the output shapes.")
        self.op = register_op_with_numba(
            self.name,
            con_compute,
            eval_shape,
            batching_translation=batching_translation,
            jvp_translation=jvp_translation,
            transpose_translation=transpose_translation,
            multiple_results=multiple_results,
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # brainpy passed the keywords through tree_map, which sorts them, and kernels rely on it.
        return self.op.bind(*args, **(dict(sorted(kwargs.items())) if len(kwargs) > 1 else kwargs))


def compile_cpu_signature_with_numba(
    c: Any,
    func: Function,
    abs_eval_fn: Function,
    multiple_results: bool,
    inputs: Sequence[Any],
    description: Mapping[str, Any] | None = None,
) -> tuple[bytes, tuple[Any, ...], tuple[Any, ...], Any]:
    """Compile ``func(outs, ins)`` inside a builder-style rule. ``description`` is its keywords.

    Returns:
        The target's name, the operands, their layouts and the result's layout, which
        ``xla_client.ops.CustomCallWithLayout`` must get unchanged.
    """
    from .._builder import targets
    from .._builder.translations import ops
    from .._builder.xla_builder import Shape, array_shape

    name = _name_after(func)
    lowering = _lowering_for_builder(check_kernel(name, "func", func), bool(multiple_results))
    static = Static(name, description or {})
    specs = [Spec(tuple(s.dimensions()), s.numpy_dtype()) for s in map(c.get_shape, inputs)]
    shapes = output_shapes(abs_eval_fn, multiple_results, specs, static.values)
    results = resolve_results(name, shapes, (), {})
    target, plan = lowering.prepare(specs, Call(static, results, outs_given=False))
    targets.note_own_handler(target)

    words = np.frombuffer(plan, np.int64)
    operands = [*specs, spec_of(words)]
    layouts = tuple(array_shape(dtype, shape) for shape, dtype in operands)
    outputs = [array_shape(dtype, shape) for shape, dtype in results.specs]
    result = Shape.tuple_shape(outputs) if multiple_results else outputs[0]
    return target.encode(), (*inputs, ops.Constant(c, words)), layouts, result


class XLACustomOp(OldCustomOp):
    """An op that is called as ``op(*ins, outs=[...], **keywords)``, and returns a list.

    Args:
        cpu_kernel: A numba function ``kernel(*ins, *outs)``. Keywords reach only the rules.
        gpu_kernel: Must be None: brainpy's are Taichi or CuPy kernels, which are not supported.
        batching_translation: A batching rule. With none, `jax.vmap` runs the kernel once per row.
        jvp_translation: A JVP rule, in JAX's own form.
        transpose_translation: A transpose rule, in JAX's own form.
        outs: ``outs(*ins, **keywords)`` returns the output shapes of a call that gives none.
        name: The op's name in jaxprs and errors. By default it is the kernel's.
    """

    def __init__(
        self,
        cpu_kernel: Function | None = None,
        gpu_kernel: Any = None,
        batching_translation: Function | None = None,
        jvp_translation: Function | None = None,
        transpose_translation: Function | None = None,
        outs: Any = None,
        name: str | None = None,
    ) -> None:
        name = _name_after(cpu_kernel) if name is None else name
        _refuse_foreign(name, "cpu_kernel", cpu_kernel)
        _refuse_foreign(name, "gpu_kernel", gpu_kernel)
        if gpu_kernel is not None:
            raise ValueError(f"{name}: gpu_kernel must be None. {_GPU_ADVICE}")
        super().__init__(name, batching_translation, jvp_translation, transpose_translation)
        self.cpu_kernel, self.gpu_kernel, self.outs = cpu_kernel, gpu_kernel, outs
        if cpu_kernel is not None:
            self.primitive.set_cpu_kernel(cpu_kernel, None, KernelForm.ARRAYS)

    def __call__(self, /, *ins: Any, outs: Sequence[Any] | None = None, **kwargs: Any) -> list[Any]:
        if outs is None:
            if self.outs is None:
                raise ValueError(
                    f"{self.name}: the output shapes are unknown. Give outs= to the op or the call."
                )
            outs = self.outs(*ins, **kwargs) if callable(self.outs) else self.outs
        return self._apply(ins, outs, kwargs)

    def def_abstract_eval(self, fun: Function) -> None:
        """``fun(*abstract values, **keywords)`` returns the output shapes, in place of ``outs``."""
        self.primitive.def_abstract_eval(fun)

    def _operands(self, inputs: Sequence[Any]) -> Sequence[Any]:
        # brainpy made each input a JAX array, and rules rely on it, as in `weight.shape`.
        values = list(map(unwrap, inputs))
        if not any(isinstance(value, Tracer) for value in values):
            return values  # No rule will run.
        return [jnp.asarray(value) if isinstance(value, _ON_HOST) else value for value in values]


_GPU_ADVICE = "For a GPU, give a Pallas kernel to compat.CustomOp(gpu_kernel_generator=...)."


def _refuse_foreign(name: str, role: str, kernel: Any) -> None:
    # The marks by which brainpy tells them.
    if getattr(kernel, "_is_wrapped_kernel", False):
        library = "Taichi"
    elif hasattr(kernel, "kernel") or hasattr(kernel, "_mode"):
        library = "CuPy"
    else:
        return
    raise NotImplementedError(
        f"{name}: {role} is a {library} kernel, which compat does not run. "
        f"For the CPU, write it with numba. {_GPU_ADVICE}"
    )


def _name_after(kernel: Any) -> str:
    # brainpy numbered its ops, but a name that depends on their order would defeat the caches.
    return getattr(kernel, "__name__", "op")


def _grouped_form(multiple_results: bool) -> KernelForm:
    return KernelForm.OUTPUT_TUPLE if multiple_results else KernelForm.ONE_OUTPUT


@functools.lru_cache(MOST_CACHED_CALLS)
def _lowering_for_builder(kernel: Function, multiple_results: bool) -> CpuLowering:
    form = _grouped_form(multiple_results)
    return cpu_lowering(_name_after(kernel), kernel, None, form, for_builder=True)
