"""Questions about a compiled kernel that only its LLVM code can answer."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from typing import NamedTuple

import llvmlite.binding as llvm

from .numba_internals import BLAS_WRITERS, DESCRIPTION, PARALLEL_FOR
from .ufuncs import RAISE_LATER

_NAME = r'(?:"[^"]*"|[-\w$.]+)'
_LOCAL = re.compile(f"%{_NAME}")
_DEFINITION = re.compile(rf"^define [^@\n]*@({_NAME})\((.*)\)[^()\n]*.*{{\n((?:.*\n)*?)}}$", re.M)
_ASSIGNMENT = re.compile(rf"\s*(%{_NAME}) = (\w+) (.*)")
_CALL = re.compile(rf"\bcall [^@]*@({_NAME})\((.*)\)")
_PIECE = re.compile(r'"[^"]*"|[(\[{<]|[)\]}>]|,')
_SYMBOL = re.compile(rf'c"[^"]*"|[%@]{_NAME}|^{_NAME}(?=:)| *;.*', re.M)

# The argument that these functions write through.
_WRITERS = {
    "llvm.memcpy": 0,
    "llvm.memmove": 0,
    "llvm.memset": 0,
    "llvm.masked.store": 1,
    "llvm.masked.scatter": 1,
    **BLAS_WRITERS,
}
_SAME_MEMORY = ("getelementptr", "bitcast", "ptrtoint", "inttoptr", "freeze")
# These only read through their other arguments, and keep none.
_READERS = (
    "llvm.assume",
    "llvm.dbg.",
    "llvm.masked.",
    "llvm.prefetch",
    "memcmp",
    "bcmp",
    *_WRITERS,
)
_GIVE_NO_ADDRESS = ("load", "icmp", "fcmp", "br", "switch")


class _Function(NamedTuple):
    parameters: list[str]
    body: str


class KernelCode:
    """The optimised LLVM module of a kernel, as text."""

    def __init__(self, text: str, entry: str) -> None:
        self.text = text
        self.entry = entry
        self.is_parallel = f"@{PARALLEL_FOR}(" in text
        self.raises_later = re.search(rf'call [^@\n]*@"?{RAISE_LATER}', text) is not None
        self._functions = {
            name.strip('"'): _Function(_split(parameters), body)
            for name, parameters, body in _DEFINITION.findall(text)
        }
        if entry not in self._functions:  # Or every question would get the answer "no".
            raise NotImplementedError(
                f"compat cannot read the code that {DESCRIPTION} made, so it cannot check what the "
                "kernel writes. Upgrade jax-compat, or install an earlier numba."
            )

    def optimised(self) -> KernelCode:
        """Return the code with its helpers inlined and its variables in registers, to be read."""
        text = re.sub(r"\b(noinline|optnone)\b(?=[^\n]*}$)", "nounwind", self.text, flags=re.M)
        module = llvm.parse_assembly(text)
        if hasattr(llvm, "create_pass_builder"):
            machine = llvm.Target.from_default_triple().create_target_machine()
            tuning = llvm.create_pipeline_tuning_options(speed_level=2)
            builder = llvm.create_pass_builder(machine, tuning)
            builder.getModulePassManager().run(module, builder)
        else:
            builder, passes = llvm.create_pass_manager_builder(), llvm.create_module_pass_manager()
            builder.opt_level, builder.inlining_threshold = 2, 1000
            builder.populate(passes)
            passes.run(module)
        return KernelCode(str(module), self.entry)

    def only_reads(self, position: int) -> bool:
        """Whether no address that may come from this argument is written to or lost sight of."""
        pending, seen = [(self.entry, position)], set()
        while pending:
            name, position = pending.pop()
            if (name, position) in seen:
                continue
            seen.add((name, position))
            parameters, body = self._functions[name]
            if position >= len(parameters):
                return False
            if re.search(r"\b(readonly|readnone) ", parameters[position]) and re.search(
                r"nocapture|captures\(none\)", parameters[position]
            ):
                continue
            lines = [
                line for line in body.splitlines() if line.startswith("  ") and "#dbg_" not in line
            ]
            reached = _reached_from(_last_local(parameters[position]), lines)
            for line in lines:
                assignment = _ASSIGNMENT.match(line)
                rest = line.partition(" = ")[2] if assignment else line
                if reached.isdisjoint(_LOCAL.findall(rest)):
                    continue
                if re.match(r"\s*(store|ret|atomicrmw|cmpxchg|invoke)\b", rest):
                    return False
                if re.match(r"\s*(\w*tail )?call ", rest):
                    if not (call := _CALL.search(rest)) or re.search(r"call [^@(]*%[^ ]*\(", rest):
                        return False
                    callee = call[1].strip('"')
                    for index, argument in enumerate(_split(call[2])):
                        if reached.isdisjoint(_LOCAL.findall(argument)):
                            continue
                        if callee in self._functions:
                            pending.append((callee, index))
                        elif _is_written(callee, index) or not callee.startswith(_READERS):
                            return False
        return True

    def ignores(self, position: int) -> bool:
        """Whether the kernel never uses this argument."""
        parameters, body = self._functions[self.entry]
        code = "\n".join(line for line in body.splitlines() if "dbg" not in line.partition("(")[0])
        return _last_local(parameters[position]) not in _LOCAL.findall(code)

    def writes_through(self, position: int) -> bool:
        """Whether the kernel stores to an address that surely comes from this argument."""
        pending, seen = [(self.entry, position)], set()
        while pending:
            name, position = pending.pop()
            if (name, position) in seen or name not in self._functions:
                continue
            seen.add((name, position))
            parameters, body = self._functions[name]
            if re.search(r"\b(readonly|readnone) ", parameters[position]):
                continue
            lines = body.splitlines()
            derived = _derived_from(_last_local(parameters[position]), lines)
            for line in lines:
                if line.startswith("  store ") and _last_local(_split(line)[1]) in derived:
                    return True
                if call := _CALL.search(line):
                    callee = call[1].strip('"')
                    for index, argument in enumerate(_split(call[2])):
                        if _last_local(argument) not in derived:
                            continue
                        if _is_written(callee, index):
                            return True
                        pending.append((callee, index))
        return False

    def digest(self) -> str:
        """Return a digest that ignores the counters and addresses in numba's symbol names."""
        external = set(re.findall(rf"^declare [^@\n]*(@{_NAME})", self.text, re.M))
        external.update(re.findall(rf"^(@{_NAME}) = external", self.text, re.M))
        numbers: dict[str, int] = {}

        def rename(match: re.Match[str]) -> str:
            symbol = match[0]
            if symbol.startswith('c"') or symbol in external:
                return symbol
            if symbol.lstrip().startswith(";"):
                return ""
            symbol = symbol if symbol[0] in "%@" else f"%{symbol}"
            return f"{symbol[0]}{numbers.setdefault(symbol, len(numbers))}"

        code = re.sub(r"^(!|source_filename|\$).*", "", self.text, flags=re.M)
        return hashlib.sha256(_SYMBOL.sub(rename, code).encode()).hexdigest()


