"""What each name in a file stands for, and on which releases each line can run.

Where the answer is unknown, a line can run on all.
"""

from __future__ import annotations

import ast
import builtins
from typing import Any, NamedTuple

from .._names.numpy_scipy import DROPPED
from . import guards, operators, settings, support, versions
from .aims import Aim
from .scopes import MAX_BINDINGS, Binding, Context, Place, Reference, Scopes, gives_up, last_name

_MAX_HOPS = 25  # Through aliases and flags that are defined by one another.
_PROBED_ERRORS = {"AttributeError", "ImportError", "ModuleNotFoundError", "TypeError"}


class Target(NamedTuple):
    path: str
    bound: str  # The part of the path that the name itself stands for.
    origin: Binding  # The import that it comes from.
    binding: Binding  # That import, or the last assignment in a chain of aliases.


class Meaning(NamedTuple):
    targets: tuple[Target, ...] = ()
    is_doubtful: bool = False  # The name may hold something else too.


class Truth(NamedTuple):
    """The releases on which a test may be true, and those on which it may be false."""

    true: int
    false: int
    is_about_release: bool = False
    is_read: bool = True  # No part of it is unknown.

    def negated(self) -> Truth:
        return self._replace(true=self.false, false=self.true)


class Flow:
    """``as_meant`` reads guards as they will be once they are rewritten.

    ``everywhere`` holds the releases that count.
    """

    def __init__(self, scopes: Scopes, aim: Aim, as_meant: bool, everywhere: int) -> None:
        self.scopes, self.aim, self.everywhere = scopes, aim, everywhere
        self._doubts: dict[Context | None, bool] = {None: False}
        self._paths: dict[ast.AST, str] = {}
        self._as_meant = as_meant
        self._hops = 0
        self._meanings: dict[tuple[Any, ...], Meaning] = {}
        self._reached: dict[Context | None, int] = {None: everywhere}
        self._forced: dict[Context | None, tuple[int, bool]] = {None: (everywhere, False)}
        self._truths: dict[ast.AST, Truth] = {}
        self._failures: dict[ast.AST, int | None] = {}

    def meaning(self, reference: Reference) -> Meaning:
        name = reference.name.id
        if name not in self.scopes.imported and not self.scopes.stars:
            return Meaning()
        bindings = self.scopes.reaching(reference)
        is_top_level = reference.place.scope is self.scopes.module
        if is_top_level and not (bindings or self.scopes.stars or hasattr(builtins, name)):
            # A notebook's imports may stand in a later cell, which its user runs first.
            bindings = tuple(self.scopes.module.bindings.get(name, ())[:MAX_BINDINGS])
        key = bindings or (name,)
        if key not in self._meanings:
            self._meanings[key] = Meaning()  # For an alias that is defined by itself.
            self._meanings[key] = self._bound(bindings) if bindings else self._starred(name)
        found = self._meanings[key]
        if not (found.targets and reference.attributes):
            return found
        rest = "".join(f".{node.attr}" for node in reference.attributes)
        whole = (t._replace(path=self.scopes.canonical(t.path + rest)) for t in found.targets)
        return Meaning(tuple(whole), found.is_doubtful)

    def imported_path(self, binding: Binding) -> str:
        """The whole of what an import loads: ``import a.b`` binds only ``a``."""
        is_plain = isinstance(binding.place.statement, ast.Import)
        return self.scopes.canonical(binding.alias.name) if is_plain else binding.path

    def standing(self, path: str) -> support.Standing:
        found = support.standing(path)
        if self.aim.jaxlib and path.startswith("jaxlib."):
            return found._replace(absent=self.aim.for_jaxlib(found.absent))
        return found

    def path_of(self, node: Any) -> str:
        """Return the one dotted path that an expression surely stands for, or nothing."""
        reference = self.scopes.references.get(node)
        if reference is None:
            return ""
        if node not in self._paths:
            self._paths[node] = self._find_path(reference)
        return self._paths[node]

    def _find_path(self, reference: Reference) -> str:
        meaning, node = self.meaning(reference), reference.node
        paths = {target.path for target in meaning.targets}
        if isinstance(node, ast.Name) and not paths and hasattr(builtins, node.id):
            return "" if self.scopes.reaching(reference) else f"builtins.{node.id}"
        return paths.pop() if len(paths) == 1 and not meaning.is_doubtful else ""

    def _bound(self, bindings: tuple[Binding, ...]) -> Meaning:
        targets, is_doubtful = [], len(bindings) >= MAX_BINDINGS
        for binding in bindings:
            aliased = self.scopes.references.get(binding.value) if binding.value else None
            if binding.path:
                targets.append(Target(binding.path, binding.path, binding, binding))
            elif aliased and self._hops < _MAX_HOPS:
                self._hops += 1
                inner = self.meaning(aliased)
                self._hops -= 1
                targets += [Target(t.path, t.path, t.origin, binding) for t in inner.targets]
                is_doubtful |= inner.is_doubtful or not inner.targets
            else:
                # None stands in for a failed import, and code that goes on to use it tests first.
                is_doubtful |= getattr(binding.value, "value", ...) is not None
        return Meaning(
            tuple(dict.fromkeys(targets))[:MAX_BINDINGS], is_doubtful or len(targets) > MAX_BINDINGS
        )

    def _starred(self, name: str) -> Meaning:
        if hasattr(builtins, name):
            return Meaning()
        stars = self.scopes.stars
        if len(stars) == 1 and (path := f"{stars[0].path}.{name}") in DROPPED:
            return Meaning((Target(path, stars[0].path, stars[0], stars[0]),))
        targets, is_doubtful = [], False
        for star in stars:
            module = star.path.removeprefix(support.MIRROR)
            known = support.names_in(module) if support.is_jax(module) else None
            if name in (known or operators.names_in(module)):
                targets.append(Target(f"{star.path}.{name}", star.path, star, star))
            elif not (known or operators.library_of(module)):
                is_doubtful = True
        return Meaning(tuple(targets), is_doubtful)

    def reached(self, context: Context | None) -> int:
        """Return the releases on which code in this context may run."""
        pending = []
        while context not in self._reached:
            assert context is not None
            pending.append(context)
            context = context.parent
        releases = self._reached[context]
        for inner in reversed(pending):
            self._reached[inner] = releases  # For a condition that is defined by itself.
            releases = self._reached[inner] = releases and releases & self._admits(inner)
        return releases

    def is_in_doubt(self, context: Context | None) -> bool:
        """Whether the way to some code passes a guard on JAX that we cannot read."""
        pending = []
        while context not in self._doubts:
            assert context is not None
            pending.append(context)
            context = context.parent
        found = self._doubts[context]
        for inner in reversed(pending):
            self._doubts[inner] = found
            found = self._doubts[inner] = found or self._is_unread(inner)
        return found

    def _is_unread(self, context: Context) -> bool:
        if context.kind in ("if", "unless"):
            return self._has_unread_part(context.node)
        if context.kind not in ("except", "else", "after"):
            return False
        attempt = context.node
        tried = attempt.body[context.index : context.index + 1] if context.kind == "after" else None
        unknown = [each for each in tried or attempt.body if self._failure(each) is None]
        is_for_names = any(names_caught(handler) & _PROBED_ERRORS for handler in attempt.handlers)
        # Only an import is surely a probe. Any other statement is one if a fallback stands by it.
        if context.kind != "except":
            unknown = [each for each in unknown if isinstance(each, (ast.Import, ast.ImportFrom))]
        return is_for_names and any(map(self._mentions_jax, unknown))

    def _has_unread_part(self, test: Any) -> bool:
        if self.truth(test).is_read:
            return False
        if isinstance(test, ast.BoolOp):
            return any(map(self._has_unread_part, test.values))
        if isinstance(test, ast.UnaryOp):
            return self._has_unread_part(test.operand)
        return guards.is_about_jax(self, test) or self._is_set_in_doubt(test)

    def _is_set_in_doubt(self, test: ast.AST) -> bool:
        references = filter(None, map(self.scopes.references.get, ast.walk(test)))
        bindings = (b for reference in references for b in self.scopes.reaching(reference))
        places = (b.place.context for b in bindings if isinstance(b.value, ast.Constant))
        return any(each.kind == "except" and self.is_in_doubt(each) for each in places if each)

    def _mentions_jax(self, statement: ast.stmt) -> bool:
        modules = (
            [getattr(statement, "module", None) or ""] if not getattr(statement, "level", 0) else []
        )
        modules += (
            [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []
        )
        return any(map(support.is_jax, [*modules, *map(self.path_of, ast.walk(statement))]))

    def holds(self, binding: Binding) -> int:
        """Return the releases on which a binding may be made."""
        place = binding.place
        is_tried = place.attempts or place.suppressed
        failure = self._failure(place.statement) if is_tried else 0
        return self.reached(place.context) & ~(failure or 0)

    def _admits(self, context: Context) -> int:
        if context.kind in ("if", "unless"):
            truth = self.truth(context.node)
            return truth.true if context.kind == "if" else truth.false
        if context.kind in ("maybe", "never"):
            return support.every() if context.kind == "maybe" else 0
        body = context.node.body
        if context.kind == "after":
            return support.every() & ~(self._failure(body[context.index]) or 0)
        failures = [self._failure(statement) for statement in body]
        failed = support.union(filter(None, failures))
        if context.kind == "except":
            return support.every() if None in failures else failed
        return support.every() & ~failed

    def _failure(self, statement: Any) -> int | None:
        """Return the releases on which a statement fails, or None if it may fail on any."""
        if statement not in self._failures:
            self._failures[statement] = self._find_failure(statement)
        return self._failures[statement]

    def _find_failure(self, statement: Any) -> int | None:
        if isinstance(statement, ast.Import):
            paths = [self.scopes.canonical(alias.name) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            names = (f"{statement.module}.{alias.name}" for alias in statement.names)
            paths = [self.scopes.canonical(name.removesuffix(".*")) for name in names]
        elif isinstance(statement, (ast.Assign, ast.Expr)):
            if not all(isinstance(t, ast.Name) for t in getattr(statement, "targets", ())):
                return None
            if isinstance(call := statement.value, ast.Call):
                function = self.path_of(call.func).removeprefix(support.MIRROR)
                option = settings.option_in_call(function, call)
                return self.lacking_option(option) if option else None
            is_constant = isinstance(statement.value, ast.Constant)
            paths = [] if is_constant else [self.path_of(statement.value)]
        else:
            return None
        failures = list(map(self.lacking, paths))
        return None if None in failures else support.union(filter(None, failures))

    def lacking(self, path: str) -> int | None:
        """Return the releases on which fetching a path fails, if that is known."""
        return self.standing(path).absent if support.is_judged(path) else None

    def having(self, path: str) -> int | None:
        """Return the releases on which `hasattr` finds a path, if that is known."""
        absent = self.lacking(path)
        return None if absent is None else support.every() & ~absent

    def lacking_option(self, name: str) -> int | None:
        return self.lacking(f"{settings.CONFIG}.{name}")

    def truth(self, test: ast.expr) -> Truth:
        if test not in self._truths:
            self._truths[test] = Truth(support.every(), support.every(), is_read=False)
            if self._hops < _MAX_HOPS:
                self._hops += 1
                self._truths[test] = self._find_truth(test) or self._truths[test]
                self._hops -= 1
        return self._truths[test]

    def _find_truth(self, test: Any) -> Truth | None:
        every = support.every()
        if isinstance(test, ast.Constant):
            return Truth(every, 0) if test.value else Truth(0, every)
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.truth(test.operand).negated()
        if isinstance(test, ast.BoolOp):
            is_or = isinstance(test.op, ast.Or)
            true, false, is_about_release, is_read = every, 0, False, True
            for part in map(self.truth, test.values):
                part = part.negated() if is_or else part
                true, false = true & part.true, false | part.false
                is_about_release |= part.is_about_release
                is_read &= part.is_read
            both = Truth(true, false, is_about_release, is_read)
            return both.negated() if is_or else both
        if self.path_of(test) in ("typing.TYPE_CHECKING", "typing_extensions.TYPE_CHECKING"):
            return Truth(0, every)
        if isinstance(test, ast.Name):
            return self._flag(test)
        if truth := self._probed(test) or self._compared_with_none(test):
            return truth
        found = self._has(test)
        found = versions.true_on(self, test, self._as_meant) if found is None else found
        return None if found is None else Truth(found, every & ~found, True)

    def _flag(self, name: ast.Name) -> Truth | None:
        bindings = self.scopes.reaching(self.scopes.references[name])
        true, false, is_about_release, is_read = 0, 0, False, True
        for binding in bindings:
            if binding.value is None or len(bindings) >= MAX_BINDINGS:
                return None
            part, releases = self.truth(binding.value), self.holds(binding)
            true, false = true | part.true & releases, false | part.false & releases
            is_about_release |= part.is_about_release or releases != self.everywhere
            is_read &= part.is_read
        # A flag that is a plain constant is a setting, which its user will change.
        unset = support.every() & ~(true | false)
        return Truth(true | unset, false | unset, True, is_read) if is_about_release else None

    def _probed(self, test: Any) -> Truth | None:
        probe = guards.probe_in(self, test)
        subject = self.path_of(probe.subject) if probe else ""
        if probe is None or not subject:
            return None
        every, path = support.every(), f"{subject}.{probe.name}"
        if probe.is_keyword:
            if not support.has_ever_taken(subject, probe.name):
                return None
            found: int | None = every & ~support.keyword_standing(subject, probe.name).absent
        else:
            found = self.having(path)
        if found is None:
            return None
        either = 0 if probe.sees_deprecated else self.standing(path).warns
        # Where the subject is missing, the mirror will answer, if it may stand in.
        is_steady = not support.mirror_differs(path) & ~self.standing(subject).absent
        if self._as_meant and is_steady and not subject.startswith(support.MIRROR):
            either |= self.standing(subject).absent
        truth = Truth(found | either, every & ~found | either, True)
        is_negated = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.NotIn)
        return truth.negated() if is_negated else truth

    def _compared_with_none(self, test: Any) -> Truth | None:
        """Read ``x is None``, where None stands for a part that JAX lacks."""
        if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Is, ast.IsNot))):
            return None
        if len(test.ops) > 1 or getattr(test.comparators[0], "value", ...) is not None:
            return None
        reference = self.scopes.references.get(test.left)
        is_name = reference is not None and not reference.attributes
        bindings = self.scopes.reaching(reference) if reference and is_name else ()
        parts = [(self._is_set(b.value, b.path), self.holds(b)) for b in bindings]
        true = false = 0
        for part, releases in parts or [(self._is_set(test.left), support.every())]:
            if part is None:
                return None
            true, false = true | part.true & releases, false | part.false & releases
        if not any(part and part.true for part, _ in parts) and parts:
            return None  # A plain None is a setting, which its user will change.
        unset = support.every() & ~(true | false)
        truth = Truth(true | unset, false | unset, True)
        return truth.negated() if isinstance(test.ops[0], ast.Is) else truth

    def _is_set(self, value: Any, imported: str = "") -> Truth | None:
        if support.is_judged(imported or self.path_of(value)):
            return Truth(support.every(), 0)
        if isinstance(value, ast.Constant) and value.value is None:
            return Truth(0, support.every())
        has_none = isinstance(value, ast.Call) and list(map(ast.unparse, value.args[2:])) == [
            "None"
        ]
        return self._probed(value) if has_none else None

    def _has(self, test: Any) -> int | None:
        """Return the releases on which a test for an option or a name, by its text, is true."""
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.In, ast.NotIn)):
            container = self.path_of(test.comparators[-1]).removeprefix(support.MIRROR)
            option = settings.option_in_test(container, test.left)
            found = self.having(f"{settings.CONFIG}.{option}") if option else None
            is_negated = isinstance(test.ops[0], ast.NotIn)
            return support.every() & ~found if is_negated and found is not None else found
        if not (isinstance(test, ast.Call) and self.path_of(test.func) == "compat.supports"):
            return None
        texts = [
            getattr(each, "value", None) for each in (*test.args, *(k.value for k in test.keywords))
        ]
        if not (
            len(texts) in (1, 2) and test.args and all(isinstance(each, str) for each in texts)
        ):
            return None
        path = support.MIRROR + str(texts[0])
        found = self.having(path)
        lacking = (support.keyword_standing(path, str(each)) for each in texts[1:])
        return found and found & ~support.union(each.absent | each.only_unset for each in lacking)

    def refused(self, place: Place) -> int:
        """Return the releases on which a test of the release surely leads to this place."""
        pending, context = [], place.context
        while context not in self._forced:
            assert context is not None
            pending.append(context)
            context = context.parent
        releases, is_about_release = self._forced[context]
        for inner in reversed(pending):
            if releases and inner.kind in ("if", "unless"):
                truth = self.truth(inner.node)
                releases &= ~(truth.false if inner.kind == "if" else truth.true)
                is_about_release |= truth.is_about_release
            else:
                releases = 0
            self._forced[inner] = releases, is_about_release
        return releases if is_about_release else 0


def names_caught(handler: ast.ExceptHandler) -> set[str]:
    return set(map(last_name, getattr(handler.type, "elts", [handler.type])))


def catcher(place: Place, error: str) -> Any:
    """Return the handler, or argument of ``suppress``, that lets the code go on after an error."""
    names = {error, "Exception", "BaseException"}
    names |= {"ImportError"} if error == "ModuleNotFoundError" else set()
    for attempt in reversed(place.attempts):
        for handler in attempt.handlers:
            if handler.type is None or names & names_caught(handler):
                if not gives_up(handler.body[-1]):
                    return handler
                break
    return next((node for node in place.suppressed if last_name(node) in names), None)
