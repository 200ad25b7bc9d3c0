"""One walk over a tree: where each name is bound and read, and under which conditions."""

from __future__ import annotations

import ast
import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .aims import SECOND_NAME
from .source import MAX_DEPTH, too_deep
from .support import PACKAGE

Position = tuple[int, int]
MAX_BINDINGS = 32  # A name that may see as many is taken to mean anything.
_LEAVES = (ast.Return, ast.Continue, ast.Break)
_SKIPPING_DECORATORS = {"skipif": "unless", "skipIf": "unless", "skipUnless": "if"}


@dataclass(eq=False)
class Scope:
    kind: str  # "module", "class", "function" or "comprehension".
    parent: Scope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    declared: dict[str, type] = field(default_factory=dict)  # ast.Global or ast.Nonlocal.
    node: Any = None  # The definition of a function or a class.


@dataclass(eq=False)
class Context:
    """One condition for reaching some code, within those of its parent.

    ``kind`` is "if" or "unless" (``node`` is the test), "maybe" (unknown), "never", or, with a
    ``try`` as ``node``: "except", "else", or "after" its statement ``index`` has succeeded.
    """

    parent: Context | None
    kind: str
    node: Any = None
    index: int = 0


class Place(NamedTuple):
    scope: Scope
    context: Context | None = None
    block: Sequence[ast.stmt] = ()
    statement: Any = None
    is_nested: bool = False  # Within a compound statement of its scope.
    in_loop: bool = False
    attempts: tuple[ast.Try, ...] = ()  # Those whose handlers would see an error here.
    suppressed: tuple[ast.expr, ...] = ()  # The arguments of contextlib.suppress.
    in_fstring: bool = False
    echo: str = ""  # The text before this field of an f-string, if it ends with "=".

    def given(self, kind: str, node: Any = None, index: int = 0) -> Place:
        return self._replace(context=Context(self.context, kind, node, index), is_nested=True)


@dataclass(eq=False)
class Binding:
    name: str
    position: Position
    place: Place
    path: str = ""  # What an absolute import binds the name to.
    alias: Any = None
    value: ast.expr | None = None  # What a plain assignment binds it to.
    is_from_afar: bool = False  # Made through `global` or `nonlocal`.
    body: Scope | None = None  # That of the function or class that it defines.


@dataclass(eq=False)
class Reference:
    """A name that is read, with the attributes taken from it, innermost first."""

    name: ast.Name
    attributes: list[ast.Attribute]
    parent: Any
    place: Place

    @property
    def node(self) -> Any:
        return self.attributes[-1] if self.attributes else self.name


def start(node: Any) -> Position:
    return node.lineno, node.col_offset


def end(node: Any) -> Position:
    return node.end_lineno, node.end_col_offset