def _is_written(callee: str, index: int) -> bool:
    is_other_store = callee.startswith("llvm.masked.") and "store" in callee
    return is_other_store or any(callee.startswith(w) and index == i for w, i in _WRITERS.items())


def _reached_from(pointer: str | None, lines: list[str]) -> set[str | None]:
    """Return every value that may be computed from a pointer, short of what is read through it."""
    users = defaultdict(list)
    for match in filter(None, map(_ASSIGNMENT.match, lines)):
        name, operation, rest = match.groups()
        is_call = operation.endswith(("call", "tail"))  # Its arguments are judged apart.
        for operand in () if operation in _GIVE_NO_ADDRESS or is_call else _LOCAL.findall(rest):
            users[operand].append(name)
    reached, pending = {pointer}, [pointer]
    while pending:
        new = set(users[pending.pop()]) - reached
        reached |= new
        pending += new
    return reached


def _derived_from(pointer: str | None, lines: list[str]) -> set[str | None]:
    """Return the values that point into the same memory as ``pointer``, on every path."""
    sources: dict[str, tuple[bool, list[str | None]]] = {}
    for match in filter(None, map(_ASSIGNMENT.match, lines)):
        name, operation, rest = match.groups()
        operands = [o for o in _split(rest) if not o.lstrip().startswith("!")]
        if operation in _SAME_MEMORY:
            base = operands[1 if operation == "getelementptr" else 0]
            sources[name] = False, [_last_local(base.partition(" to ")[0])]
        elif operation == "add":
            sources[name] = False, list(map(_last_local, operands))
        elif operation == "select":
            sources[name] = True, list(map(_last_local, operands[1:]))
        elif operation == "phi":
            values = [_split(o[o.rindex("[ ") + 1 : -1])[0].strip() for o in operands]
            sources[name] = True, [v for v in values if v not in ("undef", "poison", "null")]

    # Grow to what may come from the pointer, then shrink to what must.
    derived: set[str | None] = {pointer}
    while more := {
        n for n, (_, s) in sources.items() if n not in derived and derived.intersection(s)
    }:
        derived |= more
    while doubtful := {
        name
        for name, (needs_all, operands) in sources.items()
        if name in derived and not (all if needs_all else any)(o in derived for o in operands)
    }:
        derived -= doubtful
    return derived


def _last_local(text: str) -> str | None:
    names = _LOCAL.findall(text)
    return names[-1] if names else None


def _split(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    parts, start, depth = [], 0, 0
    for piece in _PIECE.finditer(text):
        if piece[0] in "([{<":
            depth += 1
        elif piece[0] in ")]}>":
            depth -= 1
        elif piece[0] == "," and depth == 0:
            parts.append(text[start : piece.start()])
            start = piece.end()
    return [*parts, text[start:]]
