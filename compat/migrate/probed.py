"""Whether the mirror may stand in for a use without changing the answer of a guard.

The mirror has more names and keywords than JAX. A guard that asked it would let through code that
was written for a later JAX, and that we may not see or be able to mend.
"""

from __future__ import annotations

import ast

from . import guards, support
from .support import MIRROR, union
from .uses import Use, Uses


def answers_differ(uses: Uses, use: Use, followed: tuple[ast.AST, ...] = ()) -> bool:
    """Whether the use, through the mirror, would answer otherwise where it now gets an answer."""
    if use.reference is None or use.path.startswith(MIRROR):
        return False
    answering = use.live & ~support.standing(use.path).absent
    if answering & _looked_into(uses, use) or _is_no_longer_caught(uses, use):
        return True
    # What is asked through an alias would be asked of the mirror too.
    alias = use.reference.parent
    if not (answering and isinstance(alias, ast.Assign)) or alias in followed:
        return False
    later = (u for u in uses.expressions if u.target and u.target.binding.place.statement is alias)
    return any(answers_differ(uses, each, (*followed, alias)) for each in later)


def _looked_into(uses: Uses, use: Use) -> int:
    assert use.reference
    parent, node, path = use.reference.parent, use.reference.node, use.path
    module = support.standing(path).name
    if support.is_module(module) and path.startswith(f"{module}.__"):
        return 0 if "version" in path else support.every()  # Its __dict__, __file__ and so on.
    is_argument = isinstance(parent, ast.Call) and node in parent.args
    function = uses.flow.path_of(parent.func) if is_argument else ""
    if function in guards.SIGNATURES:
        return support.supplied(path)
    name = parent.args[1] if is_argument and parent.args[1:] else None
    if function in ("builtins.hasattr", "builtins.getattr") and isinstance(name, ast.Constant):
        return support.mirror_differs(f"{path}.{name.value!s}")
    if not support.is_module(path) or use.is_patched:
        return 0
    if function in ("builtins.vars", "builtins.dir"):
        return support.every()
    is_alias = isinstance(parent, ast.Assign) and all(
        isinstance(t, ast.Name) for t in parent.targets
    )
    # The uses of an alias are ours to see, and a test against None asks for no name.
    return 0 if is_alias or isinstance(parent, ast.Compare) else support.mirror_adds_to(path)


def _is_no_longer_caught(uses: Uses, use: Use) -> bool:
    faults = uses.faults(use)
    # A caller may catch the error too.
    seen_to = [
        fault
        for fault in faults
        if fault.handler or (fault.is_guarded and not uses.flow.is_in_doubt(use.place.context))
    ]
    if not seen_to:
        return False
    caught = union(fault.absent for fault in seen_to)
    failing = union(fault.absent for fault in faults if fault not in seen_to)
    remaining = union(fault.absent for fault in uses.faults(use, MIRROR))
    return bool(caught & ~failing & ~remaining)
