"""Record which keywords each of our adapters really takes, by calling it with them."""

from __future__ import annotations

import inspect
import json
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import jax
import numpy as np

from compat._mirror.classes import AdaptedClass
from compat._mirror.outcomes import outcome
from compat._mirror.resolve import find

# Made-up arguments could crash native code.
_NOT_CALLED = ("jaxlib.", "jax.lib.", "jax.interpreters.mlir.", "jax.interpreters.xla.")


def mark(path: str, keyword: str) -> str:
    """Return "+" if it is taken, "u" if only as None, "." if not, and "?" for JAX's own object."""
    found = find(path)
    if outcome(path) != "s" or not (isinstance(found, AdaptedClass) or callable(found)):
        return "?"
    function = found._stand_in if isinstance(found, AdaptedClass) else found
    try:
        is_class = isinstance(found, AdaptedClass)
        parameters = inspect.signature(found.own if is_class else found).parameters
        outer = inspect.signature(function, follow_wrapped=False).parameters.values()
    except (TypeError, ValueError):
        return "+"
    named = [each.name for each in outer if each.kind is not each.POSITIONAL_ONLY]
    if not (is_class or keyword in named or any(each.kind is each.VAR_KEYWORD for each in outer)):
        return "."
    needed = [
        name
        for name, each in parameters.items()
        if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]
    if keyword in needed or path.startswith(_NOT_CALLED):
        return "+"
    if _refuses(function, len(needed), keyword, None):
        return "."
    return "u" if _refuses(function, len(needed), keyword, True) else "+"


def _refuses(function: Any, count: int, keyword: str, value: Any) -> bool:
    unknown = rf"(unexpected keyword argument|passed as keyword arguments:) '{keyword}'"
    try:
        # Or jit would object to an array as a static argument first.
        with jax.disable_jit():
            jax.eval_shape(lambda x: function(*[x] * count, **{keyword: value}), np.ones((2, 2)))
    except Exception as error:
        return re.search(rf"{unknown}|cannot honour {keyword}\b", str(error)) is not None
    return False


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    file = Path(sys.argv[1])
    questions = (label.removesuffix("=)").split("(") for label, _ in json.loads(file.read_text()))
    file.write_text(json.dumps([mark(*question) for question in questions]))
