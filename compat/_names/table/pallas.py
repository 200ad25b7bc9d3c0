"""jax.experimental.pallas and its backends."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    NO_CALL,
    Adapted,
    Gone,
    KeepWhile,
    Moved,
)

_PL = "jax.experimental.pallas"
_TRITON, _GPU, _TPU = f"{_PL}.triton", f"{_PL}.gpu", f"{_PL}.tpu"
_CORE, _PRIMITIVES = "jax._src.pallas.core", "jax._src.pallas.primitives"
_MOSAIC = "jax._src.pallas.mosaic"

_NO_PALLAS = "Pallas needs JAX 0.4.18."
_BOUND = (
    "Pallas came in JAX 0.4.18, and a feature of its compilers cannot be added to another release. "
    "Install a release that has it, or keep to compat.pallas."
)

ENTRIES = [
    Gone(f"{_PL}.*", advice=_BOUND),
    Gone(
        f"{_PL}.ops.*",
        advice="These kernels are examples that change with each release. Keep a copy of the one "
        "that you need, or use the tokamax package.",
    ),
    Gone(
        f"{_PL}.mosaic_gpu.*",
        advice="Mosaic GPU changes with each release. Pin JAX, or write the kernel for Triton "
        "with compat.pallas.",
    ),
    Adapted(
        f"{_PL}.pallas_call",
        by="pallas",
        change="Takes Triton and TPU options as keywords, as a dict or as `CompilerParams`, and "
        "`backend='triton'`.",
        advice=_NO_PALLAS,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        f"{_PL}.BlockSpec",
        by="pallas:block_spec",
        change="Takes the block's shape and the index map in either order.",
        advice=_NO_PALLAS,
        steady=BY_KEYWORDS,
        legacy=KeepWhile(lambda known: next(iter(known)) == "index_map"),
    ),
    Adapted(
        *(f"{_TRITON}.CompilerParams", f"{_TRITON}.TritonCompilerParams"),
        *(f"{_GPU}.TritonCompilerParams",),
        by="pallas:triton_params",
        change="Before JAX 0.4.33, ours, with `num_warps` and `num_stages`.",
        advice=_NO_PALLAS,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *(f"{_TPU}.CompilerParams", f"{_TPU}.TPUCompilerParams"),
        by="pallas:tpu_params",
        change="Before JAX 0.4.33, ours, with `dimension_semantics` and `collective_id`.",
        advice=_NO_PALLAS,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        _TRITON,
        names="load store",
        by="pallas",
        change="Before JAX 0.7.2, ours, on top of Pallas's own `load` and `store`.",
        advice=_NO_PALLAS,
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        _PL,
        names="align_to loop",
        by="pallas",
        change="Ours where JAX lacks it, or lacks `init_carry`.",
        advice=_NO_PALLAS,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Moved(_PL, _PRIMITIVES, names="load store swap", advice=_NO_PALLAS),
    Moved(
        *(_TRITON, _PL, _PRIMITIVES),
        names="atomic_add atomic_and atomic_cas atomic_max atomic_min atomic_or atomic_xchg "
        "atomic_xor dot max_contiguous",
        advice=_NO_PALLAS,
    ),
    Moved(
        *(_TRITON, _GPU, "jax._src.pallas.triton.primitives"),
        names="approx_tanh debug_barrier elementwise_inline_asm",
        advice=_BOUND,
    ),
    Moved("jax.ds", f"{_PL}.ds", advice="Use jax.lax.dynamic_slice."),
    Moved(f"{_PL}.Slice", "jax._src.pallas.indexing.Slice", advice=_NO_PALLAS),
    Moved(_PL, _CORE, names="GridSpec MemoryRef MemorySpace", advice=_BOUND),
    Moved(
        *(_PL, _TPU),
        names="DeviceIdType delay enable_runtime_assert run_scoped runtime_assert_enabled "
        "semaphore semaphore_read semaphore_signal semaphore_wait",
        advice=_BOUND,
    ),
    Moved(_PL, _TPU, names="ANY CostEstimate", advice=_NO_PALLAS, same_object=False),
    Moved(_PL, _TPU, names="HOST", advice=_BOUND, same_object=False),
    Moved(_TPU, _PL, names="reciprocal", advice="Write 1 / x."),
    Moved(f"{_TPU}.MemorySpace", f"{_TPU}.TPUMemorySpace", advice=_NO_PALLAS),
    Moved(f"{_TPU}.CoreType", f"{_TPU}.KernelType", advice=_BOUND),
    Moved(_TPU, f"{_MOSAIC}.primitives", names="repeat", advice=_NO_PALLAS),
    Moved(_TPU, f"{_MOSAIC}.lowering", names="LoweringException", advice=_NO_PALLAS),
    Gone(
        _PL,
        names="IndexingMode Unblocked unblocked",
        advice="From JAX 0.6.1, put Element(size) in block_shape for each unblocked axis.",
    ),
    Gone(
        _PL,
        names="BlockDim Element Squeezed squeezed",
        advice="Before JAX 0.6.1, block_shape holds integers and None, and indexing_mode makes "
        "them unblocked.",
    ),
    Gone(f"{_PL}.debug_checks_enabled", advice="From JAX 0.10.2, use enable_debug_checks.value."),
    Gone(f"{_PL}.pallas", advice="Import the names from jax.experimental.pallas itself."),
    Gone(f"{_GPU}.get_compute_capability", advice="Read a GPU device's compute_capability."),
    Gone(f"{_TPU}.device_id", advice="Use jax.lax.axis_index."),
    Gone(f"{_TPU}.trace", advice="Use jax.named_scope."),
]
