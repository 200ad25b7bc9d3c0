"""What a caller is about to do with a name that it is fetching, read from its bytecode.

Whatever is not understood here counts as `ESCAPES`, for which `classes` hands out JAX's own class.
"""

from __future__ import annotations

import dis
import functools
import inspect
import sys
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple


class Attribute(NamedTuple):
    name: str


class Call(NamedTuple):
    """``positional`` is None for a call with ``*args`` or ``**kwargs``."""

    positional: int | None
    keywords: tuple[str, ...] = ()


COMPARED = "compared"  # In isinstance, an annotation, or a lookup by equality.
ESCAPES = "escapes"  # To an ``is``, or to code that may hold one.

_ATTRIBUTES = {"LOAD_ATTR", "LOAD_METHOD"}
_CALLS = {"CALL", "CALL_KW", "CALL_FUNCTION", "CALL_FUNCTION_KW", "CALL_METHOD", "PRECALL"}
_STORES = {"STORE_NAME", "STORE_GLOBAL", "STORE_FAST", "STORE_DEREF"}
_COMPARISONS = {"COMPARE_OP", "CONTAINS_OP", "MATCH_CLASS", "POP_TOP"}
_FOLLOWED_JUMPS = {"JUMP_FORWARD", "JUMP_ABSOLUTE", "FOR_ITER"}
# How deep an instruction reads into the stack, where its effect on the stack's size hides that.
_REACHES = {"DUP_TOP": 1, "DUP_TOP_TWO": 2, "ROT_TWO": 2, "ROT_THREE": 3, "ROT_FOUR": 4}
_REACHES.update(dict.fromkeys([*_ATTRIBUTES, "UNPACK_SEQUENCE", "UNPACK_EX"], 1))
_HAS_ANNOTATIONS, _HAS_CLOSURE = 4, 8  # Flags of the instruction that makes a function.


def uses_of_fetched(code: CodeType, offset: int) -> list[object]:
    """Return every use of the value that the instruction at an offset leaves on the stack."""
    steps = instructions(code)
    index = index_at(steps, offset)
    if steps[index].opname not in {*_ATTRIBUTES, "IMPORT_FROM"}:
        return [ESCAPES]
    end, _ = consumer(steps, index)
    if steps[end].opname not in _STORES:
        return [_use(code, index)]
    name = steps[end].argval
    if name.startswith("@py_assert"):  # pytest keeps each part of an assertion in a variable.
        return [_use(code, next(i for i in range(end, len(steps)) if _loads(steps[i], name)))]
    in_function = bool(code.co_flags & inspect.CO_OPTIMIZED)
    if steps[end].opname == "STORE_GLOBAL" and in_function:
        return [ESCAPES]  # The module's other functions are out of sight.
    is_class_body = "__qualname__" in code.co_names
    if not in_function and (is_class_body or _is_exported(code, name)):
        return [ESCAPES]
    return list(_uses_of_variable(code, name))


def global_that_holds(code: CodeType, offset: int) -> str | None:
    """Return the name under which a module's body keeps the value fetched at an offset, if any."""
    steps = instructions(code)
    end, _ = consumer(steps, index_at(steps, offset))
    return steps[end].argval if steps[end].opname in {"STORE_NAME", "STORE_GLOBAL"} else None


def index_at(steps: list[dis.Instruction], offset: int) -> int:
    # The offset may be that of an instruction's prefix (Python 3.9, 3.10), or of its inline cache.
    index = max(i for i, step in enumerate(steps) if step.offset <= offset)
    while steps[index].opname == "EXTENDED_ARG":
        index += 1
    return index


@functools.lru_cache(maxsize=64)
def instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


def _is_exported(code: CodeType, name: str) -> bool:
    texts = [each if isinstance(each, tuple) else (each,) for each in code.co_consts]
    # One mention is the import's own list of names, unless the name was given by ``as`` or ``=``.
    imports = sum(s.opname == "IMPORT_FROM" and s.argval == name for s in instructions(code))
    return "__all__" in code.co_names and sum(name in each for each in texts) > min(imports, 1)


def _loads(step: dis.Instruction, name: str) -> bool:
    if "LOAD_" not in step.opname or step.opname in {*_ATTRIBUTES, "LOAD_CONST", "LOAD_CLOSURE"}:
        return False
    return name in step.argval if isinstance(step.argval, tuple) else step.argval == name


