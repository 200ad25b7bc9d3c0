"""Pallas. Only `compat.pallas` imports this module, since loading Pallas is slow."""

from __future__ import annotations

import importlib
import inspect
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import jax
import jax.numpy as jnp

from .choices import first_found, is_missing, optional, record
from .release import JAX_RELEASE

Options = Mapping[str, Any]
# Takes the keywords that carry the compiler options, and returns JAX's pallas_call with them.
Build = Callable[..., Callable[..., Any]]


def _import_pallas() -> Any:
    home = "jax.experimental.pallas"
    try:
        return importlib.import_module(home)
    except ImportError as error:
        if error.name == home:
            problem = "has no Pallas. Install jax and jaxlib 0.4.18 or later"
        else:
            problem = f"cannot import it ({error}). Install what is missing, or a newer JAX"
        raise ImportError(
            f"compat.pallas needs Pallas, and JAX {jax.__version__} {problem}."
        ) from error


pallas = _import_pallas()
_PARAMETERS = inspect.signature(pallas.pallas_call).parameters


# The public names warn and then vanish, and the load and store that replace them take no index.
load = first_found("Pallas load", "jax._src.pallas.primitives:load")
store = first_found("Pallas store", "jax._src.pallas.primitives:store")
_LAST_WITH_TRITON = (0, 12, 1)
_atomic_add = optional(
    "Pallas atomic_add",
    "jax._src.pallas.triton.primitives:atomic_add",
    "jax._src.pallas.primitives:atomic_add",
    until=_LAST_WITH_TRITON,
)
HAS_TRITON = _atomic_add is not None
Slice = type(pallas.dslice(0, 1))

_TritonParams = optional(
    "Triton options",
    "jax._src.pallas.triton.core:CompilerParams",
    "jax._src.pallas.triton.core:TritonCompilerParams",
    since=(0, 4, 33),
    until=_LAST_WITH_TRITON,
)
_TpuParams = optional(
    "TPU options",
    "jax._src.pallas.mosaic.core:CompilerParams",
    "jax._src.pallas.mosaic.core:TPUCompilerParams",
    since=(0, 4, 33),
)
# Earlier releases take it in a dict and never read it, so no probe can tell.
_HAS_VMEM_LIMIT = JAX_RELEASE >= (0, 4, 24)
# These take an array of integers for floats, and emit a float addition on its bits.
_ADDS_INTEGERS_AS_FLOATS = (0, 4, 25) <= JAX_RELEASE < (0, 12)


def atomic_add(ref: Any, index: Any, value: Any, *, mask: Any) -> Any:
    if _ADDS_INTEGERS_AS_FLOATS and value.ndim and jnp.issubdtype(value.dtype, jnp.integer):
        raise NotImplementedError(
            f"atomic_add: JAX {jax.__version__} compiles an array of integers as floats. "
            "Add one integer at a time, count in float32, or install JAX 0.12 or later."
        )
    return _atomic_add(ref, index, value, mask=mask)


class _KeptOptions(dict):
    """Old Triton lowerings pop their options, so a second lowering would get the defaults."""

    def pop(self, key: str, default: Any = None) -> Any:
        return self.get(key, default)


def _as_keywords(build: Build, triton: Options, tpu: Options) -> Callable[..., Any]:
    """Up to 0.4.25."""
    # 0.4.25 refuses TPU options on a GPU. These releases lower for a TPU only where there is one.
    if tpu and jax.default_backend() == "tpu":
        return build(**triton, mosaic_params=dict(tpu))
    return build(**triton)


def as_dicts(build: Build, triton: Options, tpu: Options) -> Callable[..., Any]:
    """From 0.4.26 to 0.6.0."""
    return build(compiler_params={"triton": _KeptOptions(triton), "mosaic": dict(tpu)})


def _as_classes(build: Build, triton: Options, tpu: Options) -> Callable[..., Any]:
    """From 0.6.1 to 0.12.1. A call serves one backend, so make two. The lowering keeps one."""
    # Mosaic GPU is the default in 0.9.0, where the class of the options does not overrule it.
    backend = {"backend": "triton"} if "backend" in _PARAMETERS else {}
    on_gpu = build(compiler_params=_TritonParams(**triton), **backend)
    return _by_platform(on_gpu, build(compiler_params=_TpuParams(**tpu)))


