"""What will still fail in some code under `run`. The answers are `legacy`'s own."""

from __future__ import annotations

import ast
import contextlib
import io
import keyword
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import legacy
from .._dispatch import survey
from .._names import behaviour, census
from ..legacy import inquiry
from ..legacy.inquiry import Answer, Inquiry
from . import settings, support
from .aims import Aim
from .analysis import Analysis
from .checker import Finding
from .flow import Flow, catcher
from .members import Member, evident_members
from .scopes import Place, Scopes
from .source import too_deep
from .support import MIRROR
from .uses import Use, Uses

_MENTION = re.compile(rf"\b({'|'.join(inquiry.PACKAGES)})\b")


@contextlib.contextmanager
def asking() -> Iterator[Inquiry]:
    """Put the old names in force, where no import of JAX's can find a module of the user's."""
    search = sys.path[:]
    sys.path[:1] = [first for first in search[:1] if first not in ("", os.getcwd())]
    try:
        with legacy.install():
            yield Inquiry()
    finally:
        sys.path[:] = search


def module_name(path: Path) -> str:
    """Return a file's name in its package, or ``__main__`` if it is in none."""
    path = path.resolve()
    parts = [path.stem]
    for folder in path.parents:
        if not (folder / "__init__.py").exists():
            break
        parts.insert(0, folder.name)
    return ".".join(parts).removesuffix(".__init__") if parts[1:] else "__main__"


def check(text: str, module: str, ask: Inquiry) -> list[Finding]:
    """Each failure excludes the release that stands for the installed one."""
    analysis = Analysis(text, Aim())
    if not _MENTION.search(text):
        return []
    # The modules that we import on the code's behalf may warn or print.
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        try:
            found = _Judge(analysis.source.tree, module, ask).findings()
            return sorted({each for each in found if each.line not in analysis.ignored})
        except RecursionError:
            raise too_deep() from None


def _is_asked(path: str) -> bool:
    parts = path.split(".")
    is_plain = all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)
    return is_plain and parts[0] in inquiry.PACKAGES


def _bit(release: str) -> int:
    return 1 << census.releases().index(release)


class _FlowUnderRun(Flow):
    """A guard on a name goes the same way on every release: the way that it goes here."""

    def __init__(self, tree: ast.Module, ask: Inquiry) -> None:
        super().__init__(Scopes(tree), Aim(), True, support.every())
        self._ask = ask

    def lacking(self, path: str) -> int | None:
        return (
            support.every() * bool(self._ask.attribute(path).failing) if _is_asked(path) else None
        )

    def having(self, path: str) -> int | None:
        found = self._ask.is_probed(path) if _is_asked(path) else None
        return None if found is None else support.every() * found

    def lacking_option(self, name: str) -> int | None:
        return support.every() * (not inquiry.has_option(name))


