"""`CustomOp`: a kernel as a JAX operation."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar, overload

import jax
import numpy as np

from .._dispatch.autodiff import jvp_rules
from .._dispatch.primitives import Primitive, Tracer
from . import options, shipping
from .call import Call
from .cpu import CpuLowering, can_split
from .cpu.definition import is_ufunc
from .gufunc import Gufunc
from .misspelling import warn_of_unread
from .primitive import MOST_CACHED_CALLS, OpPrimitive
from .results import input_specs, is_shape_rule, resolve_results
from .split import Split
from .static import Static, is_plain, quick_key, static_key
from .tangents import Rule, check_rules, primitive_jvp
from .traced import gpu_kernel, reference_function
from .vjp import VjpRule

R = TypeVar("R", bound=Rule)
_CONCRETE: set[type] = {bool, int, float, complex, np.ndarray}  # The types that hold no tracer.


class CustomOp:
    """A numba kernel that runs under ``jit``, ``scan``, ``vmap`` and ``grad``.

    Args:
        name: The op's name in jaxprs and errors. It need not be unique.
        cpu_kernel: ``kernel(*inputs, *outputs, **static)``, a plain function or a numba
            dispatcher. It gets C-ordered arrays and writes its results into the outputs.
        out_shapes: Anything with ``.shape`` and ``.dtype``, a list, tuple or dict of them, or a
            function of the inputs and static keywords that returns one. The result has the
            same structure. ``outs=`` at the call takes its place.
        cpu_kernel_generator: ``generator(**static)`` returns the kernel for those values.
        gpu_kernel_generator: ``generator(**static)`` returns a JAX function of the inputs, usually
            a ``pallas_call``, for CUDA, ROCm and TPU.
        reference: ``reference(*inputs, **static)``, the op in plain JAX. It serves platforms with
            no kernel, and derivatives where no rule is given.
        vmap: ``"loop"`` runs the kernel once per row, at its own rank. ``"broadcast"`` runs it
            once, with a leading batch axis on every input and output.
        aliases: ``{input: output}``. The output starts as that input, and XLA may reuse the
            buffer. The caller's array does not change unless it is donated.
        zero_outputs: Outputs start as zeros. False is for kernels that write every cell.
        split: The axes along which the op can run on each device's shard, as in ``"i j, j -> i"``.
            An axis can split if every output has it; ``_`` is an axis that stays whole.
            A function of the static keywords may return the text.
        boundscheck: An index out of bounds raises. ``COMPAT_BOUNDSCHECK=1`` sets it for all ops.
        signature: The core axes, as in ``"(n),(n)->()"``. Leading axes broadcast and loop, and the
            kernel and the rules see one row. A numba ``vectorize`` or ``guvectorize`` function
            brings its own.
        scratch: Work arrays, in the forms of ``out_shapes``. They follow the outputs in the
            kernel's parameters, and each running row has its own.
        has_side_effect: The call is never dropped, merged or hoisted, and may have no outputs.
    """

    _compared_by_identity = True  # As a static keyword of another op.

    def __init__(
        self,
        name: str,
        cpu_kernel: Callable[..., None] | None = None,
        *,
        out_shapes: Any = None,
        cpu_kernel_generator: Callable[..., Callable[..., None]] | None = None,
        gpu_kernel_generator: Callable[..., Callable[..., Any]] | None = None,
        reference: Callable[..., Any] | None = None,
        vmap: str = "loop",
        aliases: Mapping[int, int] | None = None,
        zero_outputs: bool = True,
        split: str | Callable[..., str] | None = None,
        boundscheck: bool = False,
        signature: str | None = None,
        scratch: Any = None,
        has_side_effect: bool = False,
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "name")}
        self._recipe = shipping.carrier(self, "_recipe", (type(self), (name,), given))
        self._given_rules: list[tuple[str, tuple[Any, ...]]] = []
        self._rules = shipping.carrier(self, "_rules", self._given_rules)
        self._defined_in = shipping.defining_module()
        # jax.jit and pickle look for these two.
        self.__name__ = self.__qualname__ = self._name = options.check_name(name)
        broadcast = options.check_choice(name, "vmap", vmap, ("loop", "broadcast")) == "broadcast"
        aliases = options.read_aliases(name, aliases)
        has_side_effect = bool(has_side_effect)
        for shapes, may_be_empty in ((out_shapes, has_side_effect), (scratch, True)):
            if shapes is not None and not is_shape_rule(shapes):
                resolve_results(name, shapes, (), {}, may_be_empty)
        by_dtypes = None
        if is_ufunc(cpu_kernel):
            from .cpu.ufuncs import UfuncKernels

            by_dtypes = UfuncKernels(cpu_kernel)
            signature = by_dtypes.signature if signature is None else signature
        dtypes = by_dtypes.out_dtypes if by_dtypes else None
        loop = None if signature is None else Gufunc(name, signature, dtypes)
        kernels = [cpu_kernel, cpu_kernel_generator, gpu_kernel_generator]
        self._readers: list[Any] = [*kernels, reference, out_shapes, scratch, split]
        self._axes = {axis for axes in loop.outputs for axis in axes} if loop else set()
        cpu = None
        if cpu_kernel is not None or cpu_kernel_generator is not None:
            cpu = CpuLowering(
                name,
                cpu_kernel,
                cpu_kernel_generator,
                aliases=aliases,
                by_dtypes=by_dtypes,
                scratch=scratch,
                has_side_effect=has_side_effect,
                zero_outputs=bool(zero_outputs),
                boundscheck=options.boundscheck_from_environment() or bool(boundscheck),
            )
        gpu = None if gpu_kernel_generator is None else gpu_kernel(name, gpu_kernel_generator)
        rule = None if split is None else Split(name, split)
        self._op = op = OpPrimitive(
            name, out_shapes, aliases, rule, broadcast, loop, has_side_effect
        )
        if cpu is not None:
            op.lowerings.set_kernel(
                "cpu", cpu, handles_batch=True, prepare=cpu.prepare, can_split=can_split()
            )
        if gpu is not None:
            for platform in ("cuda", "rocm", "tpu"):
                op.lowerings.set_kernel(platform, gpu.lower, handles_batch=True)
        if reference is not None:
            op.set_reference(reference_function(name, reference))
        self._op.primitive.compat_op = self
        self._has_rules = reference is not None
        self._forget_traces()

    @property
    def name(self) -> str:
        return self._name

    @property
    def primitive(self) -> Any:
        """The JAX primitive. Its ``bind`` takes the op's arguments and returns a list."""
        return self._op.primitive

    def __repr__(self) -> str:
        return f"CustomOp({self._name!r})"

    def __reduce__(self) -> Any:
        return shipping.reduce(self)

    def __setstate__(self, rules: Any) -> None:
        for method, arguments in () if shipping.came_by_name(rules) else rules():
            getattr(self, method)(*arguments)

    def __copy__(self) -> CustomOp:
        return self  # As for a function.

    def __deepcopy__(self, memo: Any) -> CustomOp:
        return self

    def __call__(self, /, *inputs: Any, outs: Any = None, **static: Any) -> Any:
        """Apply the op. Positional arguments are pytrees of arrays, and keywords are static."""
        # A cached jax.jit is several times cheaper than binding the primitive.
        if outs is not None:
            function = self._function_for(inputs, static, outs)
        elif not static:
            function = self._without_keywords
        else:
            function = self._with_keywords.get(quick_key(static))
            if function is None:
                function = self._function_for(inputs, static, None)
        if self._has_rules and not _CONCRETE.issuperset(map(type, inputs)) and _is_traced(inputs):
            # jit would keep what a rule read, such as a variable, when it first ran.
            return function.__wrapped__(*inputs)
        try:
            return function(*inputs)
        except TypeError:
            # If jax.jit refused an input, say so in the op's name.
            input_specs(self._name, inputs)
            raise

    def defjvp(self, *rules: Rule | None) -> None:
        """Give one rule or None per input. Their tangents are summed.

        ``rule(tangent, *primals, **static)`` returns the tangents of the outputs.
        """
        check_rules(self._name, rules)
        self._op.derivatives.input_rules = rules
        self._op.derivatives.jvp_rule = None
        self._note_rule("defjvp", *rules)

    def defvjp(self, fwd: Rule, bwd: Rule) -> None:
        """Give the reverse-mode derivative, as for `jax.custom_vjp`.

        ``fwd(*inputs, **static)`` returns ``(result, residuals)``, and
        ``bwd(residuals, cotangent, **static)`` returns a cotangent or None for each input.
        """
        options.check_callable(self._name, "defvjp's forward rule", fwd)
        options.check_callable(self._name, "defvjp's backward rule", bwd)
        self._op.derivatives.vjp_rule = VjpRule(self._op, fwd, bwd)
        self._note_rule("defvjp", fwd, bwd)

    def def_jvp_rule(self, rule: R) -> R:
        """``rule(primals, tangents, **static)`` returns ``(outputs, output tangents)``."""
        self._op.derivatives.jvp_rule = options.check_callable(self._name, "a JVP rule", rule)
        self._note_rule("def_jvp_rule", rule)
        return rule

    def def_transpose_rule(self, rule: R) -> R:
        """``rule(cotangent, *inputs, **static)`` returns one cotangent or None per input."""
        options.check_callable(self._name, "a transpose rule", rule)
        self._op.derivatives.transpose_rule = rule
        self._note_rule("def_transpose_rule", rule)
        return rule

    def def_batching_rule(self, rule: R) -> R:
        """``rule(inputs, batch axes, **static)`` returns ``(outputs, their batch axes)``."""
        self._op.batching.rule = options.check_callable(self._name, "a batching rule", rule)
        self._note_rule("def_batching_rule", rule)
        return rule

    def def_mlir_lowering(self, platform: str, rule: Rule) -> None:
        """``rule(context, *operands, **static)`` returns one MLIR value per output."""
        options.check_choice(self._name, "the platform", platform, options.PLATFORMS)
        options.check_callable(self._name, "a lowering rule", rule)

        def lower(context: Any, *operands: Any, call: Call) -> Any:
            return rule(context, *operands, **call.keywords)

        for target in ("cuda", "rocm") if platform == "gpu" else (platform,):
            self._op.lowerings.set_kernel(target, lower, handles_batch=False)
        self._note_rule("def_mlir_lowering", platform, rule)

    def def_xla_translation(self, platform: str, rule: Rule) -> None:
        """``rule(builder, *operands, **static)`` returns a value of XLA's old builder.

        For several outputs that is a tuple, as from ``xla_client.ops.Tuple``.
        """
        from .._builder.translations import lower_old_rule

        options.check_callable(self._name, "a translation rule", rule)

        name = self._name

        def lower(context: Any, /, *operands: Any, **static: Any) -> Any:
            return lower_old_rule(name, rule, context, operands, static, is_tuple=True)

        self.def_mlir_lowering(platform, lower)

    def _note_rule(self, method: str, *arguments: Any) -> None:
        self._given_rules.append((method, arguments))
        self._has_rules = True
        self._forget_traces()

    def _forget_traces(self) -> None:
        """Start new jit caches, since JAX keeps what it derived from the rules before."""
        self._op.forget_programs()
        self._without_keywords: Any = self._jit({}, None)
        self._with_keywords: dict[Hashable, Any] = {}

    def _function_for(self, inputs: Sequence[Any], static: Mapping[str, Any], outs: Any) -> Any:
        key: Hashable
        if outs is None and all(map(is_plain, static.values())):
            key = quick_key(static)
            results = None
        else:
            content = static_key(self._name, static)
            results = None if outs is None else self._op.results_of(outs, inputs, static)
            key = ("content", content, results)
        cache = self._with_keywords
        function = cache.get(key)
        if function is None:
            rules = [each for _, arguments in self._given_rules for each in arguments]
            keywords = [keyword for keyword in static if keyword not in self._axes]
            warn_of_unread(self._name, keywords, [*self._readers, *rules, outs])
            function = self._jit(static, None if results is None else results.structs())
            if len(cache) >= MOST_CACHED_CALLS:
                cache.pop(next(iter(cache.copy()), None), None)
            cache[key] = function
        return function

    def _jit(self, keywords: Mapping[str, Any], outs: Any) -> Any:
        op, static = self._op, Static(self._name, keywords)

        def apply(*inputs: Any) -> Any:
            return op.apply(inputs, static, outs)

        apply.__name__ = apply.__qualname__ = self._name
        return jax.jit(apply, inline=True)


