"""What the table can say about JAX apart from the names in its modules.

``by`` is ``"module:name"`` within `legacy`, and is the code that brings the old behaviour back.
``shows`` is a tiny program, given `jax`, `jnp` and `np`. Its last line is an expression that is
true before the release ``since`` and not from it on. The census runs it on every release, so that
an entry cannot claim a boundary that is not real.
"""

from __future__ import annotations

import ast
import textwrap
from typing import Any, NamedTuple


class Member(NamedTuple):
    """Attributes that an object has lost. ``owner`` is a key of `lost_members.SAMPLES`.

    ``by`` names a class whose attributes of these names are put on the owner's class.
    """

    owner: str
    names: str
    by: str = ""
    advice: str = ""


class Option(NamedTuple):
    """Options that `jax.config` has lost. Under `legacy` they can be set and read, to no effect.

    ``now`` is the value that JAX now acts on. Setting another is logged with ``otherwise``, which
    is empty where no value changes a result.
    """

    names: str
    now: Any = None
    otherwise: str = ""


class Stricter(NamedTuple):
    """A call that JAX took, and now refuses.

    ``by`` names a function that yields hooks or, with ``paths``, adapts each function at those.
    ``only_like`` is for leniency that working code could notice, which comes back only when a
    release that had it is wanted.
    """

    name: str
    since: str
    what: str  # What was allowed, as a sentence.
    shows: str
    by: str = ""
    paths: str = ""
    only_like: bool = False
    advice: str = ""  # Where there is no ``by``.


class Changed(NamedTuple):
    """A result that changed under one name. ``by`` names a `legacy.like.restorer.Restorer`."""

    name: str
    since: str
    what: str  # What changed, as a sentence.
    paths: str  # The functions whose calls it may affect.
    shows: str
    by: str


class Newer(NamedTuple):
    """A form of call that only later releases take. Its ``shows`` is true where it works."""

    name: str
    what: str  # The form, as the subject of a sentence.
    paths: str
    shows: str


def holds(shows: str, scope: dict[str, Any]) -> bool:
    """Run a ``shows`` in a scope that has `jax`, `jnp` and `np`."""
    *steps, last = ast.parse(textwrap.dedent(shows)).body
    assert isinstance(last, ast.Expr)
    exec(compile(ast.Module(steps, []), "<shows>", "exec"), scope)
    return bool(eval(compile(ast.Expression(last.value), "<shows>", "eval"), scope))
