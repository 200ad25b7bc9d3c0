"""Take brainpy's and brainstate's operator interfaces from compat, and list what remains."""

from __future__ import annotations

import ast
import functools
import re
from collections import defaultdict

from . import operators
from .file_plan import Plan
from .operators import REPLACEMENTS, library_of
from .scopes import Reference
from .support import PACKAGE
from .uses import Use, Uses


def fix_operators(plan: Plan, uses: Uses) -> None:
    for library in operators.LIBRARIES:
        if any(library_of(use.path) == library for use in uses.imports):
            _Library(plan, uses, library).fix()


class _Library:
    def __init__(self, plan: Plan, uses: Uses, library: str) -> None:
        self.plan, self.library = plan, library
        self.imports = [use for use in uses.imports if library_of(use.path) == library]
        self.meanings: dict[Reference | None, list[Use]] = defaultdict(list)
        self.users: dict[tuple[object, str], list[Use]] = defaultdict(list)
        for use in uses.expressions:
            self.meanings[use.reference].append(use)
            if library_of(use.origin.path) == library:
                self.users[use.origin.place.scope, use.origin.name].append(use)
        self.assigned = uses.is_users_own
        roots = {use.path.partition(".")[0] for use in uses.imports}
        self.language = min(roots.intersection(operators.OTHER_KERNEL_LANGUAGES), default="")
        self.keeps_state = False

    def fix(self) -> None:
        # What the library goes on doing here needs its own variables and its own default mesh.
        self.keeps_state = any(not self._replaces(use) for use in self._subjects())
        noted = set()
        for use in sorted(self._subjects(), key=lambda use: use.line):
            part = operators.replaceable_part(use.path)
            if self._replaces(use):
                self._replace(use, part)
            if (message := self._message(use, part)) and message not in noted:
                noted.add(message)
                self.plan.note(use.line, message)
        unused = {
            key for key, users in self.users.items() if users and all(map(self._replaces, users))
        }
        for use in self.imports:
            if use.path in REPLACEMENTS or (use.place.scope, use.origin.name) not in unused:
                continue
            has_comments = "#" in self.plan.source.segment(use.place.statement)
            if has_comments or use.origin.name == "*" or use.origin.name in self._mentioned:
                self.plan.note(use.line, f"Remove this import of {self.library} if it is unused.")
            else:
                self.plan.reimport(use.origin, "")

    def _users(self, use: Use) -> list[Use]:
        return self.users[use.place.scope, use.origin.name]

    def _subjects(self) -> list[Use]:
        """The imports of single names or of nothing in use, and the uses of the other imports."""
        imports = [u for u in self.imports if u.path in REPLACEMENTS or not self._users(u)]
        users = (use for uses in self.users.values() for use in uses)
        return imports + [use for use in users if use.bound not in REPLACEMENTS]

    def _replaces(self, use: Use) -> bool:
        part = operators.replaceable_part(use.path)
        if not part or self.assigned(part) or self._is_held_back(part):
            return False
        if use.reference is None:
            return isinstance(use.place.statement, ast.ImportFrom)
        others = self.meanings[use.reference]
        ours = {REPLACEMENTS.get(operators.replaceable_part(other.path)) for other in others}
        is_clear = len(ours) == 1 and not (use.is_doubtful or use.origin.is_from_afar)
        return is_clear and self.plan.can_replace(use.reference, self._node(use, part))

    def _is_held_back(self, part: str) -> bool:
        is_foreign = bool(self.language) and part.endswith(".XLACustomOp")
        return is_foreign or (self.keeps_state and REPLACEMENTS[part].shares_state)

    def _node(self, use: Use, part: str) -> ast.expr:
        assert use.reference
        assert use.target
        nodes = [use.reference.name, *use.reference.attributes]
        return nodes[-1 - use.target.path[len(part) :].count(".")]

    def _replace(self, use: Use, part: str) -> None:
        path, others = REPLACEMENTS[part].path, self.meanings[use.reference]
        if use.reference is None:
            self.plan.reimport(use.origin, f"{PACKAGE}.{path}")
        elif use is others[0]:
            origins = [other.origin for other in others]
            self.plan.redirect(self._node(use, part), path, origins)

    def _message(self, use: Use, part: str) -> str:
        if not part:
            if use.reference is None and operators.is_package(use.path):
                return f"Remove this import of {self.library} if it is unused."
            return operators.advice(use.path)
        ours = f"{PACKAGE}.{REPLACEMENTS[part].path}"
        if self._replaces(use):
            if REPLACEMENTS[part].shares_state:
                return operators.STATE_IS_SEPARATE
            return ""
        if self.language and part.endswith(".XLACustomOp"):
            return f"This file imports {self.language}, and {ours} runs numba kernels only."
        if self._is_held_back(part):
            return (
                f"{part} stays while this file uses {self.library} in other ways, since {ours} "
                f"does not see {self.library}'s own variables and default mesh."
            )
        return f"Write {ours} here by hand if that is meant."

    @functools.cached_property
    def _mentioned(self) -> set[str]:
        """The names in strings: ``__all__``, a quoted annotation, `eval`, a notebook's magic."""
        strings = self.plan.scopes.strings
        return {*strings, *re.findall(r"(?<![\w.])(\w+)\.(?=\w)", "\n".join(strings))}