def _is_traced(inputs: Sequence[Any]) -> bool:
    leaves = jax.tree_util.tree_leaves(inputs)
    if any(isinstance(leaf, Tracer) for leaf in leaves):
        return True
    _CONCRETE.update(type(leaf) for leaf in leaves if isinstance(leaf, jax.Array))
    return False


@overload
def custom_op(
    kernel: str | None = None, /, *, name: str | None = None, **options: Any
) -> Callable[[Callable[..., None]], CustomOp]: ...
@overload
def custom_op(
    kernel: Callable[..., None], /, *, name: str | None = None, **options: Any
) -> CustomOp: ...
def custom_op(
    kernel: Callable[..., None] | str | None = None, /, *, name: str | None = None, **options: Any
) -> Any:
    """Make a `CustomOp` from the kernel below, named after it unless a name is given.

    Takes `CustomOp`'s keywords: ``@custom_op(out_shapes=lambda x: x)``.
    """
    if kernel is None or isinstance(kernel, str):
        return functools.partial(custom_op, name=name if kernel is None else kernel, **options)
    op = CustomOp(getattr(kernel, "__name__", "op") if name is None else name, kernel, **options)
    op.__doc__, op.__module__ = kernel.__doc__, kernel.__module__
    op.__qualname__ = getattr(kernel, "__qualname__", op.name)
    return op


def defjvp(primitive: Any, *rules: Rule | None) -> None:
    """Give any primitive, with one result or several, one JVP rule or None per input.

    ``rule(tangent, *primals, **params)`` returns the tangents of the outputs.
    """
    op = getattr(primitive, "compat_op", primitive)
    if isinstance(primitive, CustomOp) or op is not primitive:
        op.defjvp(*rules)
    elif isinstance(primitive, Primitive):
        check_rules(primitive.name, rules)
        jvp_rules[primitive] = primitive_jvp(primitive, rules)
    else:
        raise TypeError(
            f"defjvp takes a JAX primitive or a CustomOp, not a {type(primitive).__name__}. "
            "For a function, use jax.custom_jvp."
        )
