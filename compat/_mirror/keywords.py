"""Small wrappers that add a call form. Each returns the function itself if it has that form."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from .._dispatch.release import DESCRIPTION

Function = Callable[..., Any]
Parameter = inspect.Parameter


def parameter(function: Function, name: str) -> Parameter | None:
    """Return a keyword parameter, unless it is absent or kept only to warn or refuse."""
    found = inspect.signature(function).parameters.get(name)
    if found is None or found.kind not in (found.KEYWORD_ONLY, found.POSITIONAL_OR_KEYWORD):
        return None
    is_deprecated = type(found.default) is object or type(found.default).__name__ == "DeprecatedArg"
    return None if is_deprecated else found


def takes(function: Function | None, *names: str) -> bool:
    return function is not None and all(parameter(function, name) for name in names)


def is_optional(function: Function, name: str) -> bool:
    return inspect.signature(function).parameters[name].default is not Parameter.empty


def unless_it_takes(ours: Function, *names: str) -> Callable[[Any], Function]:
    """Return an adapter that keeps JAX's function if it has these keywords, and else gives ours."""
    return lambda original: original if takes(original, *names) else ours


def with_synonyms(function: Function, *spellings: str) -> Function:
    """Accept each spelling of one keyword."""
    others = [name for name in spellings if not takes(function, name)]
    if not others:
        return function
    current = next(name for name in spellings if name not in others)

    @functools.wraps(function)
    def renamed(*args: Any, **kwargs: Any) -> Any:
        for name in others:
            if name not in kwargs:
                continue
            value = kwargs.pop(name)
            if value is None:
                continue
            if kwargs.get(current) is not None:
                raise TypeError(f"{function.__name__} takes {name} or {current}, but got both.")
            kwargs[current] = value
        return function(*args, **kwargs)

    return renamed


def ignoring(function: Function, name: str) -> Function:
    """Accept a keyword that has no bearing on the result."""
    if takes(function, name):
        return function

    @functools.wraps(function)
    def without(*args: Any, **kwargs: Any) -> Any:
        kwargs.pop(name, None)
        return function(*args, **kwargs)

    return without


def only_unset(function: Function, name: str, advice: str) -> Function:
    """Accept a keyword that this release cannot honour, while it is None, False or empty."""
    if takes(function, name):
        return function

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if kwargs.pop(name, None):
            raise unsupported(function.__name__, name, advice)
        return function(*args, **kwargs)

    return checked


def with_positions(function: Function, kept: int, *names: str) -> Function:
    """Accept these keywords by position too, after the first ``kept`` arguments."""
    kinds = [getattr(parameter(function, name), "kind", None) for name in names]
    if all(kind is Parameter.POSITIONAL_OR_KEYWORD for kind in kinds):
        return function

    @functools.wraps(function)
    def positional(*args: Any, **kwargs: Any) -> Any:
        if len(args) > kept:
            kwargs = as_keywords(function.__name__, names, args[kept:], kwargs)
        return function(*args[:kept], **kwargs)

    return positional


def with_default(function: Function, position: int, name: str, value: Any) -> Function:
    """Let a call leave out an argument that only later releases make optional."""
    if is_optional(function, name):
        return function

    @functools.wraps(function)
    def defaulted(*args: Any, **kwargs: Any) -> Any:
        if len(args) <= position:
            kwargs.setdefault(name, value)
        return function(*args, **kwargs)

    return defaulted


def as_keywords(
    caller: str, names: tuple[str, ...], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> dict[str, Any]:
    if len(args) > len(names):
        raise TypeError(f"{caller} got too many positional arguments: the last is {names[-1]}.")
    for name in names[: len(args)]:
        if name in kwargs:
            raise TypeError(f"{caller} got multiple values for argument {name!r}.")
    return {**dict(zip(names, args)), **kwargs}


def unsupported(caller: str, option: str, advice: str) -> NotImplementedError:
    return NotImplementedError(f"{caller}: {DESCRIPTION} cannot honour {option}. {advice}")
