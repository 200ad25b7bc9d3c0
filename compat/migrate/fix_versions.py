"""Turn comparisons of JAX's version as text into comparisons of numbers."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import Any

from .._names import history
from .._names.version_text import numbers
from . import support, versions
from .file_plan import Plan
from .flow import Flow
from .support import MIRROR


def fix_versions(plan: Plan, flow: Flow, ignored: Collection[int]) -> None:
    for node, place in flow.scopes.comparisons:
        if node.lineno in ignored or not versions.orders_text(flow, node):
            continue
        operands = [node.left, *node.comparators]
        is_plain = all(type(kind) in versions.ORDERINGS for kind in node.ops)
        if is_plain and not place.in_fstring and all(_can_fix(plan, flow, o) for o in operands):
            for operand in operands:
                _fix(plan, flow, operand)
        else:
            plan.note(node.lineno, history.TEXT_ORDER)
    for place in flow.scopes.refusals:
        if refused := flow.refused(place):
            message = f"This refuses JAX {support.describe(refused)}. See whether it still must."
            plan.note(place.statement.lineno, message)


def _can_fix(plan: Plan, flow: Flow, node: Any) -> bool:
    if isinstance(node, ast.Constant):
        is_whole = "#" not in plan.source.segment(node)
        return is_whole and isinstance(node.value, str) and bool(numbers(node.value, alone=True))
    if flow.path_of(node).removeprefix(MIRROR) not in history.VERSION_TEXTS:
        return False
    reference = flow.scopes.references[node]
    is_local = not any(target.origin.is_from_afar for target in flow.meaning(reference).targets)
    return is_local and plan.can_replace(reference, node)


def _fix(plan: Plan, flow: Flow, node: Any) -> None:
    if isinstance(node, ast.Constant):
        plan.replace(node, str(numbers(str(node.value))))
        return
    reference = flow.scopes.references[node]
    text = flow.path_of(node).removeprefix(MIRROR)
    _, counterpart = history.VERSION_TEXTS[text]
    module = text.rpartition(".")[0]
    if reference.attributes and counterpart.startswith(f"{module}."):
        plan.replace(node, ast.unparse(node.value) + counterpart.removeprefix(module))
    else:
        origins = [target.origin for target in flow.meaning(reference).targets]
        plan.redirect(node, counterpart, origins)
