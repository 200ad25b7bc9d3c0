"""Small pieces of LLVM code that handlers and the conventions share. They need no numba."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from llvmlite import ir

BYTE = ir.IntType(8)
INT = ir.IntType(32)
WORD = ir.IntType(64)
POINTER = BYTE.as_pointer()
NULL = POINTER(None)
VOID = ir.VoidType()

# Emits the report of an exception to a sink, and returns what the handler should return.
Fail = Callable[[Any, Any], Any]


def define(module: Any, name: str, result: Any, parameters: Sequence[Any]) -> Any:
    """Start a function, and return the builder for its body."""
    function = ir.Function(module, ir.FunctionType(result, parameters), name)
    return ir.IRBuilder(function.append_basic_block("entry"))


def call(builder: Any, name: str, result: Any, arguments: Sequence[Any]) -> Any:
    """Call a function by its symbol."""
    prototype = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, prototype, name)
    return builder.call(function, arguments)


def private_global(module: Any, name: str, value: Any) -> Any:
    variable = ir.GlobalVariable(module, value.type, name)
    variable.linkage, variable.initializer = "internal", value
    return variable


def field(builder: Any, struct: Any, offset: int, kind: Any) -> Any:
    """Return the address of the field at a byte offset."""
    return builder.bitcast(builder.gep(struct, [INT(offset)]), kind.as_pointer())


def load(builder: Any, struct: Any, offset: int, kind: Any = POINTER) -> Any:
    return builder.load(field(builder, struct, offset, kind))


def load_pointers(builder: Any, table: Any, count: int) -> list[Any]:
    return [load(builder, table, 8 * index) for index in range(count)]


def is_set(builder: Any, value: Any) -> Any:
    return builder.icmp_unsigned("!=", value, value.type(None))


def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed("<", a, b), a, b)


def local(builder: Any, value: Any) -> Any:
    """Return the address of a new variable on the stack."""
    with builder.goto_entry_block():
        address = builder.alloca(value.type)
    builder.store(value, address)
    return address


def return_if_set(builder: Any, exception: Any) -> None:
    with builder.if_then(is_set(builder, exception), likely=False):
        builder.ret(exception)


@contextlib.contextmanager
def while_loop(builder: Any, condition: Callable[[], Any]) -> Iterator[None]:
    test, body, done = (builder.append_basic_block(name) for name in ("test", "body", "done"))
    builder.branch(test)
    builder.position_at_end(test)
    builder.cbranch(condition(), body, done)
    builder.position_at_end(body)
    yield
    builder.branch(test)
    builder.position_at_end(done)
