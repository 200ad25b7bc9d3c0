"""The tests by which code asks what its JAX has: whether we can read them or not."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any, NamedTuple

from .._names import behaviour, history
from . import support
from .scopes import last_name
from .support import MIRROR
from .versions import Names

SIGNATURES = ("inspect.signature", "inspect.getfullargspec")
_FINDERS = ("importlib.util.find_spec", "importlib.import_module", "builtins.__import__")
_LOOKERS = ("builtins.hasattr", "builtins.getattr", "builtins.dir", "builtins.vars", *SIGNATURES)
_FLAG = re.compile(
    r"(?i:jax\w*(version|_(ge|gt|le|lt)\b|_?\d)|version\w*jax|(new|old|recent|legacy)(er)?_?jax"
    r"|jax_(has|is|supports|at_least))|^_*(HAS|HAVE|SUPPORTS?)_|_AVAILABLE$"
)
_MAX_DEFINITIONS = 20  # That are followed from one test.


class Probe(NamedTuple):
    """A question that is put to ``subject``: whether it has a name, or takes a keyword."""

    subject: ast.expr
    name: str
    is_keyword: bool = False
    sees_deprecated: bool = True


def probe_in(names: Names, test: Any) -> Probe | None:
    """Read an expression that is true just where its subject has something."""
    if isinstance(test, ast.Call) and len(test.args) in (2, 3) and _is_text(test.args[1]):
        function, default = names.path_of(test.func), test.args[2:]
        is_falsy = all(isinstance(each, ast.Constant) and not each.value for each in default)
        if is_falsy and function == ("builtins.getattr" if default else "builtins.hasattr"):
            return Probe(test.args[0], test.args[1].value)  # type: ignore[attr-defined]
    is_search = isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.In, ast.NotIn))
    if not (is_search and len(test.ops) == 1 and _is_text(test.left)):
        return None
    place: Any = test.comparators[0]
    is_parameters = isinstance(place, ast.Attribute) and place.attr == "parameters"
    call = place.value if is_parameters else place
    function = "inspect.signature" if is_parameters else "builtins.dir"
    if isinstance(call, ast.Call) and len(call.args) == 1 and names.path_of(call.func) == function:
        return Probe(call.args[0], test.left.value, is_parameters, sees_deprecated=False)
    return None


def _is_text(node: Any) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_about_jax(names: Names, test: ast.AST) -> bool:
    """Whether a test may turn on the release, by itself or through the file's own definitions."""
    pending, seen = [test], {test}
    while pending and len(seen) <= _MAX_DEFINITIONS:
        for node in ast.walk(pending.pop()):
            if _asks(names, node):
                return True
            new = set(_definitions(names, node)) - seen
            seen |= new
            pending += new
    return False


def _asks(names: Names, node: Any) -> bool:
    if isinstance(node, ast.Call):
        return _looks_into_jax(names, node)
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return False
    path = names.path_of(node).removeprefix(MIRROR)
    if support.is_jax(path):
        return bool(re.search(r"\.(_*version\w*|__dict__|__all__)(\.|$)", path))
    return path in history.VERSION_NUMBERS or _FLAG.search(last_name(node)) is not None


def _looks_into_jax(names: Names, call: ast.Call) -> bool:
    function = names.path_of(call.func)
    paths = [names.path_of(argument) for argument in call.args]
    texts = [argument.value for argument in call.args if _is_text(argument)]  # type: ignore[attr-defined]
    if any(support.is_jax(p) and (function in _LOOKERS or support.is_module(p)) for p in paths):
        # A module that is handed on with no name to look for is a backend, as in f(x, jnp).
        return function in _LOOKERS or bool(texts)
    if function in ("builtins.hasattr", "builtins.getattr"):
        return not _changed_members().isdisjoint(texts)
    is_lookup = function in _FINDERS or "version" in last_name(call.func).lower()
    return (is_lookup or last_name(call.func) == "supports") and any(map(support.is_jax, texts))


@functools.cache
def _changed_members() -> set[str]:
    rows = (row for row in behaviour.rows().values() if row.kind == "member")
    # Code tests for these to tell an array from other data, and not one JAX from another.
    return {row.name.rpartition(".")[2] for row in rows} - {"dtype", "ndim", "shape", "size"}


def _definitions(names: Names, node: Any) -> list[ast.AST]:
    """Return the code that gives a name its value, unless that is a function's own data."""
    reference = names.scopes.references.get(node)
    found: list[ast.AST] = []
    for binding in names.scopes.reaching(reference) if reference else ():
        if binding.body and binding.body.kind == "function":
            is_short = binding.body.node.end_lineno - binding.body.node.lineno < 20
            found += binding.body.node.body if is_short else []
        elif binding.value and (
            binding.place.scope.kind != "function" or _is_flag(names, binding.value)
        ):
            found.append(binding.value)
            context = binding.place.context
            while context and isinstance(binding.value, ast.Constant):
                found += [context.node] if context.kind in ("if", "unless") else []
                context = context.parent
    return found


def _is_flag(names: Names, value: Any) -> bool:
    if isinstance(value, ast.Attribute) and value not in names.scopes.references:
        value = value.value
    if isinstance(value, ast.Call):
        return names.path_of(value.func) in _LOOKERS or any(_asks(names, a) for a in value.args)
    return isinstance(value, (ast.BoolOp, ast.Compare, ast.Constant, ast.Name, ast.UnaryOp))
