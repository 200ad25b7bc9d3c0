"""Building jaxprs by hand."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable
from typing import Any

from ...._dispatch.choices import first_found
from ...classes import AdaptedClass, Arguments
from . import debug_info as info
from .avals import AbstractValue

_core = first_found("jaxprs", "jax._src:core")
_EQUATION_FIELDS = ("invars", "outvars", "primitive", "params", "effects", "source_info", "ctx")
_counts = itertools.count()


def _parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


_VAR_FIELDS = _parameters(_core.Var)


def _var_arguments(*args: Any, **kwargs: Any) -> Arguments:
    # The aval came after a count and a suffix to 0.4.24, and after a suffix to 0.6.1.
    place = next((i for i, arg in enumerate(args) if isinstance(arg, AbstractValue)), len(args))
    if place > 2 or (place == len(args) and "aval" not in kwargs):
        raise TypeError("Var takes an abstract value: write Var(aval).")
    leading = {("suffix" if isinstance(arg, str) else "count"): arg for arg in args[:place]}
    given = {"count": next(_counts), "suffix": "", **leading, **kwargs}
    given.update(zip(("aval", "initial_qdd", "final_qdd"), args[place:]))
    labels = ("count", "suffix")  # They only named the variable in print.
    kept = [n for n in given if n in _VAR_FIELDS or (n not in labels and given[n] is not None)]
    return (), {name: given[name] for name in kept}


def adapt_var(own: Any) -> Any:
    is_plain = _VAR_FIELDS.index("aval") + 1
    return own and AdaptedClass(
        own, arguments=_var_arguments, takes=lambda count, names: (count, names) == (is_plain, ())
    )


def adapt_gensym(own: Any) -> Callable[..., Any] | None:
    if own is None or "jaxprs" in _parameters(own):  # To 0.4.24.
        return own and _numbering_gensym(own)

    def gensym(jaxprs: Any = None, suffix: str = "") -> Callable[[Any], Any]:
        """Return a function that makes a new variable of an abstract value."""
        return own(jaxprs if isinstance(jaxprs, str) else suffix) if takes_suffix else own()

    takes_suffix = "suffix" in _parameters(own)
    return gensym


def _numbering_gensym(own: Any) -> Callable[..., Any]:
    def gensym(jaxprs: Any = None, suffix: str = "") -> Callable[[Any], Any]:
        """Return a function that makes a new variable of an abstract value."""
        return own(None, jaxprs) if isinstance(jaxprs, str) else own(jaxprs, suffix)

    return gensym


def adapt_new_jaxpr_eqn(own: Any) -> Callable[..., Any] | None:
    if own is None or "ctx" in _parameters(own):
        return own

    def new_jaxpr_eqn(
        invars: Any,
        outvars: Any,
        primitive: Any,
        params: Any,
        effects: Any,
        source_info: Any = None,
        ctx: None = None,
    ) -> Any:
        """Make an equation. Before 0.4.29, equations have no context."""
        return own(invars, outvars, primitive, params, effects, source_info)

    return new_jaxpr_eqn


def adapt_equation(own: Any) -> Any:
    if own is None:
        return None
    fields = _parameters(own)

    def arguments(*args: Any, **kwargs: Any) -> Arguments:
        given = {"effects" if name == "effs" else name: value for name, value in kwargs.items()}
        given = dict(**dict(zip(_EQUATION_FIELDS, args)), **given)
        context = given.pop("ctx", None)
        if {*given} != {*_EQUATION_FIELDS[:-1]} or len(args) > len(_EQUATION_FIELDS):
            raise TypeError(f"JaxprEqn takes {', '.join(_EQUATION_FIELDS)}; ctx is optional.")
        values = [given[name] for name in _EQUATION_FIELDS[:-1]]
        if "ctx" in fields:
            values.append(context or _core.new_jaxpr_eqn([], [], None, {}, _core.no_effects).ctx)
        return tuple(values), {}

    return AdaptedClass(
        own,
        arguments=arguments,
        takes=lambda count, names: {*fields[count:]} == {*names} and count <= len(fields),
    )


def adapt_jaxpr(own: Any) -> Any:
    if own is None:
        return None
    fields = _parameters(own)

    def arguments(*args: Any, **kwargs: Any) -> Arguments:
        if args and isinstance(args[0], own):  # From 0.11, this closes a jaxpr.
            return args, kwargs
        if len(args) > len(fields):
            raise TypeError(f"Jaxpr takes {', '.join(fields)}.")
        given = dict(**dict(zip(fields, args)), **kwargs)
        if "is_high" not in fields and not given.get("is_high"):
            given.pop("is_high", None)
        if "invars" in given and "outvars" in given:
            given.update(invars=list(given["invars"]), outvars=list(given["outvars"]))
            counts = len(given["invars"]), len(given["outvars"])
            given["debug_info"] = _with_names(given.get("debug_info"), *counts)
        return (), given

    def takes(count: int, names: tuple[str, ...]) -> bool:
        has_info = count > fields.index("debug_info") or "debug_info" in names
        is_right = has_info and info.TAKES_UNKNOWN_NAMES if info.IS_REQUIRED else not has_info
        return is_right and {*names} <= {*fields}

    return AdaptedClass(own, arguments=arguments, takes=takes)


def _with_names(given: Any, inputs: int, outputs: int) -> Any:
    if given is None:
        return info.describe("Jaxpr", None) if info.IS_REQUIRED else None
    if info.TAKES_UNKNOWN_NAMES:
        return given
    return given._replace(
        arg_names=("",) * inputs if given.arg_names is None else given.arg_names,
        result_paths=("",) * outputs if given.result_paths is None else given.result_paths,
    )


def adapt_closed_jaxpr(own: Any) -> Any:
    if own is not _core.Jaxpr:
        return own

    # From 0.11 the two are one class, whose first parameter has another name.
    def arguments(*args: Any, **kwargs: Any) -> Arguments:
        return ((kwargs.pop("jaxpr"), *args) if "jaxpr" in kwargs else args), kwargs

    return AdaptedClass(own, arguments=arguments, takes=lambda count, names: "jaxpr" not in names)


def close(jaxpr: Any) -> Any:
    """Return a jaxpr, closed or without constants, as a closed one."""
    return jaxpr if hasattr(jaxpr, "consts") else _core.ClosedJaxpr(jaxpr, ())


def traverse_jaxpr_params(f: Callable[[Any], Any], params: dict[str, Any]) -> dict[str, Any]:
    """Apply a function to the jaxprs among an equation's parameters. Of several, the last wins."""
    kinds = (_core.Jaxpr, getattr(_core, "ClosedJaxpr", _core.Jaxpr))
    found = {}
    for name, value in params.items():
        for each in value if isinstance(value, (tuple, list)) else [value]:
            if isinstance(each, kinds):
                found[name] = f(each)
    return found


def check_valid_jaxtype(x: Any) -> None:
    """Raise a TypeError for a value that JAX cannot trace."""
    if not _core.valid_jaxtype(x):
        raise TypeError(f"{x!r}, of {type(x)}, is not a valid JAX type")