def _uses_of_variable(code: CodeType, name: str) -> Iterator[object]:
    if name in (*code.co_names, *code.co_varnames, *code.co_cellvars, *code.co_freevars):
        for index, step in enumerate(instructions(code)):
            # From Python 3.13, a plain load of a cell only hands it to an inner function.
            is_cell = name in (*code.co_cellvars, *code.co_freevars) and "FAST" in step.opname
            if _loads(step, name) and not is_cell:
                # Python 3.13 fuses two loads into one instruction.
                is_lower = isinstance(step.argval, tuple) and step.argval[1] != name
                yield _use(code, index, depth=1 + is_lower)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _uses_of_variable(constant, name)


def consumer(steps: list[dis.Instruction], index: int, depth: int = 1) -> tuple[int, int]:
    """Find the instruction that takes a value off the stack, and the depth of the value by then."""
    while index + 1 < len(steps):
        index += 1
        step = steps[index]
        if step.opname in {"EXTENDED_ARG", "NOP", "NOT_TAKEN", "KW_NAMES"}:
            continue
        jumps = step.opname in _FOLLOWED_JUMPS
        after = depth + dis.stack_effect(step.opcode, step.arg, jump=jumps)
        leaves_result = not step.opname.startswith(("POP_", "JUMP_IF", "STORE_"))
        reach = step.arg if step.opname in {"COPY", "SWAP"} else _REACHES.get(step.opname)
        is_taken = after <= leaves_result or depth <= (reach or 0)
        if is_taken or step.opname.startswith(("RETURN_", "RAISE_", "JUMP_BACKWARD")):
            break
        if jumps and step.argval <= step.offset:
            break
        depth = after
        if jumps:
            index = next(i for i, each in enumerate(steps) if each.offset == step.argval) - 1
    return index, depth


def _use(code: CodeType, index: int, depth: int = 1) -> object:
    steps = instructions(code)
    end, depth = consumer(steps, index, depth)
    step = steps[end]
    if step.opname in _ATTRIBUTES:
        return Attribute(step.argval)
    if step.opname == "CALL_FUNCTION_EX":
        return Call(None)
    if step.opname in _CALLS:
        return _use_in_call(code, end, depth)
    if step.opname.startswith("BUILD_") or step.opname == "BINARY_OR" or step.argrepr == "|":
        return (
            COMPARED if _use(code, end) == COMPARED else ESCAPES
        )  # It goes where its holder does.
    is_subscript = step.opname in {"BINARY_SUBSCR", "STORE_SUBSCR"} or step.argrepr == "[]"
    is_key = depth == 1 and is_subscript
    is_compared = is_key or step.opname in _COMPARISONS or _annotates(code, end, depth)
    return COMPARED if is_compared else ESCAPES


def _annotates(code: CodeType, index: int, depth: int) -> bool:
    steps = instructions(code)
    step, flags = steps[index], steps[index].arg or 0
    if code.co_name == "__annotate__":  # From Python 3.14, this function returns them as a dict.
        return step.opname == "RETURN_VALUE" or (step.opname, step.arg, depth) == ("COPY", 2, 1)
    if step.opname == "STORE_SUBSCR":
        return any(each.argval == "__annotations__" for each in steps[max(index - 4, 0) : index])
    if step.opname == "SET_FUNCTION_ATTRIBUTE":
        return flags == _HAS_ANNOTATIONS
    # Above the annotations lie the closure, the code and, before Python 3.11, its name.
    above = bool(flags & _HAS_CLOSURE) + 1 + (sys.version_info < (3, 11))
    return step.opname == "MAKE_FUNCTION" and bool(flags & _HAS_ANNOTATIONS) and depth == above + 1


def _use_in_call(code: CodeType, index: int, depth: int) -> object:
    steps = instructions(code)
    count, names_on_stack = steps[index].argval, steps[index].opname.endswith("_KW")
    if depth > count + names_on_stack:  # It lies below the arguments, so it is what gets called.
        before = next(step for step in steps[index - 1 :: -1] if step.opname != "EXTENDED_ARG")
        has_keywords = names_on_stack or before.opname == "KW_NAMES"
        keywords = code.co_consts[before.arg or 0] if has_keywords else ()
        return Call(count - len(keywords), keywords)
    tests = (i for i in range(index) if steps[i].argval in ("isinstance", "issubclass"))
    return COMPARED if any(consumer(steps, i)[0] == index for i in tests) else ESCAPES
