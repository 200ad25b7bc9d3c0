"""Whether a call of an everyday function shows signs of meeting a change in its results.

A rare function needs no sign: every call of it gets the warning.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import Any

from .flow import Flow
from .scopes import last_name

_MOST_HOPS = 4
_KEEP_INTEGERS = ("arange", "array", "asarray", "reshape")


def may_meet(change: str, flow: Flow, call: ast.Call | None) -> bool:
    sign = _SIGNS.get(change)
    return sign is None or (call is not None and bool(sign(_Call(flow, call))))


class _Call:
    def __init__(self, flow: Flow, node: ast.Call) -> None:
        self._flow, self.arguments = flow, node.args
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

    def mentions(self, *words: str) -> bool:
        given = [*self.arguments, *self.keywords.values()]
        return any(word in ast.unparse(each) for each in given for word in words)


_SIGNS: dict[str, Callable[[_Call], object]] = {
    **dict.fromkeys(("complex sign", "complex logsumexp", "complex geomspace"), _Call.is_complex),
    **dict.fromkeys(
        ("rounded integers", "polyval of integers", "matrix_power of integers", "close integers"),
        _Call.is_of_integers,
    ),
    **dict.fromkeys(("batched solve", "batched toeplitz"), _Call.is_batched),
    "arange with a step": lambda call: call.arguments and call.has_fractional_step(),
    "narrow randint": lambda call: call.mentions("int8", "int16"),
    "covariance of one row": lambda call: "rowvar" in call.keywords,
    "covariance of nothing": lambda call: call.mentions("[]"),
    "unique's inverse": lambda call: "return_inverse" in call.keywords,
    "axes of make_mesh": lambda call: "axis_types" not in call.keywords and len(call.arguments) < 3,
    "axes of dctn": lambda call: "s" in call.keywords and "axes" not in call.keywords,
    # A list and a tuple unpack alike, and a wrong use of either raises.
    **dict.fromkeys(("lists of grids", "lists from atleast_1d", "lu's tuple"), lambda call: False),
}
