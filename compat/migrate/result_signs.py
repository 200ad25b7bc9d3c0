"""Whether a call shows signs of meeting a changed result, or of being in a newer form.

An entry for a rare function needs no sign: every use of it counts.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import Any

from .flow import Flow
from .scopes import last_name

_MOST_HOPS = 4
_KEEP_INTEGERS = ("arange", "array", "asarray", "reshape")


def may_meet(change: str, flow: Flow, call: ast.Call | None, statement: ast.AST) -> bool:
    sign = _SIGNS.get(change)
    return sign is None or (call is not None and bool(sign(_Call(flow, call, statement))))


class _Call:
    def __init__(self, flow: Flow, node: ast.Call, statement: ast.AST) -> None:
        self._flow, self._node, self._statement = flow, node, statement
        self.arguments = node.args
        self.keywords = {each.arg: each.value for each in node.keywords}

    def parts(self, node: ast.AST, hops: int = _MOST_HOPS) -> Iterator[Any]:
        """Yield the nodes of an expression, and of what its names were last set to."""
        for part in ast.walk(node):
            yield part
            reference = self._flow.scopes.references.get(part) if hops else None
            bindings = self._flow.scopes.reaching(reference) if reference else ()
            if len(bindings) == 1 and bindings[0].value:
                yield from self.parts(bindings[0].value, hops - 1)

    def is_complex(self) -> bool:
        parts = (part for argument in self.arguments for part in self.parts(argument))
        return any(
            isinstance(getattr(p, "value", 0), complex) or "complex" in last_name(p) for p in parts
        )

    def is_of_integers(self) -> bool:
        parts = list(self.parts(self.arguments[0])) if self.arguments else []
        values = [part.value for part in parts if isinstance(part, ast.Constant)]
        makers = [last_name(part.func) for part in parts if isinstance(part, ast.Call)]
        has_floats = any(isinstance(p, ast.Div) or "float" in last_name(p) for p in parts)
        is_plain = all(isinstance(v, int) for v in values) and set(makers) <= set(_KEEP_INTEGERS)
        return bool(values and makers) and is_plain and not has_floats

    def has_fractional_step(self) -> bool:
        step = self.keywords.get("step") or [*self.arguments[2:], None][0]
        parts = self.parts(step) if step else ()
        is_scaled = any(
            isinstance(getattr(p, "value", 0), float) or isinstance(p, ast.Div) for p in parts
        )
        return is_scaled and (
            "dtype" in self.keywords or getattr(self.arguments[0], "value", 1) != 0
        )

    def is_batched(self) -> bool:
        parts = (part for argument in self.arguments for part in self.parts(argument))
        return any(
            (isinstance(p, ast.Tuple) and len(p.elts) > 2) or last_name(p) == "stack" for p in parts
        )

    def given(self, position: int, keyword: str) -> Any:
        """Return an argument, or what its name was last set to."""
        node = self.keywords.get(keyword) or [*self.arguments[position:], None][0]
        reference = self._flow.scopes.references.get(node) if node else None
        bindings = self._flow.scopes.reaching(reference) if reference else ()
        return bindings[0].value or node if len(bindings) == 1 else node

    def is_result_kept_whole(self) -> bool:
        """A list and a tuple unpack alike."""
        for node in ast.walk(self._statement):
            if getattr(node, "value", None) is self._node:
                targets = getattr(node, "targets", [node])
                unpacking = (ast.Tuple, ast.List, ast.Starred, ast.Subscript)
                return not all(isinstance(target, unpacking) for target in targets)
        return False

    def mentions(self, *words: str) -> bool:
        given = [*self.arguments, *self.keywords.values()]
        return any(word in ast.unparse(each) for each in given for word in words)


def _is_matrix(node: Any) -> bool:
    """Whether it is written out as one, as in ``jnp.array([[1, 2]])``."""
    rows = node.args[0] if isinstance(node, ast.Call) and node.args else node
    is_written = not isinstance(node, ast.Call) or last_name(node.func) in ("array", "asarray")
    return is_written and isinstance(rows, ast.List) and isinstance([*rows.elts, 0][0], ast.List)


def _is_vector(node: Any) -> bool:
    if not isinstance(node, ast.Call):
        return False
    is_listed = bool(node.args) and isinstance(node.args[0], ast.List)
    name = last_name(node.func)
    return name in ("arange", "geomspace", "linspace", "logspace") or (
        is_listed and name in ("array", "asarray")
    )


def _is_out_of_order(node: Any) -> bool:
    axes = [getattr(each, "value", None) for each in getattr(node, "elts", ())]
    numbers = [axis for axis in axes if isinstance(axis, int)]
    return numbers != sorted(numbers)


_SIGNS: dict[str, Callable[[_Call], object]] = {
    **dict.fromkeys(("complex sign", "complex logsumexp", "complex geomspace"), _Call.is_complex),
    **dict.fromkeys(
        ("rounded integers", "polyval of integers", "matrix_power of integers", "close integers"),
        _Call.is_of_integers,
    ),
    "batched solve": _Call.is_batched,
    "batched toeplitz": lambda call: call.is_batched() or _is_matrix(call.given(0, "c")),
    "arange with a step": lambda call: call.arguments and call.has_fractional_step(),
    "narrow randint": lambda call: call.mentions("int8", "int16"),
    "covariance of one row": lambda call: "rowvar" in call.keywords,
    "covariance of nothing": lambda call: call.mentions("[]"),
    "unique's inverse": lambda call: "return_inverse" in call.keywords,
    "axes of make_mesh": lambda call: "axis_types" not in call.keywords and len(call.arguments) < 3,
    "axes of dctn": lambda call: "s" in call.keywords and "axes" not in call.keywords,
    **dict.fromkeys(("lists of grids", "lu's tuple"), _Call.is_result_kept_whole),
    "lists from atleast_1d": lambda call: len(call.arguments) > 1 and call.is_result_kept_whole(),
    "gradient with coordinates": lambda call: any(
        _is_vector(call.given(position, "")) for position in range(1, len(call.arguments))
    ),
    "size of several axes": lambda call: isinstance(call.given(1, "axis"), (ast.Tuple, ast.List)),
    "covariances of several fits": lambda call: (
        getattr(call.given(6, "cov"), "value", None) is True and _is_matrix(call.given(1, "y"))
    ),
    "broadcast that transposes": lambda call: _is_out_of_order(
        call.given(2, "broadcast_dimensions")
    ),
    "generalised eigh": lambda call: isinstance(call.given(1, "b"), (ast.Call, ast.BinOp)),
}
