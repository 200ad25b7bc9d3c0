"""Rewriting import statements with LibCST, which keeps their comments and layout.

LibCST is far slower than `ast`, so it gets the statements that change, once each, and no others.
"""

from __future__ import annotations

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from .import_order import ImportOrder, Spot, is_alone
from .scopes import Place
from .source import Edit, Source, line_end

_REST_OF_LINE = re.compile(r"[ \t\f]*(#[^\r\n]*)?(\r\n|\r|\n|\Z)")


class Change(NamedTuple):
    """What becomes of one statement."""

    place: Place
    paths: dict[ast.alias, str]  # The new dotted path of a name, or "" to drop it.
    added: list[str]  # Statements to put after it.
    kept_for_others: list[ast.alias]  # Unused now, so a linter must be told.


def edits(source: Source, changes: Sequence[Change], order: ImportOrder) -> Iterator[Edit]:
    arrivals: dict[int, list[tuple[Spot, str, str]]] = defaultdict(list)
    written, travelling, filled = [], set(), set()
    for change in changes:
        node, kept = change.place.statement, _statements(source, change)
        comment = _rest_of_line(source, node)[1] or "" if is_alone(source, node) else ""
        # A comment on the line may be meant for any part of it.
        is_free = not comment or len(kept or ()) == 1
        moved = [text for text in kept or () if is_free and _has_moved(node, text)]
        spots = {text: order.spot(change.place, text) for text in [*moved, *change.added]}
        for text, spot in spots.items():
            if spot:
                filled.add(id(change.place.block))
                tail = f"  {comment}" if comment and text in moved else ""
                travelling |= {node} if tail else set()
                arrivals[spot.line].append((spot, _indent(source, node), text + tail))
        kept = kept and [text for text in kept if not spots.get(text)]
        written.append((change._replace(added=[t for t in change.added if not spots[t]]), kept))

    emptied = {c.place.statement for c, kept in written if kept == [] and not c.added}
    for change, kept in written:
        node, block = change.place.statement, change.place.block
        if node not in emptied:
            yield from _in_place(source, change, kept)
            continue
        start, end = source.span(node)
        is_last_hope = node is block[0] and emptied.issuperset(block)
        is_last_hope = is_last_hope and id(block) not in filled
        if not is_alone(source, node) or is_last_hope:
            yield Edit(start, end, "pass")
        elif (rest := _rest_of_line(source, node))[1] and node not in travelling:
            yield Edit(start, rest.start(1), "")
        else:
            yield Edit(source.starts[node.lineno - 1], rest.end(), "")
            yield from _closing_gap(source, order.sections(change.place), node, emptied, arrivals)
    for line, found in arrivals.items():
        newline, at = source.newline(min(line, len(source.lines))), source.starts[line - 1]
        text = ""
        for is_new in (False, True):
            lines = dict.fromkeys(
                i + t + newline for spot, i, t in sorted(found) if spot.starts_section == is_new
            )
            is_first = not text and is_new and _is_all_gone(order, changes, line, emptied)
            text += newline * bool(is_new and lines and not is_first) + "".join(lines)
        yield Edit(at, at, text)


def _is_all_gone(
    order: ImportOrder, changes: Sequence[Change], line: int, emptied: set[ast.stmt]
) -> bool:
    """Whether nothing is left of the section that ends before a line."""
    ends = (c for c in changes if c.place.statement.end_lineno == line - 1)
    sections = (s for c in ends for s in order.sections(c.place) if c.place.statement in s)
    return any(map(emptied.issuperset, sections))


def _closing_gap(
    source: Source,
    run: list[list[Any]],
    node: Any,
    emptied: set[ast.stmt],
    arrivals: Collection[int],
) -> Iterator[Edit]:
    """Take away the blank line after a section that is now empty."""
    for section in run[:-1]:
        is_empty = section[-1] is node and emptied.issuperset(section)
        is_filled = any(section[0].lineno <= line <= node.end_lineno + 1 for line in arrivals)
        if is_empty and not is_filled and not source.lines[node.end_lineno].strip():
            yield Edit(source.starts[node.end_lineno], source.starts[node.end_lineno + 1], "")


def _in_place(source: Source, change: Change, kept: list[str] | None) -> Iterator[Edit]:
    node, added = change.place.statement, change.added
    start, end = source.span(node)
    rest = _rest_of_line(source, node) if is_alone(source, node) else None
    separator = source.newline(node.end_lineno) + _indent(source, node) if rest else "; "
    if kept == []:
        kept, added = added, []
    if kept:
        yield Edit(start, end, separator.join(kept))
    tail = "".join(separator + statement for statement in added)
    if change.kept_for_others and rest and node.lineno == node.end_lineno and "noqa" not in rest[0]:
        tail = "  # noqa: F401" + tail
    if tail:
        # After the statement's own comment, which may be a `noqa`.
        after = rest.end() - len(rest[2]) if rest else end
        yield Edit(after, after, tail)


def _rest_of_line(source: Source, node: ast.stmt) -> Any:
    return _REST_OF_LINE.match(source.text, source.span(node)[1])


def _indent(source: Source, node: ast.stmt) -> str:
    return source.text[source.starts[node.lineno - 1] : source.span(node)[0]]


def _has_moved(node: Any, text: str) -> bool:
    """Whether a statement that comes of an import starts with another module."""
    return text.split()[1].rstrip(",") != (getattr(node, "module", None) or node.names[0].name)


def _statements(source: Source, change: Change) -> list[str] | None:
    """Return the statements that take an import's place, or None if it stays as it is."""
    if not change.paths:
        return None
    node = change.place.statement
    if all(change.paths.get(alias) == "" for alias in node.names):
        return []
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
