"""Send through the mirror each JAX name or keyword that some release would break on."""

from __future__ import annotations

import ast
from collections import defaultdict

from .._names import history
from .._names.entries import is_private
from . import own_spellings, support
from .file_plan import Plan
from .flow import catcher
from .own_spellings import Respelling
from .probed import answers_differ
from .scopes import Binding, Reference
from .support import MIRROR, union
from .uses import Fault, Use, Uses

_PATCHED = "The code sets attributes on it, which JAX would not see if they were set on the mirror."
_PROBED = "The code asks what it has, and the mirror would answer otherwise. Mend both by hand."
_GUARDED = "It is under a guard that cannot be read, so it is left alone. See that the guard holds."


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
        self.respelled: set[Binding] = set()  # Those that now name another part of JAX.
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
        faults = [fault for fault in found if not fault.is_seen_to]
        if len(faults) == len(found) and self.uses.changed_call(use):
            return True
        if use.path.startswith(MIRROR) or not faults:
            return False
        remaining = self.uses.faults(use, MIRROR)
        # Under a test of the release, the author has seen to the warnings.
        warning = (f.warns for f in faults if support.is_in_table(f.name))
        warns = union(warning) if use.live == self.uses.flow.everywhere else 0
        cured = (union(f.absent for f in faults) | warns) & ~union(f.absent for f in remaining)
        return bool(cured)

    def _fix_import(self, use: Use) -> None:
        binding, statement = use.origin, use.place.statement
        users = [user for user in self.by_origin[binding] if _is_within(user, use.path)]
        if self.plan.is_ignored(binding):
            return
        if is_private(use.path):
            self._fix_private_import(use, users)
        elif self._respell_import(use, users):
            self.respelled.add(binding)
        elif not self._gains(use):
            self._report(use)
        elif use.path in self.patched:
            self._report(use, _PATCHED)
        elif any(answers_differ(self.uses, user) for user in users):
            self._report(use, _PROBED)
        elif isinstance(statement, ast.Import) and not binding.alias.asname:
            self._retire(use, users)
        else:
            self.plan.reimport(binding, MIRROR + use.path)
            self.mirrored.add(binding)
            self._report(use, prefix=MIRROR)

    def _is_failing(self, use: Use) -> bool:
        """Whether a use fails or warns with nothing to guard it."""
        faults = self.uses.faults(use)
        is_everywhere = use.live == self.uses.flow.everywhere
        is_bare = not (use.path.startswith(MIRROR) or any(fault.is_seen_to for fault in faults))
        return is_bare and any(fault.absent or is_everywhere for fault in faults)

    def _respell_import(self, use: Use, users: list[Use]) -> bool:
        """Import the same thing from a home that every wanted release has."""
        is_named = isinstance(use.place.statement, ast.ImportFrom) and use.origin.name != "*"
        if not (self.uses.flow.aim.is_chosen and is_named and self._is_failing(use)):
            return False
        if use.path in self.patched or any(
            u.is_doubtful or self._has_other_source(u) for u in users
        ):
            return False
        for found in own_spellings.candidates(self.uses, use):
            each = [self._respelling(user, found) for user in users]
            if found.old == use.path and not support.is_module(use.path) and all(each):
                self.plan.reimport(use.origin, found.new)
                for user, respelling in zip(users, filter(None, each)):
                    self._rename_keywords(user, respelling)
                return True
        return False

    def _has_other_source(self, use: Use) -> bool:
        return len(self.by_reference[use.reference]) > 1 if use.reference else False

    def _respelling(self, use: Use, like: Respelling) -> Respelling | None:
        assert use.reference
        if answers_differ(self.uses, use) or not self.plan.can_replace(
            use.reference, use.reference.name
        ):
            return None
        found = own_spellings.candidates(self.uses, use)
        return next((each for each in found if each[:2] == like[:2]), None)

    def _respell(self, use: Use) -> bool:
        """Write a reference in another way of JAX's own, if one serves."""
        reference = use.reference
        assert reference
        if not (self.uses.flow.aim.is_chosen and (self._is_failing(use) or self._is_retired(use))):
            return False
        for found in own_spellings.candidates(self.uses, use):
            index = len(reference.attributes) - use.path.count(".") + found.old.count(".")
            node = [reference.name, *reference.attributes][max(index, 0)]
            if found.old == found.new:
                is_done = bool(found.keywords)
            else:
                is_done = index > 0 and self.plan.respell(use, node, found.new, self.moved())
            if is_done:
                self._rename_keywords(use, found)
                return True
        return False

    def moved(self) -> set[Binding]:
        return self.mirrored | self.respelled

    def _rename_keywords(self, use: Use, respelling: Respelling) -> None:
        if use.reference and respelling.keywords:
            for keyword in self.uses.call(use.reference).keywords:
                if keyword.arg in respelling.keywords:
                    begin = self.plan.source.span(keyword)[0]
                    self.plan.splice(
                        begin, begin + len(keyword.arg), respelling.keywords[keyword.arg]
                    )

    def _retire(self, use: Use, users: list[Use]) -> None:
        """``import jax.gone`` binds ``jax``, so its uses move and the import keeps only that."""
        is_stuck = any(
            self._obstacle(u.reference, self.by_reference[u.reference])
            for u in users
            if u.reference
        )
        if is_stuck or use.origin.is_from_afar:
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
        if self.uses.flow.is_in_doubt(use.place.context):
            return
        if path := history.PRIVATE_ALIASES.get(use.path):
            needed = (support.standing(u.path.replace(use.path, path, 1)).name for u in users)
            is_needed = any(support.supplied(name) & use.live for name in needed)
        else:
            path = support.stand_in(use.path)
            # A public module may hold only some of the names of the private one.
            is_needed = bool(path) and not support.is_module(path) and support.has_changed(use.path)
        is_named = use.origin.path == use.path and use.origin.name != "*"
        is_probed = any(
            answers_differ(
                self.uses, u._replace(path=u.path.replace(use.path, path or use.path, 1))
            )
            for u in users
        )
        if is_needed and is_named and use.path not in self.patched and not is_probed:
            self.plan.reimport(use.origin, MIRROR + path)
            self.mirrored.add(use.origin)
        else:
            self.plan.note(use.line, support.private_warning(use.path))

    def _fix_reference(self, reference: Reference, uses: list[Use]) -> None:
        if uses[0].origin in self.respelled:
            return
        direct = [use for use in uses if use.origin not in self.mirrored]
        for use in uses:
            if use not in direct and (use.path != use.bound or use.keywords):
                self._report(use._replace(path=MIRROR + use.path, target=None))
        wanting = [use for use in direct if self._gains(use) or self._is_retired(use)]
        is_plain = len(uses) == len(direct) == 1 and self._is_failing(uses[0])
        obstacle = self._obstacle(reference, uses) if wanting or is_plain else ""
        if (is_plain or (wanting and len(uses) == 1)) and not obstacle and self._respell(uses[0]):
            return
        if wanting and not obstacle:
            assert wanting[0].target
            root = wanting[0].target.path.rsplit(".", len(reference.attributes))[0]
            self.plan.redirect(reference.name, root, [use.origin for use in uses])
        for use in direct:
            if wanting or not use.is_doubtful:
                self._report(
                    use,
                    obstacle if wanting else "",
                    MIRROR if use in wanting and not obstacle else "",
                )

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
        if any(answers_differ(self.uses, u) for u in uses if support.is_jax(u.path)):
            return _PROBED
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
    elif fault.is_guarded:
        reason = _GUARDED
    advice = reason or support.advice(fault.name)
    return f"{support.absence(fault.name, fault.absent)} {advice}".strip()
