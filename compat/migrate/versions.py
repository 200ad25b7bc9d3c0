"""The value of an expression about JAX's version on a given release, found without running it."""

from __future__ import annotations

import ast
import operator
from typing import Any, Protocol

from packaging.version import Version

from .._names import census, history
from .._names.version_text import numbers
from .aims import Aim
from .scopes import Scopes, last_name
from .support import MIRROR

ORDERINGS: dict[type, Any] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_COMPARISONS: dict[type, Any] = {
    **ORDERINGS,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_PARSERS = (
    "packaging.version.parse",
    "packaging.version.Version",
    "pkg_resources.parse_version",
    "distutils.version.LooseVersion",
    "distutils.version.StrictVersion",
)
_LOOKUPS = ("importlib.metadata.version", "importlib_metadata.version")
_BUILTINS: dict[str, Any] = {"int": int, "float": float, "tuple": tuple, "list": list}
_FIELDS = ("release", "major", "minor", "micro")
_MAX_STEPS = 200


class Names(Protocol):
    """What a file's names stand for."""

    scopes: Scopes
    aim: Aim

    def path_of(self, node: Any) -> str: ...


class UnknownError(Exception):
    """The value depends on more than the release."""


class _Text(str):
    """A version, or a piece of one, as text."""


def _is_textual(value: Any) -> bool:
    items = value if isinstance(value, (list, tuple)) else [value]
    return any(isinstance(item, _Text) for item in items)


def _share_a_parser(operands: list[Any]) -> bool:
    """Whether each is a call of the same function, such as a library's own ``parse_version``."""
    if not all(isinstance(each, ast.Call) and len(each.args) == 1 for each in operands):
        return False
    is_same = len({ast.dump(call.func) for call in operands}) == 1
    return is_same and last_name(operands[0].func).lstrip("_") in ("parse_version", "version_tuple")


def _as_meant(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(int, value))
    return numbers(value, alone=True) or Version(value).release


class Evaluation:
    """``as_meant`` orders versions by their numbers, even where the code orders them as text."""

    def __init__(self, names: Names, release: str, as_meant: bool) -> None:
        self._names, self._release, self._as_meant = names, release, as_meant
        self._steps = 0
        self.reads_version = False

    def value(self, node: Any) -> Any:
        self._steps += 1
        method = getattr(self, f"_{type(node).__name__.lower()}", None)
        if method is None or self._steps > _MAX_STEPS:
            raise UnknownError
        try:
            return method(node)
        except (TypeError, ValueError, LookupError, OverflowError):
            raise UnknownError from None

    def _version(self, package: str) -> _Text:
        self.reads_version = True
        return _Text(
            self._names.aim.jaxlib_of(self._release) if package == "jaxlib" else self._release
        )

    def _constant(self, node: ast.Constant) -> Any:
        return node.value

    def _tuple(self, node: ast.Tuple) -> Any:
        return tuple(map(self.value, node.elts))

    def _list(self, node: ast.List) -> Any:
        return list(map(self.value, node.elts))

    def _slice(self, node: ast.Slice) -> Any:
        parts = (node.lower, node.upper, node.step)
        return slice(*(part and self.value(part) for part in parts))

    def _subscript(self, node: ast.Subscript) -> Any:
        whole = self.value(node.value)
        part = whole[self.value(node.slice)]
        return _Text(part) if isinstance(whole, _Text) else part

    def _name(self, node: Any) -> Any:
        return self._chain(node, 0)

    def _attribute(self, node: ast.Attribute) -> Any:
        if node.attr not in _FIELDS:
            return self._chain(node, 0)
        return getattr(Version(str(self._owner(node))), node.attr)

    def _owner(self, node: ast.Attribute) -> Any:
        is_chain = node in self._names.scopes.references
        return self._chain(node, 1) if is_chain else self.value(node.value)

    def _chain(self, node: Any, dropped: int) -> Any:
        """Evaluate a name and its attributes, less the last few."""
        path = self._names.path_of(node).removeprefix(MIRROR).rsplit(".", dropped)[0]
        if path in history.VERSION_TEXTS:
            return self._version(history.VERSION_TEXTS[path][0])
        if path in history.VERSION_NUMBERS:
            return numbers(self._version(history.VERSION_NUMBERS[path]))
        reference = self._names.scopes.references.get(node)
        if reference is None or len(reference.attributes) != dropped:
            raise UnknownError
        bindings = self._names.scopes.reaching(reference)
        if len(bindings) != 1 or isinstance(bindings[0].value, ast.List):  # Lists can change.
            raise UnknownError
        return self.value(bindings[0].value)

    def _call(self, node: ast.Call) -> Any:
        function: Any = node.func
        path = self._names.path_of(function)
        if node.keywords:
            raise UnknownError
        if path == "builtins.map" and self._names.path_of(node.args[0]) == "builtins.int":
            return [int(item) for item in self.value(node.args[1])]
        if path in _PARSERS:
            return Version(self.value(node.args[0]))
        if path in _LOOKUPS and self.value(node.args[0]) in ("jax", "jaxlib"):
            return self._version(self.value(node.args[0]))
        if path.startswith("builtins."):
            return _BUILTINS[path.removeprefix("builtins.")](*map(self.value, node.args))
        if getattr(function, "attr", "") not in ("split", "startswith"):
            raise UnknownError
        text, arguments = self._owner(function), map(self.value, node.args)
        if not isinstance(text, _Text):
            raise UnknownError
        result = getattr(text, function.attr)(*arguments)
        return [_Text(piece) for piece in result] if function.attr == "split" else result

    def _listcomp(self, node: Any) -> Any:
        """Only ``int(piece) for piece in pieces``."""
        (loop,) = node.generators
        if loop.ifs or ast.unparse(node.elt) != f"int({ast.unparse(loop.target)})":
            raise UnknownError
        return [int(item) for item in self.value(loop.iter)]

    _generatorexp = _listcomp

    def _compare(self, node: ast.Compare) -> bool:
        operands: list[Any] = [node.left, *node.comparators]
        if _share_a_parser(operands):
            values = [Version(self.value(call.args[0])) for call in operands]
        else:
            values = list(map(self.value, operands))
        results = []
        for kind, left, right in zip(map(type, node.ops), values, values[1:]):
            if self._as_meant and kind in ORDERINGS and (_is_textual(left) or _is_textual(right)):
                left, right = _as_meant(left), _as_meant(right)
            results.append(_COMPARISONS[kind](left, right))
        return all(results)


def true_on(names: Names, node: ast.expr, as_meant: bool) -> int | None:
    """Return the releases on which a test of the version is true, or None for any other test."""
    found = 0
    for index, release in enumerate(census.releases()):
        evaluation = Evaluation(names, release, as_meant)
        try:
            found |= bool(evaluation.value(node)) << index
        except UnknownError:
            return None
        if not evaluation.reads_version:
            return None
    return found


def orders_text(names: Names, node: ast.Compare) -> bool:
    """Whether a comparison puts a version in order as text, where 0.10 comes before 0.4."""
    operands = [node.left, *node.comparators]
    for index, kind in enumerate(node.ops):
        for operand in operands[index : index + 2] if type(kind) in ORDERINGS else ():
            try:
                if _is_textual(Evaluation(names, census.releases()[0], False).value(operand)):
                    return True
            except UnknownError:
                continue
    return False
