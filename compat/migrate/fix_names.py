"""Send through the mirror each JAX name or keyword that some release would break on."""

from __future__ import annotations

import ast
from collections import defaultdict

from .._names import history
from .._names.entries import is_private
from . import support
from .file_plan import Plan
from .flow import catcher
from .scopes import Binding, Reference
from .support import MIRROR, union
from .uses import Fault, Use, Uses

_PATCHED = "The code sets attributes on it, which JAX would not see if they were set on the mirror."


def fix_names(plan: Plan, uses: Uses) -> None:
    _Names(plan, uses).fix()


class _Names:
    def __init__(self, plan: Plan, uses: Uses) -> None:
        self.plan, self.uses = plan, uses
        self.imports = [use for use in uses.imports if support.is_jax(use.path)]
        self.by_reference: dict[Reference, list[Use]] = defaultdict(list)
        self.by_origin: dict[Binding, list[Use]] = defaultdict(list)
        for use in uses.expressions:
            assert use.reference
            self.by_reference[use.reference].append(use)
            self.by_origin[use.origin].append(use)
        paths = (use.path for use in uses.expressions if use.is_patched)
        self.patched = {path.rsplit(".", n)[0] for path in paths for n in range(path.count("."))}
        self.kept: set[tuple[int, str]] = set()  # Each block that so far imports a root by name.
        self.mirrored: set[Binding] = set()  # The imports that now name the mirror.
        self.retired: set[str] = set()  # The modules that `import a.b` no longer loads.

    def fix(self) -> None:
        for use in self.imports:
            self._fix_import(use)
            if use.path == use.origin.name:
                self.kept.add((id(use.place.block), use.path))
        for reference, uses in self.by_reference.items():
            if any(support.is_jax(use.path) for use in uses):
                self._fix_reference(reference, uses)

    def _gains(self, use: Use) -> bool:
        """Whether the mirror serves a use on a release where JAX fails, warns or differs."""
        found = self.uses.faults(use)
        faults = [fault for fault in found if fault.handler is None]
        if len(faults) == len(found) and self.uses.changed_call(use):
            return True
        if use.path.startswith(MIRROR) or not faults:
            return False
        remaining = self.uses.faults(use, MIRROR)
        # Under a test of the release, the author has seen to the warnings.
        warning = (f.warns for f in faults if support.is_in_table(f.name))
        warns = union(warning) if use.live == support.every() else 0
        cured = (union(f.absent for f in faults) | warns) & ~union(f.absent for f in remaining)
        return bool(cured)

    def _fix_import(self, use: Use) -> None:
        binding, statement = use.origin, use.place.statement
        users = [user for user in self.by_origin[binding] if _is_within(user, use.path)]
        if is_private(use.path):
            self._fix_private_import(use, users)
        elif not self._gains(use):
            self._report(use)
        elif use.path in self.patched:
            self._report(use, _PATCHED)
        elif isinstance(statement, ast.Import) and not binding.alias.asname:
            self._retire(use, users)
        else:
            self.plan.reimport(binding, MIRROR + use.path)
            self.mirrored.add(binding)
            self._report(use, prefix=MIRROR)

    def _retire(self, use: Use, users: list[Use]) -> None:
        """``import jax.gone`` binds ``jax``, so its uses move and the import keeps only that."""
        if any(user.is_doubtful for user in users) or use.origin.is_from_afar:
            self._report(use, f"Write {MIRROR}{use.path} by hand.")
            return
        name = use.origin.name
        key = (id(use.place.block), name)
        self.plan.reimport(use.origin, "" if key in self.kept else name)
        self.kept.add(key)
        self.retired.add(use.path)
        self._report(use, prefix=MIRROR)

    def _fix_private_import(self, use: Use, users: list[Use]) -> None:
        if use.path.startswith(MIRROR) or not use.live or catcher(use.place, "ImportError"):
            return
        if path := history.PRIVATE_ALIASES.get(use.path):
            needed = (support.standing(u.path.replace(use.path, path, 1)).name for u in users)
            is_needed = any(map(support.supplied, needed))
        else:
            path = support.stand_in(use.path)
            # A public module may hold only some of the names of the private one.
            is_needed = bool(path) and not support.is_module(path) and support.has_changed(use.path)
        is_named = use.origin.path == use.path and use.origin.name != "*"
        if is_needed and is_named and use.path not in self.patched:
            self.plan.reimport(use.origin, MIRROR + path)
            self.mirrored.add(use.origin)
        else:
            self.plan.note(use.line, support.private_warning(use.path))

    def _fix_reference(self, reference: Reference, uses: list[Use]) -> None:
        direct = [use for use in uses if use.origin not in self.mirrored]
        for use in uses:
            if use not in direct and (use.path != use.bound or use.keywords):
                self._report(use._replace(path=MIRROR + use.path, target=None))
        wanting = [use for use in direct if self._gains(use) or self._is_retired(use)]
        obstacle = self._obstacle(reference, uses) if wanting else ""
        if wanting and not obstacle:
            assert wanting[0].target
            root = wanting[0].target.path.rsplit(".", len(reference.attributes))[0]
            self.plan.redirect(reference.name, root, [use.origin for use in uses])
        for use in direct:
            if wanting or not use.is_doubtful:
                self._report(use, obstacle, MIRROR if use in wanting and not obstacle else "")

    def _is_retired(self, use: Use) -> bool:
        return any(_is_within(use, module) for module in self.retired)

    def _obstacle(self, reference: Reference, uses: list[Use]) -> str:
        """Say why a reference cannot safely be rewritten."""
        use = next(use for use in uses if support.is_jax(use.path))
        by_hand = f"Write {MIRROR}{use.path.removeprefix(MIRROR)} by hand if that is meant."
        # A fallback to another library runs on no release, but does where JAX is not installed.
        paths = {u.path for u in uses if u.live or not support.is_jax(u.path)}
        if use.is_doubtful or not support.are_alike(paths):
            return f"The name {reference.name.id} may stand for something else here. {by_hand}"
        if any(u.is_patched for u in uses):
            return _PATCHED
        is_read = isinstance(reference.name.ctx, ast.Load)
        is_local = not any(u.origin.is_from_afar for u in uses)
        is_safe = is_read and is_local and self.plan.can_replace(reference, reference.name)
        return "" if is_safe else by_hand

    def _report(self, use: Use, reason: str = "", prefix: str = "") -> None:
        for fault in self.uses.faults(use, prefix):
            if fault.absent and not self.uses.has_fallback(fault):
                self.plan.note(use.line, _message(fault, reason))


def _is_within(use: Use, path: str) -> bool:
    return f"{use.path}.".startswith(f"{path}.")


def _message(fault: Fault, reason: str) -> str:
    if fault.handler:
        reason = "The error is caught, so the line is left alone. See that the fallback is right."
    advice = reason or support.advice(fault.name)
    return f"{support.absence(fault.name, fault.absent)} {advice}".strip()
