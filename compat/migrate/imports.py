"""Rewriting import statements with LibCST, which keeps their comments and layout.

LibCST is far slower than `ast`, so it gets the statements that change, once each, and no others.
"""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from .scopes import Place
from .source import Edit, Source, line_end

_REST_OF_LINE = re.compile(r"[ \t\f]*(#[^\r\n]*)?(\r\n|\r|\n|\Z)")


class Change(NamedTuple):
    """What becomes of one statement."""

    place: Place
    paths: dict[ast.alias, str]  # The new dotted path of a name, or "" to drop it.
    added: list[str]  # Statements to put after it.


def edits(source: Source, changes: Sequence[Change]) -> Iterator[Edit]:
    written = [(change, _statements(source, change)) for change in changes]
    emptied = {c.place.statement for c, kept in written if kept == [] and not c.added}
    for change, kept in written:
        node, block = change.place.statement, change.place.block
        start, end = source.span(node)
        indent = source.text[source.starts[node.lineno - 1] : start]
        rest = _REST_OF_LINE.match(source.text, end)
        is_continued = node.lineno > 1 and source.lines[node.lineno - 2].rstrip().endswith("\\")
        is_alone = rest is not None and not indent.strip() and not is_continued
        separator = source.newline(node.end_lineno) + indent if is_alone else "; "

        added = change.added
        if kept == []:
            kept, added = added, []
        if kept:
            yield Edit(start, end, separator.join(kept))
        if added:
            # After the statement's own comment, which may be a `noqa`.
            after = rest.end() - len(rest[2]) if rest and is_alone else end
            yield Edit(after, after, "".join(separator + statement for statement in added))
        if node in emptied:
            is_last_hope = node is block[0] and emptied.issuperset(block)
            if not (rest and is_alone) or is_last_hope:
                yield Edit(start, end, "pass")
            elif rest[1]:
                yield Edit(start, rest.start(1), "")
            else:
                yield Edit(start - len(indent), rest.end(), "")


def _statements(source: Source, change: Change) -> list[str] | None:
    """Return the statements that take an import's place, or None if it stays as it is."""
    if not change.paths:
        return None
    node = change.place.statement
    text = source.segment(node)
    module = cst.parse_module(re.sub(r"\r\n?", "\n", text) + "\n")
    statement: Any = cst.ensure_type(module.body[0], cst.SimpleStatementLine).body[0]
    paths = [change.paths.get(alias) for alias in node.names]
    split = _split_from if isinstance(node, ast.ImportFrom) else _split_plain
    newline = line_end(source.lines[node.lineno - 1]) or "\n"
    return [module.code_for_node(part).replace("\n", newline) for part in split(statement, paths)]


@functools.lru_cache(256)
def _dotted(path: str) -> Any:
    return cst.parse_expression(path)


def _split_plain(statement: cst.Import, paths: list[str | None]) -> list[cst.CSTNode]:
    names = [
        alias.with_changes(name=_dotted(path)) if path else alias
        for alias, path in zip(statement.names, paths)
        if path != ""
    ]
    if not names:
        return []
    names[-1] = names[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)
    return [statement.with_changes(names=names)]


def _split_from(statement: cst.ImportFrom, paths: list[str | None]) -> list[cst.CSTNode]:
    if isinstance(statement.names, cst.ImportStar):
        return [statement.with_changes(module=_dotted(paths[0]))] if paths[0] else []
    groups: dict[str, list[cst.ImportAlias]] = {}
    same = statement.module and get_full_name_for_node(statement.module)
    for alias, path in zip(_with_own_comments(statement), paths):
        module, _, name = (path or "").rpartition(".")
        module = "" if module == same else module
        if name and name != alias.evaluated_name:
            asname = alias.asname or cst.AsName(cst.Name(alias.evaluated_name))
            alias = alias.with_changes(name=cst.Name(name), asname=asname)
        if path != "":
            groups.setdefault(module, []).append(alias)
    found: list[cst.CSTNode] = []
    for module, names in groups.items():
        part = _closed(statement, names)
        if found and part.lpar:  # The first has the comments that follow the bracket.
            opening = _without_comments(part.lpar.whitespace_after)
            part = part.with_changes(lpar=part.lpar.with_changes(whitespace_after=opening))
        found.append(part.with_changes(module=_dotted(module)) if module else part)
    return found


def _with_own_comments(statement: Any) -> list[Any]:
    """Give the last name a comma, and with it the comments and line end before the bracket."""
    *names, last = statement.names
    comma = last.comma if isinstance(last.comma, cst.Comma) else cst.Comma()
    if statement.rpar and comma.whitespace_after.empty:
        comma = comma.with_changes(whitespace_after=statement.rpar.whitespace_before)
    return [*names, last.with_changes(comma=comma)]


def _has_comments(space: Any) -> bool:
    is_broken = isinstance(space, cst.ParenthesizedWhitespace)
    return is_broken and any(line.comment for line in (space.first_line, *space.empty_lines))


def _without_comments(space: Any) -> Any:
    if not _has_comments(space):
        return space
    return space.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())


def _closed(statement: Any, names: list[Any]) -> cst.ImportFrom:
    """Return the statement with only these names, ending as it did before."""
    *names, last = names
    before, after = last.comma.whitespace_before, last.comma.whitespace_after
    closing = _with_own_comments(statement)[-1].comma.whitespace_after
    if not _has_comments(after):
        after = _without_comments(closing)
    elif isinstance(closing, cst.ParenthesizedWhitespace):
        after = after.with_changes(last_line=closing.last_line)
    has_comma = isinstance(statement.names[-1].comma, cst.Comma) or _has_comments(before)
    comma = cst.Comma(whitespace_before=before) if has_comma else cst.MaybeSentinel.DEFAULT
    rpar = statement.rpar and statement.rpar.with_changes(whitespace_before=after)
    return statement.with_changes(names=[*names, last.with_changes(comma=comma)], rpar=rpar)