class _Judge:
    def __init__(self, tree: ast.Module, module: str, ask: Inquiry) -> None:
        self.ask, self.package = ask, module.partition(".")[0]
        self.flow = _FlowUnderRun(tree, ask)
        self.uses = Uses(self.flow)
        self.release = inquiry.release_seen_by("__main__")
        self.seen = _bit(inquiry.release_seen_by(module))  # `run` tells some modules of another.
        self.jax = f"JAX {survey.installed_release()}"

    def findings(self) -> Iterator[Finding]:
        for use in [*self.uses.imports, *self.uses.expressions]:
            if use.live & self.seen and _is_asked(use.path):
                yield from self._use(use)
        for member in evident_members(self.flow):
            yield from self._member(member)
        for place in self.flow.scopes.refusals:
            if self.flow.refused(place) & self.seen:
                message = f"This refuses {self.jax}. {self._ways('', self._pretence())}"
                yield Finding(place.statement.lineno, "refusal", "", message, _bit(self.release))

    def _use(self, use: Use) -> Iterator[Finding]:
        if self.uses.is_users_own(use.path, use.place):
            return
        answer, call = self._answer(use), use.reference and self.uses.call(use.reference)
        if answer.failing:
            is_binders = f"{use.bound}.".startswith(f"{answer.failing}.")
            member = settings.member_of(answer.failing)
            is_method = call and use.path == answer.failing
            is_defined = member and not is_method and self._may_be_librarys(member)
            if not (is_binders or is_defined):
                yield from self._missing(use, answer)
            return
        if call and inquiry.is_inert(use.path):
            message = f"Under run, {use.path} serves type tests, and cannot be called."
            yield from self._fault(use, "name", use.path, message, "NotImplementedError")
        for name in use.keywords:
            if not self._takes(use.path, name):
                message = f"{use.path} takes no keyword {name} on {self._holder(use.path)}."
                yield from self._fault(use, "keyword", f"{use.path}({name}=)", message, "TypeError")
        option = self.uses.option(use)
        if option and not (inquiry.has_option(option) or self._may_be_librarys(option)):
            message = f"jax.config has no option {option} on {self.jax}, even under run."
            yield from self._fault(use, "option", option, message, "AttributeError")

    def _may_be_librarys(self, option: str) -> bool:
        """A library may define options of its own, here or in another file."""
        updates = sum(self.uses.option(use) == option for use in self.uses.expressions)
        is_named_otherwise = self.flow.scopes.strings.count(option) > updates
        return not settings.status(option) and (is_named_otherwise or option[:4] != "jax_")

    def _answer(self, use: Use) -> Answer:
        if use.reference is None:
            is_module = isinstance(use.place.statement, ast.Import) or use.origin.name == "*"
            return (self.ask.module if is_module else self.ask.imported)(use.path)
        if use.origin.name == "*" and not self.ask.module(use.origin.path).failing:
            path = f"{use.origin.path}.{use.reference.name.id}"
            if use.target and use.target.binding is use.origin and not self.ask.is_starred(path):
                return Answer(failing=path, error="NameError")
        return self.ask.attribute(use.path)

    def _missing(self, use: Use, answer: Answer) -> Iterator[Finding]:
        name = answer.failing
        if answer.needs:
            if use.reference is None and not catcher(use.place, answer.error):
                message = f"{name} needs {answer.needs}, which is not installed here."
                yield Finding(use.line, "dependency", name, message)
            return
        message = f"{name} is missing on {self._holder(name)}, and run cannot bring it back."
        if answer.error == "NameError":
            message = f"A star import does not give {name} on {self._holder(name)}, even under run."
        kind = "member" if settings.member_of(name) else "name"
        yield from self._fault(use, kind, name, message, answer.error)

    def _takes(self, path: str, name: str) -> bool:
        is_adapted = self.ask.has_stand_in(path)
        if not support.is_jax(path):
            return self.ask.takes(path, name) is not False
        # The census knows the keywords that a signature keeps only to refuse them.
        is_refused = support.keyword_standing(MIRROR * is_adapted + path, name).absent
        if is_refused & _bit(self.release):
            return False
        taken = self.ask.takes(path, name)
        if taken is None and is_adapted and not support.has_ever_taken(path, name):
            taken = self.ask.own_takes(path, name)
        return taken is not False

    def _member(self, member: Member) -> Iterator[Finding]:
        node, place, name = member.node, member.place, member.name
        if member.maker.startswith(MIRROR) or inquiry.has_member(
            member.owner, node.attr, self.release
        ):
            return
        is_live = self.flow.reached(place.context) & self.seen
        if is_live and not catcher(place, "AttributeError") and not _is_tested(place, node.attr):
            message = f"{name} is missing on {self.jax}, and run cannot bring it back."
            message += f" {self._ways(name, _stand_in(name))}"
            yield Finding(node.lineno, "member", name, message, _bit(self.release))

    def _fault(self, use: Use, kind: str, name: str, text: str, error: str) -> Iterator[Finding]:
        if catcher(use.place, error):
            return
        if use.is_doubtful:
            yield Finding(use.line, "doubtful", name, f"{text} The name may mean something else.")
            return
        is_suppliable = kind in ("name", "member") and error != "NameError"
        advice = self._ways(name, _stand_in(name) if is_suppliable else "")
        yield Finding(use.line, kind, name, f"{text} {advice}", _bit(self.release))

    def _holder(self, path: str) -> str:
        root = path.partition(".")[0]
        library = {"numpy": "NumPy", "scipy": "SciPy"}.get(root)
        return f"the installed {library}" if library else self.jax

    def _pretence(self) -> str:
        call = f"compat.legacy.install(pretend={{{self.package!r}: RELEASE}})"
        return f"have its comparisons of jax.__version__ see another with {call}"

    def _ways(self, name: str, last: str) -> str:
        """Say what someone who cannot edit the code can do."""
        ways = [] if self.package == "__main__" else [f"use a later release of {self.package}"]
        row = behaviour.rows().get(name)
        known = census.ranges(row.status if row else census.rows().get(name, ""), "+w")
        ways.append(f"install a JAX that has it ({known})" if known else "")
        ways = [way for way in (*ways, last) if way]
        return f"You can {', or '.join(ways or ['install the release that it was written for'])}."


def _stand_in(name: str) -> str:
    return f"give your own stand-in with compat.legacy.install().supply({name!r}, ...)"


def _is_tested(place: Place, name: str) -> bool:
    """Whether a condition on the way here names a member, as a `hasattr` does."""
    context: Any = place.context
    while context:
        tests = ast.walk(context.node) if context.kind in ("if", "unless") else ()
        if any(isinstance(node, ast.Constant) and node.value == name for node in tests):
            return True
        context = context.parent
    return False
