"""Exported programs. They name handlers, so each call also says how to compile its own again.

The record is JSON in a custom call's frontend attributes, written as hex so that it stays text.
Users store it: later releases must go on reading every `FORMAT` that was ever written.
"""

from __future__ import annotations

import functools
import json
import re
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from .call import Call
from .layout import Layout
from .results import Results, Spec
from .static import Static

FORMAT = 1
ATTRIBUTE = "compat_op"
_SEQUENCES = {"tuple": tuple, "list": list}

# The `CpuLowering` of every op that is defined. A list of them can be taken from any thread.
defined_ops: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def write_record(op: Any, target: str, inputs: Sequence[Spec], call: Call, layout: Layout) -> str:
    static = {}
    for name, value in call.static.values.items():
        try:
            static[name] = _encode(value, keep_cells=op.generator is not None)
        except (TypeError, ValueError):
            continue  # Only a generator can need it, and `load_exported` says what to do then.
    record = {
        "format": FORMAT,
        "op": op.name,
        "target": target,
        "inputs": [[spec.dtype.name, len(spec.shape)] for spec in inputs],
        "outputs": [[spec.dtype.name, len(spec.shape)] for spec in call.results.specs],
        "static": static,
        "layout": layout.to_json(),  # Those of 0.1.0 have none.
    }
    return json.dumps(record).encode().hex()


def load_exported(serialized: bytes | bytearray) -> Any:
    """Deserialize a `jax.export` program, and compile the CPU kernels of the ops that it calls.

    Each of those ops must be defined in this process, as it was when the program was exported.
    """
    from .._dispatch.exporting import deserialize

    if not isinstance(serialized, (bytes, bytearray)):
        raise TypeError(
            f"load_exported takes bytes, not a {type(serialized).__name__}. "
            "Pass what Exported.serialize() returned."
        )
    exported = deserialize(bytearray(serialized))
    programs = [exported]
    while programs[-1].has_vjp():
        programs.append(programs[-1].vjp())
    modules = "".join(program.mlir_module() for program in programs)
    for text in dict.fromkeys(re.findall(rf'\b{ATTRIBUTE} = "([0-9a-f]+)"', modules)):
        _compile_handler(json.loads(bytes.fromhex(text)))
    return exported


def _compile_handler(record: dict[str, Any]) -> None:
    if record["format"] != FORMAT:
        raise ValueError("This program was exported by a later jax-compat. Upgrade to load it.")
    name = record["op"]
    candidates = [op for ref in defined_ops.valuerefs() if (op := ref()) and op.name == name]
    if not candidates:
        raise LookupError(
            f"The exported program calls the op {name}, which is not defined. "
            "Import the module that defines it before loading the program."
        )
    if candidates[0].is_registered(record["target"]):
        return
    inputs, outputs = (
        tuple(Spec((0,) * rank, np.dtype(dtype)) for dtype, rank in record[side])
        for side in ("inputs", "outputs")
    )
    static = Static(name, {key: _decode(value) for key, value in record["static"].items()})
    cause = None
    for op in candidates:
        try:
            plain = Layout(tuple(op.aliases.items()))
            layout = Layout.from_json(record["layout"]) if "layout" in record else plain
            if op.answers_to(
                record["target"], inputs, Call(static, Results(outputs, list), False), layout
            ):
                return
        except (TypeError, ValueError) as error:
            cause = error
    raise LookupError(
        f"{name}: the op that is defined here is not the one that was exported. Its kernel, "
        "options and Python minor version must be the same, and so must JAX's calling "
        "convention, which changes at 0.5.1 and 0.6.1. If it takes objects as static keywords, "
        "call it once with them before loading."
    ) from cause


def _encode(value: Any, keep_cells: bool) -> Any:
    encode = functools.partial(_encode, keep_cells=keep_cells)
    if type(value) in (type(None), bool, int, float, str):
        return value
    if type(value) is complex:
        return {"complex": [value.real, value.imag]}
    if type(value) in _SEQUENCES.values():
        return {type(value).__name__: list(map(encode, value))}
    if type(value) is dict:
        return {"dict": list(map(encode, value.items()))}
    if not hasattr(value, "__array__") or (array := np.asarray(value)).dtype.kind not in "biufc":
        raise TypeError
    kind = "scalar" if isinstance(value, np.generic) else "array"
    if not keep_cells:  # A kernel's code depends only on an array's dtype and rank.
        array = np.zeros((1,) * array.ndim, array.dtype)
    return {kind: [array.dtype.str, array.shape, array.tobytes().hex()]}


def _decode(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    [(kind, content)] = value.items()
    if kind == "complex":
        return complex(*content)
    if kind in ("scalar", "array"):
        dtype, shape, cells = content
        array = np.frombuffer(bytes.fromhex(cells), dtype).reshape(shape)
        return array[()] if kind == "scalar" else array
    return {**_SEQUENCES, "dict": dict}[kind](map(_decode, content))