def _as_interpreted(build: Build, triton: Options, tpu: Options) -> Callable[..., Any]:
    """From 0.12.2, where a GPU can run a ``pallas_call`` in no other way."""
    if jax.default_backend() != "tpu":
        warnings.warn(
            f"The Pallas Triton backend is gone from JAX {jax.__version__}, so a GPU runs this "
            "kernel in interpret mode, which is slow. Install 'jax<0.12.2', or write the kernel "
            "with jax.experimental.pallas.mosaic_gpu.",
            RuntimeWarning,
            stacklevel=4,
        )
    return _by_platform(build(interpret=True), build(compiler_params=_TpuParams(**tpu)))


def _by_platform(on_gpu: Callable[..., Any], on_tpu: Callable[..., Any]) -> Callable[..., Any]:
    def pallas_call(*inputs: Any) -> Any:
        return jax.lax.platform_dependent(*inputs, tpu=on_tpu, default=on_gpu)

    # Outside jit, the choice would follow the default backend and not the inputs' device.
    return jax.jit(pallas_call, inline=True)


def _choose_spelling() -> Callable[[Build, Options, Options], Callable[..., Any]]:
    declared = _PARAMETERS["compiler_params"]
    if declared.kind is declared.VAR_KEYWORD:
        return _as_keywords
    # The first classes were turned into dicts, under the key that PLATFORM names.
    if _TpuParams is None or (not is_missing(_TpuParams) and hasattr(_TpuParams, "PLATFORM")):
        return as_dicts
    return _as_classes if HAS_TRITON else _as_interpreted


with_options = _choose_spelling()
record("Pallas compiler options", with_options.__name__.rpartition("_")[2])
# In 0.4.18 and 0.4.20, even an interpreted call has no lowering for the CPU.
LOWERS_ANYWHERE = with_options is not _as_keywords or pallas.pallas_call_p in first_found(
    "lowering rules for any platform", "jax._src.interpreters.mlir:_lowerings"
)


def inlined(call: Any) -> Callable[..., Any]:
    """Run the interpreter while tracing, so that no Pallas primitive is left to lower."""

    def pallas_call(*inputs: Any) -> Any:
        closed, shapes = jax.make_jaxpr(call.__wrapped__, return_shape=True)(*inputs)
        jaxpr: Any = closed.jaxpr
        leaves = jax.tree_util.tree_leaves(inputs)
        values = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*closed.consts, *leaves]))
        (equation,) = jaxpr.eqns
        operands = [values[v] if hasattr(v, "count") else v.val for v in equation.invars]
        outputs = equation.primitive.impl(*operands, **equation.params)
        return jax.tree_util.tree_unflatten(jax.tree_util.tree_structure(shapes), outputs)

    return jax.jit(pallas_call)


def pallas_call(
    kernel: Callable[..., None],
    interpreted: Callable[..., None],
    out_shape: Any,
    keywords: Options,
    triton: Options,
    tpu: Options,
) -> Callable[..., Any]:
    """Call JAX's ``pallas_call``, with each backend's options spelled as this release reads.

    ``interpreted`` is the kernel's form for interpret mode.
    """
    # Old releases swallow any keyword.
    for name in keywords:
        if name not in _PARAMETERS:
            _refuse(name)
    if "vmem_limit_bytes" in tpu and not _HAS_VMEM_LIMIT:
        _refuse("vmem_limit_bytes")

    def build(**options: Any) -> Callable[..., Any]:
        given = {**keywords, **options}
        return pallas.pallas_call(
            interpreted if given.get("interpret") else kernel, out_shape, **given
        )

    if not keywords.get("interpret"):
        return with_options(build, triton, tpu)
    return build() if LOWERS_ANYWHERE else inlined(build())


def _refuse(option: str) -> NoReturn:
    raise NotImplementedError(
        f"pallas_call: JAX {jax.__version__} has no option {option}. "
        "Leave it out, or install a JAX that has it."
    )
