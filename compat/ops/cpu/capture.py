"""A kernel's content: a private copy of it and of all that it reads, with a digest of both.

numba freezes globals when it compiles, and a helper keeps what it saw at its first compile. By
compiling private copies we know that the code is the one that the digest describes, and we can
check bounds in helpers too, without touching the user's dispatchers.
"""

from __future__ import annotations

import contextlib
import dis
import enum
import hashlib
import sys
import types
from collections.abc import Iterator, Sequence
from typing import Any

import numba
import numpy as np

from . import numba_internals
from .definition import is_ufunc
from .numba_internals import CFunc, Compiler, CPUDispatcher
from .ufuncs import reporting_errors

# What these packages export is identified by its name.
KNOWN_PACKAGES = frozenset(
    {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator", "random"}
)
_LITERALS = (bool, int, float, complex, str, bytes, type(None), type(...), slice)
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")

Path = tuple[str, ...]


class CapturedKernel:
    """A kernel as it stands now.

    Attributes:
        digest: The same in every process for the same content.
        opaque: Objects whose behaviour the digest does not cover, such as a ctypes function.
        names: Every function and attribute name that the code mentions.
        draws: Whether it uses numba's own generators of random numbers.

    ``as_in_first_release`` gives the digest and the code that the exports of 0.1.0 are named after.
    """

    def __init__(
        self,
        kernel: Any,
        boundscheck: bool,
        *,
        serial: bool = False,
        as_in_first_release: bool = False,
    ) -> None:
        self._serial, self._is_former = serial, as_in_first_release
        self.draws = False
        self.opaque: list[Any] = []
        self.names: set[str] = set()
        self._boundscheck = boundscheck
        self._hash = hashlib.sha256()
        self._copies: dict[int, tuple[int, Any]] = {}
        self._declared: list[tuple[Any, list[Any]]] = []
        self._note(boundscheck, numba.config.BOUNDSCHECK)
        self._dispatcher = self._copy_dispatcher(kernel, is_helper=False)
        self.function = self._dispatcher.py_func
        self.digest = self._hash.hexdigest()
        self.identity = (self.digest, *map(id, self.opaque))
        self.handler_names: dict[Any, str] = {}

    def compile(self, argument_types: tuple[Any, ...]) -> Any:
        """Return numba's compile result for these types."""
        with numba_internals.checking_bounds():
            return self._compile(argument_types)

    def _compile(self, argument_types: tuple[Any, ...]) -> Any:
        while self._declared:
            helper, signatures = self._declared[0]
            for signature in signatures:
                helper.compile(signature)
                _accept_read_only(helper, signature)
            helper.disable_compile()
            del self._declared[0]
        self._dispatcher.compile(argument_types)
        return self._dispatcher.overloads[argument_types]

    def without_prange(self) -> CapturedKernel:
        return CapturedKernel(self._dispatcher, self._boundscheck, serial=True)

    def _note(self, *facts: Any) -> None:
        self._hash.update(ascii(facts).encode())

    def _copy_dispatcher(self, original: Any, *, is_helper: bool) -> Any:
        if id(original) in self._copies:
            index, copy = self._copies[id(original)]
            self._note("again", index)
            return copy
        source = getattr(original, "py_func", original)
        options, local_types, pipeline = (
            ({}, {}, Compiler) if source is original else numba_internals.settings_of(original)
        )
        options = dict(options, nopython=True)
        options.pop("forceobj", None)
        if self._serial:
            options.pop("parallel", None)
        options["boundscheck"] = self._boundscheck or options.get("boundscheck")
        self._note("function", _canonical(options), _canonical(local_types))
        if pipeline is not Compiler:
            self.opaque.append(pipeline)

        function = _blank_copy(source)
        if not is_helper:
            options.update(no_cpython_wrapper=True, no_cfunc_wrapper=True)
        copy = numba.jit(locals=dict(local_types), pipeline_class=pipeline, **options)(function)
        # Registered before its body is read, which may refer back to it.
        self._copies[id(original)] = len(self._copies), copy
        self._fill(function, source)
        # A helper's declared signatures cast its arguments. The kernel's own are dropped, since
        # they would make the inputs writable.
        if is_helper and numba_internals.has_fixed_signatures(original):
            self._note(list(map(str, original.nopython_signatures)))
            self._declared.append((copy, original.nopython_signatures))
        return copy

    def _fill(self, copy: Any, source: Any) -> None:
        code = source.__code__
        self._note_code(code)
        copy.__defaults__ = self._value(source.__defaults__)
        if source.__kwdefaults__:
            self._note(list(source.__kwdefaults__))
            copy.__kwdefaults__ = {k: self._value(v) for k, v in source.__kwdefaults__.items()}

        global_paths, free_paths = _paths_read(code)
        # Python code in an objmode block must see the real objects, not copies of them.
        is_live = any("objmode" in path for path in (*global_paths, *free_paths))
        if is_live:
            self.opaque.append(source)
        for name, tails in _by_head(global_paths).items():
            self._note(name, name in source.__globals__)
            if name in source.__globals__:
                value = source.__globals__[name]
                copy.__globals__[name] = value if is_live else self._value(value, tails)
        free = _by_head(free_paths)
        for name, new, old in zip(
            code.co_freevars, copy.__closure__ or (), source.__closure__ or ()
        ):
            try:
                value = old.cell_contents
            except ValueError:  # Not assigned yet; numba will say so.
                self._note(name, "unbound")
                continue
            new.cell_contents = value if is_live else self._value(value, free.get(name, [()]))

    def _note_code(self, code: types.CodeType) -> None:
        self.names.update(code.co_names)
        bytecode = code.co_code if self._is_former else None
        self._note(bytecode, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        self._note(
            code.co_argcount, code.co_kwonlyargcount, getattr(code, "co_exceptiontable", b"")
        )
        constants: Sequence[Any] = code.co_consts
        if not self._is_former:
            # Only those that are loaded, and not by their places, which a docstring would move.
            steps = [(step.opcode, step.arg) for step in dis.get_instructions(code)]
            constants = [constants[at or 0] for opcode, at in steps if opcode in dis.hasconst]
            self._note([(opcode, opcode in dis.hasconst or at) for opcode, at in steps])
        self._note(code.co_flags & _SIGNATURE_FLAGS, len(constants))
        for constant in constants:
            if isinstance(constant, types.CodeType):
                self._note_code(constant)
            else:
                self._note(_canonical(constant))

    def _value(self, value: Any, tails: list[Path] | None = None) -> Any:
        """Add a value to the digest, and return what the copy should see in its place.

        ``tails`` are the chains of attributes that the code reads from it.
        """
        if type(value) in _LITERALS:
            self._note(value)
        elif isinstance(value, types.ModuleType):
            return self._module(value, tails or [()])
        elif isinstance(value, CPUDispatcher) and not value.targetoptions.get("forceobj"):
            return self._copy_dispatcher(value, is_helper=True)
        elif (
            type(value) is np.ndarray or isinstance(value, np.generic)
        ) and not value.dtype.hasobject:
            value = value.copy(order="K")
            self._note(type(value).__name__, repr(value.dtype), value.shape, value.strides)
            self._hash.update(value.tobytes())
        elif type(value) is tuple or (isinstance(value, tuple) and hasattr(value, "_make")):
            self._note("tuple", len(value), getattr(value, "_fields", None))
            return getattr(value, "_make", tuple)([self._value(item) for item in value])
        elif isinstance(value, enum.Enum):
            self._note("member", value.name)
            self._value(type(value))
        elif isinstance(value, enum.EnumMeta):
            self._note("enum", value.__name__, issubclass(value, int), list(value.__members__))
            members: Any = value.__members__.values()
            self._value(tuple(member.value for member in members))
        elif isinstance(value, (np.dtype, numba.types.Number, numba.types.Boolean)):
            self._note(type(value).__name__, repr(value))
        elif not self._is_former and (is_ufunc(value) or isinstance(value, CFunc)):
            return self._with_errors(value, tails or [()])
        elif name := _exported_name(value):
            self._note("exported", name)
            self.names.add(value.__name__)
        else:
            self._note("opaque")
            self.opaque.append(value)
        self.draws |= _is_sampler(value)
        return value

    def _with_errors(self, helper: Any, tails: list[Path]) -> Any:
        """Copy a helper whose exceptions numba would drop."""
        self._note("opaque")
        self.opaque.append(helper)
        if is_ufunc(helper):
            return reporting_errors(
                helper, lambda inner: self._copy_dispatcher(inner, is_helper=True)
            )
        if any(tails):  # Its address is wanted.
            return helper
        function, options, signature = numba_internals.parts_of_cfunc(helper)
        options.pop("nopython", None)
        self._declared.append(
            (
                copy := self._copy_dispatcher(numba.njit(**options)(function), is_helper=True),
                [signature],
            )
        )
        return copy

    def _note_settings(self, module: Any, tails: list[Path]) -> None:
        """Note what is read of a known package's settings, such as numba.config's."""
        for name, rest in _by_head([tail for tail in tails if tail]).items():
            value = vars(module).get(name)
            if isinstance(value, types.ModuleType):
                self._note_settings(value, rest)
            elif type(value) in _LITERALS and value is not None:
                self._note(name, value)

    def _module(self, module: types.ModuleType, tails: list[Path]) -> Any:
        if module.__name__.partition(".")[0] in KNOWN_PACKAGES:
            self._note("module", module.__name__)
            self._note_settings(module, tails)
            paths = [(module.__name__.rpartition(".")[2], *tail) for tail in tails]
            self.draws |= any(path[-2:-1] == ("random",) for path in paths)
            return module
        if () in tails:  # The module itself is passed on, so any of it may be read.
            self._note("opaque")
            self.opaque.append(module)
            return module
        stand_in = types.ModuleType(module.__name__)
        for name, rest in _by_head(tails).items():
            self._note(name, hasattr(module, name))
            if hasattr(module, name):
                setattr(stand_in, name, self._value(getattr(module, name), rest))
        return stand_in


# *args, **keywords and generators. The other flags say where a function was written.
_SIGNATURE_FLAGS = 0x04 | 0x08 | 0x20


def _accept_read_only(helper: Any, signature: Any) -> None:
    """Let a declared helper take inputs, by making read-only each array that it only reads."""
    arguments = list(signature.args)
    for index, kind in enumerate(signature.args):
        if isinstance(kind, numba.types.Array) and kind.mutable:
            trial = [*arguments[:index], kind.copy(readonly=True), *arguments[index + 1 :]]
            with contextlib.suppress(Exception):  # numba refuses a write in many ways.
                helper.compile(signature.return_type(*trial))
                arguments = trial


def _blank_copy(source: Any) -> Any:
    """Return the same code, with empty globals and cells of its own."""
    cells = tuple(types.CellType() for _ in source.__closure__ or ())
    namespace = {"__builtins__": source.__globals__.get("__builtins__", __builtins__)}
    copy = types.FunctionType(
        source.__code__, namespace, source.__name__, source.__defaults__, cells
    )
    copy.__kwdefaults__ = source.__kwdefaults__
    copy.__qualname__ = source.__qualname__
    return copy


def _canonical(value: Any) -> str:
    """Return the repr of a constant or an option, free of the order of sets."""
    if isinstance(value, dict):
        return repr(sorted((key, _canonical(item)) for key, item in value.items()))
    if isinstance(value, (set, frozenset)):
        return f"set{sorted(map(_canonical, value))}"
    if isinstance(value, tuple):
        return f"tuple{list(map(_canonical, value))}"
    return repr(value)


def _is_sampler(value: Any) -> bool:
    """As `np.random.normal` and `random.gauss` are, when they are imported by name."""
    owner = getattr(value, "__self__", None)
    return type(owner).__module__ in ("random", "numpy.random.mtrand") and value.__name__ != "seed"


def _exported_name(value: Any) -> str | None:
    name = getattr(value, "__name__", None)
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None)
    if not isinstance(name, str) or not isinstance(module, str):
        return None
    is_known = module.partition(".")[0] in KNOWN_PACKAGES
    is_exported = is_known and getattr(sys.modules.get(module), name, None) is value
    return f"{module}.{name}" if is_exported else None


def _paths_read(code: types.CodeType) -> tuple[list[Path], list[Path]]:
    """Return the dotted names that code reads from its globals, and from its closure."""
    global_paths: list[list[str]] = []
    free_paths: list[list[str]] = []
    path = None
    for instruction in _instructions(code):
        if instruction.opname in _ATTRIBUTE_LOADS and path is not None:
            path.append(instruction.argval)
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            path = [instruction.argval]
            (global_paths if instruction.opname == "LOAD_GLOBAL" else free_paths).append(path)
        elif instruction.opname != "EXTENDED_ARG":
            path = None
    return list(map(tuple, global_paths)), list(map(tuple, free_paths))


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _by_head(paths: list[Path]) -> dict[str, list[Path]]:
    tails: dict[str, list[Path]] = {}
    for head, *tail in paths:
        tails.setdefault(head, []).append(tuple(tail))
    return tails
