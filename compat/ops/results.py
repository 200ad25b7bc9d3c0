"""The shapes, dtypes and structure of an op's result."""

from __future__ import annotations

import inspect
import operator
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np

from .._dispatch.primitives import typeof
from .structure import Structure, flat, flatten

_ADVICE = (
    "Give a jax.ShapeDtypeStruct, anything else with .shape and .dtype, or a list, tuple or dict "
    "of them."
)


class Spec(NamedTuple):
    shape: tuple[Any, ...]
    dtype: Any

    def __str__(self) -> str:
        return f"{self.dtype}[{','.join(map(str, self.shape))}]"


def spec_of(array: Any) -> Spec:
    return Spec(tuple(array.shape), array.dtype)


# What an op with no outputs gives XLA, which needs one.
_PLACEHOLDER = Spec((), np.dtype(bool))


class Results(NamedTuple):
    specs: tuple[Spec, ...]
    container: Any  # None for a bare output, else the type of list or tuple.
    structure: Structure | None = None  # Of the outputs, unless each is one array.

    @property
    def outputs(self) -> Structure:
        return self.structure or flat(len(self.specs))

    @property
    def is_empty(self) -> bool:
        return self.structure is not None and not any(self.structure.places)

    def pack(self, values: Sequence[Any]) -> Any:
        """Give one value per array the structure that the caller sees."""
        values = self.structure.rebuild(values) if self.structure else values
        if self.container is None:
            return values[0]
        return getattr(self.container, "_make", self.container)(values)

    def unpack(self, name: str, source: str, values: Any) -> list[Any]:
        """Return one value per array, of what a rule gave. A lone output may come bare."""
        if self.is_empty:
            return [np.zeros(*_PLACEHOLDER)]
        listed = one_per_output(name, source, values, len(self.outputs.trees))
        return (
            self.structure.spread(name, f"what {source} returns", listed)
            if self.structure
            else listed
        )

    def structs(self) -> Any:
        return self.pack([jax.ShapeDtypeStruct(*spec) for spec in self.specs])


def one_per_output(name: str, source: str, values: Any, count: int) -> list[Any]:
    listed = list(values) if isinstance(values, (list, tuple)) else [values]
    if len(listed) != count:
        raise TypeError(
            f"{name}: {source} returned {len(listed)} value(s) for {count} output(s). "
            "Return one per output, in order."
        )
    return listed


def is_shape_rule(outs: Any) -> bool:
    return callable(outs) and not hasattr(outs, "dtype")


def resolve_results(
    op_name: str,
    outs: Any,
    inputs: Sequence[Any],
    static: Mapping[str, Any],
    may_be_empty: bool = False,
) -> Results:
    """Return the results that ``out_shapes`` or ``outs`` gives for these inputs."""
    if is_shape_rule(outs):
        outs = _run_shape_rule(op_name, outs, inputs, static)
    is_spread = isinstance(outs, (list, tuple)) and not hasattr(outs, "dtype")
    leaves, structure = flatten(outs if is_spread else [outs], lambda x: hasattr(x, "dtype"))
    if outs is None and not may_be_empty:
        _read_spec(op_name, outs, outs)
    if not (leaves or may_be_empty):
        raise ValueError(
            f"{op_name}: the output shapes are empty. "
            "An op needs an output, or has_side_effect=True."
        )
    specs = tuple([_read_spec(op_name, leaf, outs) for leaf in leaves])
    if not specs:
        specs, structure = (_PLACEHOLDER,), structure or Structure(())
    return Results(specs, type(outs) if is_spread else None, structure)


def input_specs(op_name: str, inputs: Sequence[Any]) -> list[Spec]:
    """Return those of the inputs' leaves."""
    specs = []
    for index, given in enumerate(inputs):
        for value in jax.tree_util.tree_leaves(given):
            try:
                spec = value if isinstance(value, jax.ShapeDtypeStruct) else typeof(value)
                specs.append(spec_of(spec))
                # Early releases give an array of text an abstract value too.
                if not _is_numeric(specs[-1].dtype):
                    raise TypeError
            except (TypeError, AttributeError):
                got = type(value).__name__
                if isinstance(value, np.ndarray):
                    got = f"array of dtype {value.dtype}"
                part = "input" if value is given else "a leaf of input"
                advice = (
                    "Pass its .value."
                    if hasattr(value, "value")
                    else "Convert it with jnp.asarray, or pass it as a static keyword."
                )
                raise TypeError(
                    f"{op_name}: {part} {index} ({got}) is no JAX array or number. {advice}"
                ) from None
    return specs


def _run_shape_rule(
    op_name: str, rule: Any, inputs: Sequence[Any], static: Mapping[str, Any]
) -> Any:
    specs = input_specs(op_name, inputs)
    tree: Any = jax.tree_util.tree_structure(list(inputs))
    structs = tree.unflatten([jax.ShapeDtypeStruct(*spec) for spec in specs])
    try:
        return rule(*structs, **static)
    except Exception as error:
        try:
            inspect.signature(rule).bind(*structs, **static)
        except TypeError as mismatch:
            raise TypeError(
                f"{op_name}: called with {len(inputs)} input(s) and static keywords "
                f"{list(static)}, but its shape rule takes {inspect.signature(rule)}: {mismatch}. "
                "Pass one array per input; a shape rule can ignore keywords with **_."
            ) from None
        except ValueError:  # A builtin with no signature.
            pass
        # A rule that checks its inputs raises one of these two on purpose, so keep the kind.
        kind = ValueError if isinstance(error, ValueError) else TypeError
        raise kind(
            f"{op_name}: the shape rule raised {type(error).__name__}: {error}\n"
            f"It got the shapes and dtypes ({', '.join(map(str, specs))}), with no values. "
            "Correct the inputs or the rule."
        ) from error


def _read_spec(op_name: str, out: Any, outs: Any) -> Spec:
    try:
        shape = tuple([_read_size(size) for size in out.shape])
        dtype = out.dtype
    except (AttributeError, TypeError):
        raise TypeError(f"{op_name}: cannot read output shapes from {outs!r}. {_ADVICE}") from None
    if any(isinstance(size, int) and size < 0 for size in shape):
        raise ValueError(
            f"{op_name}: the output shape {shape} has a negative size. Give every size in full."
        )
    canonical = _read_dtype(op_name, dtype)
    # As in jax.numpy, a NumPy array that serves as an example asks for no dtype of its own.
    if canonical != np.dtype(dtype) and not isinstance(out, (np.ndarray, np.generic)):
        warnings.warn(
            f"{op_name}: an output of dtype {np.dtype(dtype)} is narrowed to {canonical}, and so "
            f"is what the kernel writes there. Set jax_enable_x64, or ask for {canonical}.",
            stacklevel=2,
        )
    return Spec(shape, canonical)


def _read_dtype(op_name: str, dtype: Any) -> Any:
    try:
        canonical = jax.dtypes.canonicalize_dtype(np.dtype(dtype))
    except TypeError:
        canonical = None
    if canonical is None or dtype is None or not _is_numeric(canonical):
        raise TypeError(
            f"{op_name}: an output cannot have dtype {dtype}. Use a numeric or boolean dtype."
        )
    return canonical


def _is_numeric(dtype: Any) -> bool:
    # bfloat16 and its kin are of kind "V", and a random key's dtype is no NumPy dtype.
    return not isinstance(dtype, np.dtype) or not (dtype.kind in "OSUMm" or dtype.fields)


def _read_size(size: Any) -> Any:
    # A symbolic size, from an export with polymorphic shapes.
    return size if hasattr(type(size), "__jax_array__") else operator.index(size)
