"""How the code in a frame is fetching a name."""

from __future__ import annotations

import dis
import enum
import functools
from types import CodeType, FrameType

from .bytecode import consumer, index_at, instructions

_PICKLERS = {"pickle", "cloudpickle", "dill"}
_STORES = {"BUILD_MAP", "BUILD_CONST_KEY_MAP", "MAP_ADD", "STORE_SUBSCR"}
_UNPACKINGS = {"CALL_FUNCTION_EX", "DICT_MERGE"}
_GLOBALS = {"LOAD_GLOBAL", "LOAD_NAME"}


class How(enum.Enum):
    ATTRIBUTE = "module.name"
    IMPORT = "from module import name"
    GETATTR = "getattr(module, name)"
    PROBE = "hasattr, or getattr with a default"
    INDIRECT = "through other code, such as pickle's"


_SPELLED = {
    dis.opmap[name]: How.IMPORT if name == "IMPORT_FROM" else How.ATTRIBUTE
    for name in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    if name in dis.opmap
}


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_pickler(frame: FrameType) -> bool:
    return not _PICKLERS.isdisjoint(module_of(frame).split("."))


def how(frame: FrameType) -> How:
    code = frame.f_code.co_code
    offset = frame.f_lasti
    while code[offset] == dis.EXTENDED_ARG:  # Python 3.9 and 3.10 point at the prefix.
        offset += 2
    if code[offset] in _SPELLED:
        return _SPELLED[code[offset]]
    found = _how_called(frame.f_code, offset)
    # Picklers save a function by name only if that name gives the very same object.
    return How.INDIRECT if found is How.GETATTR and is_pickler(frame) else found


def is_unpacking(frame: FrameType) -> bool:
    """Whether the frame is running an assignment such as ``a, b = value``."""
    steps = instructions(frame.f_code)
    return steps[index_at(steps, frame.f_lasti)].opname == "UNPACK_SEQUENCE"


def is_put_in_dict(frame: FrameType) -> bool:
    """Whether the fetched value goes straight into a dict that is not a call's keywords."""
    steps = instructions(frame.f_code)
    end, _ = consumer(steps, index_at(steps, frame.f_lasti))
    if steps[end].opname in _STORES:
        is_new = steps[end].opname.startswith("BUILD_")
        return not (is_new and steps[consumer(steps, end)[0]].opname in _UNPACKINGS)
    callees = (i for i in range(end) if steps[i].argval == "dict" and steps[i].opname in _GLOBALS)
    return any(consumer(steps, index)[0] == end for index in callees)


@functools.lru_cache(maxsize=1024)
def _how_called(code: CodeType, offset: int) -> How:
    if "hasattr" not in code.co_names and "getattr" not in code.co_names:
        return How.INDIRECT
    steps = instructions(code)
    call = index_at(steps, offset)
    call -= steps[call - 1].opname == "PRECALL"  # Python 3.11 calls in two steps.
    for index in range(call - 1, -1, -1):
        name = steps[index].argval if steps[index].opname in _GLOBALS else None
        if name in ("hasattr", "getattr") and consumer(steps, index)[0] == call:
            return How.GETATTR if (name, steps[call].arg) == ("getattr", 2) else How.PROBE
    return How.INDIRECT
