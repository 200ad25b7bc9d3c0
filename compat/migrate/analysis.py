"""One reading of a module, which `check` and `migrate` share."""

from __future__ import annotations

import functools
import io
import re
import tokenize

from . import support
from .aims import Aim
from .dropped_uses import may_have_any
from .flow import Flow
from .scopes import Scopes
from .source import Source
from .uses import Uses

_MENTION = re.compile(r"\b(jax|jaxlib|brainpy|brainstate)\b")
_IGNORE = re.compile(r"#\s*jax-compat:\s*ignore\b")


class Analysis:
    def __init__(self, text: str, aim: Aim, package: str = "") -> None:
        self.source, self._aim, self._package = Source(text), aim, package
        self.is_relevant = bool(_MENTION.search(text) or may_have_any(text))

    @functools.cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.source.tree, self._aim.prefix, self._package)

    @functools.cached_property
    def as_written(self) -> Uses:
        return Uses(Flow(self.scopes, self._aim, False, support.every()), self.ignored)

    @functools.cached_property
    def as_meant(self) -> Uses:
        """With its guards as they will be once rewritten, on the wanted releases alone."""
        return Uses(Flow(self.scopes, self._aim, True, self._aim.releases), self.ignored)

    @functools.cached_property
    def ignored(self) -> set[int]:
        """The lines with our comment. On a statement's first or last line, it covers them all."""
        if not _IGNORE.search(self.source.text):
            return set()
        found: set[int] = set()
        first, marked = 0, 0
        for token in tokenize.generate_tokens(io.StringIO(self.source.text, newline=None).readline):
            line = token.start[0]
            if token.type == tokenize.COMMENT and _IGNORE.search(token.string):
                found.add(marked := line)
            elif token.type == tokenize.NEWLINE:
                found.update(range(first, line + 1) if first and marked in (first, line) else ())
                first = 0
            elif token.type not in (
                tokenize.COMMENT,
                tokenize.NL,
                tokenize.INDENT,
                tokenize.DEDENT,
            ):
                first = first or line
        return found
