"""Noticing a static keyword that goes unread, while a parameter keeps its default."""

from __future__ import annotations

import difflib
import dis
import inspect
import warnings
from collections.abc import Collection, Iterable
from typing import Any


def warn_of_unread(name: str, keywords: Collection[str], readers: Iterable[Any]) -> None:
    """``readers`` are the functions that get the call's keywords."""
    named, defaulted, reads_all = set(), [], False
    for reader in filter(callable, readers):
        function = getattr(reader, "py_func", reader)
        try:
            parameters = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):
            reads_all = True
            continue
        for each in parameters:
            if each.kind is each.VAR_KEYWORD:
                reads_all = reads_all or _reads(function, each.name)
            elif each.default is not each.empty and each.name not in (*keywords, "outs"):
                defaulted.append(each.name)
            named.add(each.name)
    for keyword in keywords:
        # What reads them all may well read this one, unless it looks like a slip.
        near = difflib.get_close_matches(keyword, defaulted, 1, 0.75 if reads_all else 0)
        if keyword not in named and near:
            warnings.warn(
                f"{name}: nothing names the keyword {keyword!r}, and {near[0]!r} keeps its "
                "default. Correct the spelling, or name the keyword in the shape rule.",
                stacklevel=4,
            )


def _reads(function: Any, variable: str) -> bool:
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return True
    steps = (step for step in dis.get_instructions(function) if "LOAD_" in step.opname)
    names = (step.argval if isinstance(step.argval, tuple) else (step.argval,) for step in steps)
    return variable in function.__code__.co_cellvars or any(variable in each for each in names)
