"""The imports that a rewrite leaves with no use in their file."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Collection

from .aims import Surroundings
from .scopes import Binding, Scopes
from .source import Source

_OURS_TO_DROP = ("jax", "jaxlib", "numpy", "scipy")


def newly_unused(
    scopes: Scopes, replaced: Collection[ast.AST], needed: Collection[str]
) -> list[Binding]:
    """Return the imports of the names of which every reading has been ``replaced``."""
    names = {node.id for node in replaced if isinstance(node, ast.Name)}.difference(needed)
    lost: set[object] = set()
    kept: set[object] = set()
    for reference in scopes.references.values():
        if (name := reference.name.id) in names:
            homes = {(binding.place.scope, name) for binding in scopes.reaching(reference)}
            (lost if reference.name in replaced else kept).update(homes)
    groups = defaultdict(list)
    for binding in scopes.bindings:
        if (binding.place.scope, binding.name) in lost - kept:
            groups[binding.place.scope, binding.name].append(binding)
    whole = (group for group in groups.values() if all(map(_is_plain_import, group)))
    return [b for group in whole for b in group if not _is_in_strings(scopes, b.name)]


def _is_plain_import(binding: Binding) -> bool:
    is_ours = binding.path.partition(".")[0] in _OURS_TO_DROP and binding.alias is not None
    is_public = is_ours and binding.alias.asname == binding.alias.name  # As in `import a as a`.
    is_seen_elsewhere = binding.is_from_afar or binding.place.scope.kind == "class"
    return is_ours and not (is_public or is_seen_elsewhere)


def _is_in_strings(scopes: Scopes, name: str) -> bool:
    """As in ``__all__``, a quoted annotation or `eval`. Prose about JAX does not count."""
    code = re.compile(rf"(^|[\[(,|] ?){re.escape(name)}(\.\w+)*($|[\[\](),|])")
    return any(code.search(text) for text in scopes.strings if name in text)


def may_go(source: Source, scopes: Scopes, binding: Binding, around: Surroundings) -> bool:
    """Whether nothing that a linter does not see can need the import."""
    statement, name = binding.place.statement, re.escape(binding.name)
    if "#" in "".join(source.lines[statement.lineno - 1 : statement.end_lineno]):
        return False
    # Loading a submodule may be for its effect, or for the sake of other files.
    loads_more = isinstance(statement, ast.Import) and binding.alias.name != binding.path
    if loads_more and source.text.count(binding.alias.name) < 2:
        return False
    is_plain = isinstance(statement, ast.Import)
    if around.leans_on(binding.alias.name if is_plain else binding.path):
        return False
    if binding.place.scope is not scopes.module:
        return True
    doctests = (
        re.findall(r"^\s*(?:>>>|\.\.\.) (.*)", source.text, re.M) if ">>>" in source.text else []
    )
    is_read = any(re.search(rf"(?<![\w.]){name}\.", line) for line in doctests)
    is_read = is_read and not any(re.search(rf"import.*\b{name}\b", line) for line in doctests)
    is_read = is_read or re.search(r"\b(globals|locals|eval|exec)\(", source.text) is not None
    return not (is_read or around.exports(binding.name))
