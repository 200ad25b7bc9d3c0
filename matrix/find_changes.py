"""List the calls whose results differ between two releases: candidates for `Changed` entries.

    python -m matrix.find_changes OLD NEW [--calls FILE] [--like]

The calls are the examples in NEW's docstrings, or a file's lines. A call that raises on either
release is passed over. With --like, NEW runs under ``legacy.install(like=OLD)``.
"""

from __future__ import annotations

import argparse
import doctest
import importlib
import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .environments import prepare
from .probing import run_probe
from .releases import select

_MODULES = """
    numpy numpy.linalg numpy.fft lax lax.linalg nn nn.initializers random ops image tree tree_util
    scipy.special scipy.linalg scipy.signal scipy.stats scipy.fft scipy.ndimage scipy.integrate
""".split()  # noqa: SIM905
RAISED = "raised"
_IMPORTS = (
    "import jax, jax.numpy as jnp, jax.scipy as jsp, numpy as np; from jax import lax, random"
)


def examples() -> Iterator[list[str]]:
    """Yield the statements of each docstring."""
    seen = set()
    for name in ["jax", *(f"jax.{name}" for name in _MODULES)]:
        for member in list(vars(importlib.import_module(name)).values()):
            if callable(member) and ">>>" in (text := member.__doc__ or "") and text not in seen:
                seen.add(text)
                try:
                    yield [each.source for each in doctest.DocTestParser().get_examples(text)]
                except ValueError:  # It is not indented as doctest wants.
                    continue


def summary(value: Any) -> Any:
    """Return a result as JSON: an array as a dict, and a container as its kind and its items."""
    if isinstance(value, (list, tuple)):
        return ["list" if isinstance(value, list) else "tuple", *map(summary, value)]
    if isinstance(value, dict):
        return ["dict", *map(summary, value.values())]
    if not (hasattr(value, "__array__") or isinstance(value, (int, float, complex))):
        return None
    array = np.asarray(value)
    parts = array.ravel()[:200].astype(complex).view(float)
    return {"type": f"{array.dtype}{list(array.shape)}", "values": parts.tolist()}


def results(statements: list[str], scope: dict[str, Any]) -> Iterator[Any]:
    for source in statements:
        try:
            try:
                code = compile(source, "<call>", "eval")
            except SyntaxError:
                code = compile(source, "<call>", "exec")
            yield summary(eval(code, scope))
        except Exception:
            yield RAISED


def is_same(old: Any, new: Any) -> bool:
    if old in (None, RAISED) or new in (None, RAISED):
        return True
    if isinstance(old, str):
        return old == new
    if isinstance(old, list) or isinstance(new, list):
        return type(old) is type(new) and len(old) == len(new) and all(map(is_same, old, new))
    tolerance = 2e-2 if "float16" in old["type"] else 1e-4
    return old["type"] == new["type"] and np.allclose(
        old["values"], new["values"], tolerance, tolerance / 10, equal_nan=True
    )


def probe(file: Path) -> None:
    """Answer the question in a file, under a release's own Python."""
    warnings.simplefilter("ignore")
    question = json.loads(file.read_text())
    if question is None:
        file.write_text(json.dumps(list(examples())))
        return
    if question["like"]:
        importlib.import_module("compat.legacy").install(like=question["like"])
    scope = {"__name__": "old_code"}
    exec(_IMPORTS, scope)
    file.write_text(json.dumps([list(results(each, {**scope})) for each in question["programs"]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--calls", type=Path, help="a file with a statement on each line")
    parser.add_argument("--like", action="store_true", help="show only what --like leaves")
    asked = parser.parse_args()
    [old], [new] = select([asked.old]), select([asked.new])
    name = "find_changes"
    programs = (
        [asked.calls.read_text().splitlines()] if asked.calls else run_probe(prepare(new), name)
    )
    before = run_probe(prepare(old), name, {"programs": programs, "like": None})
    after = run_probe(prepare(new), name, {"programs": programs, "like": asked.like and old.jax})
    for program in zip(programs, before, after):
        for source, was, now in zip(*program):
            if not is_same(was, now):
                print(f"{source.strip()}\n  {old.jax}: {was!s:.200}\n  {new.jax}: {now!s:.200}")


if __name__ == "__main__":
    if len(sys.argv) == 2 and sys.argv[1].endswith(".json"):  # As `run_probe` starts it.
        probe(Path(sys.argv[1]))
    else:
        main()
