"""Questions about a compiled kernel that only its LLVM code can answer."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

from .numba_internals import BLAS_WRITERS, DESCRIPTION, PARALLEL_FOR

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


class _Function(NamedTuple):
    parameters: list[str]
    body: str


class KernelCode:
    """The optimised LLVM module of a kernel, as text."""

    def __init__(self, text: str, entry: str) -> None:
        self.text = text
        self.entry = entry
        self.is_parallel = f"@{PARALLEL_FOR}(" in text
        self._functions = {
            name.strip('"'): _Function(_split(parameters), body)
            for name, parameters, body in _DEFINITION.findall(text)
        }
        if entry not in self._functions:  # Or every question would get the answer "no".
            raise NotImplementedError(
                f"compat cannot read the code that {DESCRIPTION} made, so it cannot check what the "
                "kernel writes. Upgrade jax-compat, or install an earlier numba."
            )

    def ignores(self, position: int) -> bool:
        """Whether the kernel never uses this argument."""
        parameters, body = self._functions[self.entry]
        return _last_local(parameters[position]) not in _LOCAL.findall(body)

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
                        if any(callee.startswith(w) and index == i for w, i in _WRITERS.items()):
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