class Scopes:
    """``prefix`` is our own import name in the code, and ``package`` is where the code lies.

    Every path through us starts with "compat", whichever of our names it is written with.
    """

    def __init__(self, tree: ast.Module, prefix: str = PACKAGE, package: str = "") -> None:
        self._our_names = tuple(f"{name}." for name in {prefix, SECOND_NAME} - {PACKAGE})
        self._package = package
        self.members: list[tuple[ast.Call, ast.Attribute, Place]] = []  # Taken from a result.
        self.module = Scope("module")
        self.imports: list[Binding] = []
        self.stars: list[Binding] = []
        self.references: dict[ast.AST, Reference] = {}  # By their outermost node.
        self.comparisons: list[tuple[ast.Compare, Place]] = []
        self.refusals: list[Place] = []  # Each raise, assert and exit.
        self.strings: list[str] = []  # All but docstrings.
        self.bindings: list[Binding] = []
        self._positions: dict[tuple[Scope, str], tuple[list[Position], bool]] = {}
        self._from_afar: dict[tuple[Scope, str], list[Binding]] = defaultdict(list)
        self._evaluates_annotations = True
        self._walk(tree)
        self._file_bindings()
        self.imported = self._imported_names()
        self.imports.sort(key=lambda binding: binding.position)

    def canonical(self, path: str) -> str:
        if not f"{path}.".startswith(self._our_names):
            return path
        name = next(name for name in self._our_names if f"{path}.".startswith(name))
        return PACKAGE + path[len(name) - 1 :]

    def reaching(self, reference: Reference) -> tuple[Binding, ...]:
        """Return the bindings that a reference may see: none for a builtin or a star import."""
        name = reference.name.id
        scope: Scope | None = reference.place.scope
        may_run_later = reference.place.in_loop
        while scope is not None:
            if scope.declared.get(name) is ast.Global and scope is not self.module:
                scope, may_run_later = self.module, True
                continue
            is_visible = scope.kind != "class" or scope is reference.place.scope
            if is_visible and name in scope.bindings:
                found = self._visible(scope, reference, may_run_later)
                if found or scope.kind != "class":
                    return found
            may_run_later = may_run_later or scope.kind == "function"
            scope = scope.parent
        return ()

    def _visible(
        self, scope: Scope, reference: Reference, may_run_later: bool
    ) -> tuple[Binding, ...]:
        name = reference.name.id
        bindings = scope.bindings[name]
        positions, is_uniform = self._positions[scope, name]
        count = bisect.bisect_right(positions, start(reference.name))
        first = max(count - MAX_BINDINGS, 0)
        # The last binding that surely runs hides those before it.
        for index in reversed(range(first, count)):
            binding = bindings[index]
            is_statement = bool(binding.path or binding.value) and not binding.is_from_afar
            is_beside = is_statement and binding.place.block is reference.place.block
            is_beside = is_beside and scope is reference.place.scope
            if is_beside or not (binding.place.is_nested or binding.is_from_afar):
                first, may_run_later = index, may_run_later and not (is_beside or is_uniform)
                break
        found = bindings[first : first + MAX_BINDINGS if may_run_later else count]
        return tuple(dict.fromkeys([*found, *self._from_afar[scope, name][:MAX_BINDINGS]]))

    def _file_bindings(self) -> None:
        for binding in self.bindings:
            if binding.name not in binding.place.scope.declared:
                binding.place.scope.bindings.setdefault(binding.name, [])
        found = defaultdict(list)
        for binding in self.bindings:
            home = self._home(binding)
            binding.is_from_afar = home is not binding.place.scope
            found[home, binding.name].append(binding)
            if binding.is_from_afar:
                self._from_afar[home, binding.name].append(binding)
        for (scope, name), bindings in found.items():
            scope.bindings[name] = sorted(bindings, key=lambda binding: binding.position)
            paths = {binding.path for binding in bindings}
            positions = [binding.position for binding in scope.bindings[name]]
            self._positions[scope, name] = positions, len(paths) == 1 and "" not in paths

    def _imported_names(self) -> set[str]:
        """The names that may stand for something imported, directly or through an alias."""
        aliases = defaultdict(set)
        for binding in self.bindings:
            if binding.value in self.references:
                aliases[self.references[binding.value].name.id].add(binding.name)
        found = {binding.name for binding in self.imports}
        pending = list(found)
        while pending:
            new = aliases[pending.pop()] - found
            found |= new
            pending += new
        return found

    def _home(self, binding: Binding) -> Scope:
        scope = binding.place.scope
        declared = scope.declared.get(binding.name)
        if declared is ast.Nonlocal:
            while scope.parent and (scope.kind != "function" or binding.name not in scope.bindings):
                scope = scope.parent
        return self.module if declared is ast.Global else scope

    def _walk(self, tree: ast.Module) -> None:
        # A stack of our own, so that the limit on nesting is the same wherever we are called.
        self._stack: list[tuple[Any, Any, Place, int]] = []
        self._depth = 0
        self._block(tree.body, Place(self.module))
        visitors = {getattr(ast, name, None): visit for name, visit in _VISITORS.items()}
        while self._stack:
            node, self._parent, place, self._depth = self._stack.pop()
            if self._depth > MAX_DEPTH:
                raise too_deep(place.statement.lineno)
            self._node = node
            visitors.get(type(node), Scopes._children)(self, node, place)

    def _push(self, place: Place, *nodes: Any) -> None:
        self._stack += [(n, self._node, place, self._depth + 1) for n in nodes if n is not None]

    def _children(self, node: Any, place: Place) -> None:
        for name in node._fields:
            child = getattr(node, name, None)
            if isinstance(child, list):
                self._push(place, *(item for item in child if isinstance(item, ast.AST)))
            elif isinstance(child, ast.AST) and child._fields:
                self._stack.append((child, node, place, self._depth + 1))

    def _block(self, body: Sequence[ast.stmt], place: Place, attempt: Any = None) -> None:
        queued = []
        for index, node in enumerate(body):
            here = Place(place.scope, place.context, body, node, *place[4:])
            queued.append((node, None, here, self._depth + 1))
            if attempt:
                place = place.given("after", attempt, index)
            if isinstance(node, ast.If):
                for kind, branch in (("unless", node.body), ("if", node.orelse)):
                    if branch and (isinstance(branch[-1], _LEAVES) or _skips(branch[-1])):
                        place = place._replace(context=Context(place.context, kind, node.test))
        self._stack += reversed(queued)

    def _bind(self, name: str, position: Position, place: Place, **details: Any) -> Binding:
        self.bindings.append(Binding(name, position, place, **details))
        return self.bindings[-1]

    def _name(self, node: ast.Name, place: Place) -> None:
        parent = self._parent
        if not isinstance(node.ctx, ast.Store) or isinstance(parent, ast.AugAssign):
            self.references[node] = Reference(node, [], parent, place)
        if not isinstance(node.ctx, ast.Store):
            return
        position = start(node)
        if isinstance(parent, ast.NamedExpr):
            scope = place.scope
            while scope.kind == "comprehension" and scope.parent:
                scope = scope.parent
            place, position = place._replace(scope=scope, is_nested=True), end(parent)
        elif place.scope.kind == "comprehension":
            position = (0, 0)
        elif isinstance(place.statement, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
            position = end(place.statement)
        value = parent.value if isinstance(parent, (ast.Assign, ast.AnnAssign)) else None
        self._bind(node.id, position, place, value=value)

    def _attribute(self, node: ast.Attribute, place: Place) -> None:
        chain = [node]
        while isinstance(chain[-1].value, ast.Attribute):
            chain.append(chain[-1].value)
        root = chain[-1].value
        self._depth += len(chain) - 1
        if self._depth > MAX_DEPTH:
            raise too_deep(place.statement.lineno)
        if isinstance(root, ast.Name):
            self.references[node] = Reference(root, chain[::-1], self._parent, place)
        else:
            if isinstance(root, ast.Call):
                self.members.append((root, chain[-1], place))
            self._push(place, root)

    def _constant(self, node: ast.Constant, place: Place) -> None:
        if isinstance(node.value, str) and not isinstance(self._parent, ast.Expr):
            self.strings.append(node.value)

    def _import(self, node: Any, place: Place) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.asname or alias.name.partition(".")[0]
                path = alias.name if alias.asname else name
            else:
                name = alias.asname or alias.name
                path = self._relative(node, alias) if node.level else f"{node.module}.{alias.name}"
            path = self.canonical(path)
            if name == "*":
                binding = Binding(name, end(node), place, path[:-2], alias)
                self.stars.append(binding)
            else:
                binding = self._bind(name, end(node), place, path=path, alias=alias)
            self.imports.append(binding)
            if path == "__future__.annotations":
                self._evaluates_annotations = False

    def _relative(self, node: ast.ImportFrom, alias: ast.alias) -> str:
        """A relative import has a path only if it reaches a vendored copy of us."""
        parts = self._package.split(".")
        path = ".".join(
            filter(None, [*parts[: len(parts) - node.level + 1], node.module, alias.name])
        )
        is_within = self._package and node.level <= len(parts)
        return path if is_within and self.canonical(path) != path else ""

    def _declare(self, node: Any, place: Place) -> None:
        if place.scope is not self.module:
            place.scope.declared.update(dict.fromkeys(node.names, type(node)))

    def _annotation(self, node: Any, place: Place) -> None:
        if node is not None:
            self._push(place if self._evaluates_annotations else place.given("never"), node)

    def _annotated(self, node: ast.AnnAssign, place: Place) -> None:
        is_local = place.scope.kind == "function"
        self._annotation(node.annotation, place.given("never") if is_local else place)
        if node.value or is_local or not isinstance(node.target, ast.Name):
            self._push(place, node.target, node.value)

    def _function(self, node: Any, place: Place) -> None:
        arguments = node.args
        scope = Scope("function", place.scope, node=node)
        inner = Place(scope, place.context, place.block, place.statement)
        self._push(place, *arguments.defaults, *arguments.kw_defaults)
        listed = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        for argument in filter(None, [*listed, arguments.vararg, arguments.kwarg]):
            self._bind(argument.arg, (0, 0), inner)
            self._annotation(argument.annotation, place)
        if isinstance(node, ast.Lambda):
            self._push(inner._replace(in_fstring=place.in_fstring, echo=place.echo), node.body)
        else:
            self._annotation(node.returns, place)
            self._definition(node, place, inner)

    def _class(self, node: ast.ClassDef, place: Place) -> None:
        self._push(place, *node.bases, *node.keywords)
        inner = place._replace(scope=Scope("class", place.scope, node=node), is_nested=False)
        self._definition(node, place, inner)

    def _definition(self, node: Any, place: Place, inner: Place) -> None:
        self._push(place, *node.decorator_list, *getattr(node, "type_params", ()))
        self._bind(node.name, end(node), place, body=inner.scope)
        for call in (each for each in node.decorator_list if isinstance(each, ast.Call)):
            if call.args and (kind := _SKIPPING_DECORATORS.get(last_name(call.func))):
                inner = inner._replace(context=Context(inner.context, kind, call.args[0]))
        self._block(node.body, inner)

    def _comprehension(self, node: Any, place: Place) -> None:
        inner = place.given("maybe")._replace(scope=Scope("comprehension", place.scope))
        for index, generator in enumerate(node.generators):
            self._push(inner if index else place, generator.iter)
            self._push(inner, generator.target)
            for test in generator.ifs:
                self._push(inner, test)
                inner = inner.given("if", test)
        self._push(inner, *(getattr(node, part, None) for part in ("elt", "key", "value")))

    def _if(self, node: ast.If, place: Place) -> None:
        self._push(place, node.test)
        self._block(node.orelse, place.given("unless", node.test))
        self._block(node.body, place.given("if", node.test))

    def _choice(self, node: ast.IfExp, place: Place) -> None:
        self._push(place, node.test)
        self._push(place.given("if", node.test), node.body)
        self._push(place.given("unless", node.test), node.orelse)

    def _boolean(self, node: ast.BoolOp, place: Place) -> None:
        for value in node.values:
            self._push(place, value)
            place = place.given("if" if isinstance(node.op, ast.And) else "unless", value)

    def _loop(self, node: Any, place: Place) -> None:
        inner = place.given("maybe")._replace(in_loop=True)
        self._push(place, getattr(node, "iter", None))
        self._push(inner, getattr(node, "target", None), getattr(node, "test", None))
        self._block(node.orelse, inner)
        self._block(node.body, inner)

    def _with(self, node: Any, place: Place) -> None:
        self._push(place, *node.items)
        for call in (item.context_expr for item in node.items):
            if isinstance(call, ast.Call) and last_name(call.func) in ("suppress", "raises"):
                place = place._replace(suppressed=(*place.suppressed, *call.args))
        self._block(node.body, place.given("maybe"))

    def _try(self, node: ast.Try, place: Place) -> None:
        self._block(node.finalbody, place._replace(is_nested=True))
        self._block(node.orelse, place.given("else", node))
        for handler in node.handlers:
            inner = place.given("except", node)
            self._push(inner, handler.type)
            if handler.name:
                self._bind(handler.name, start(handler), inner)
            self._block(handler.body, inner)
        tried = place.given("maybe")._replace(attempts=(*place.attempts, node))
        self._block(node.body, tried, node)

    def _case(self, node: Any, place: Place) -> None:
        inner = place.given("maybe")
        self._push(inner, node.pattern, node.guard)
        self._block(node.body, inner)

    def _capture(self, node: Any, place: Place) -> None:
        name = getattr(node, "name", None) or getattr(node, "rest", None)
        if name:
            self._bind(name, start(node), place._replace(is_nested=True))
        self._children(node, place)

    def _compare(self, node: ast.Compare, place: Place) -> None:
        self.comparisons.append((node, place))
        self._children(node, place)

    def _refusal(self, node: Any, place: Place) -> None:
        is_assert = isinstance(node, ast.Assert)
        if not _skips(node):
            self.refusals.append(place.given("unless", node.test) if is_assert else place)
        self._children(node, place)

    def _expression(self, node: ast.Expr, place: Place) -> None:
        if gives_up(node):
            self.refusals.append(place)
        self._children(node, place)

    def _fstring(self, node: Any, place: Place) -> None:
        # f"{x=}" is parsed as the text "x=" and then the value.
        for text, value in zip([None, *node.values], node.values):
            before = str(text.value) if isinstance(text, ast.Constant) else ""
            echo = before if before.rstrip().endswith("=") else place.echo
            self._push(place._replace(in_fstring=True, echo=echo), value)


def last_name(node: Any) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _skips(statement: Any) -> bool:
    """Whether a statement ends a test as skipped."""
    call = statement.value if isinstance(statement, ast.Expr) else getattr(statement, "exc", None)
    name = last_name(call.func) if isinstance(call, ast.Call) else ""
    return name in ("skip", "skipTest", "SkipTest", "xfail")


def gives_up(statement: Any) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    exits = isinstance(call, ast.Call) and last_name(call.func) == "exit"
    return exits or isinstance(statement, ast.Raise)


_VISITORS: dict[str, Any] = {
    name: visit
    for names, visit in {
        "Name": Scopes._name,
        "Attribute": Scopes._attribute,
        "Constant": Scopes._constant,
        "Import ImportFrom": Scopes._import,
        "Global Nonlocal": Scopes._declare,
        "AnnAssign": Scopes._annotated,
        "FunctionDef AsyncFunctionDef Lambda": Scopes._function,
        "ClassDef": Scopes._class,
        "ListComp SetComp DictComp GeneratorExp": Scopes._comprehension,
        "If": Scopes._if,
        "IfExp": Scopes._choice,
        "BoolOp": Scopes._boolean,
        "For AsyncFor While": Scopes._loop,
        "With AsyncWith": Scopes._with,
        "Try TryStar": Scopes._try,
        "match_case": Scopes._case,
        "MatchAs MatchStar MatchMapping TypeVar ParamSpec TypeVarTuple": Scopes._capture,
        "Compare": Scopes._compare,
        "Raise Assert": Scopes._refusal,
        "Expr": Scopes._expression,
        "JoinedStr TemplateStr": Scopes._fstring,
    }.items()
    for name in names.split()
}
