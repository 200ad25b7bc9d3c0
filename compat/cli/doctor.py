"""The `doctor` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from .._dispatch import survey
from ..ops.custom_op import CustomOp
from .look_ups import choose_all
from .output import Exit, printable, say, say_json

_EXPECTED = {
    "call": [0.0, 1.0, 4.0],
    "jit": [0.0, 1.0, 4.0],
    "vmap": [[0.0, 1.0, 4.0], [1.0, 4.0, 9.0]],
    "grad": [0.0, 2.0, 4.0],
}


def _square(x: Any, out: Any) -> None:
    for i in range(x.size):
        out[i] = x[i] * x[i]


def _trials() -> dict[str, Callable[[], Any]]:
    op = CustomOp("doctor_square", _square, out_shapes=lambda x: x)
    op.defjvp(lambda dx, x: 2 * x * dx)
    x = np.arange(3, dtype=np.float32)
    return {
        "call": lambda: op(x),
        "jit": lambda: jax.jit(op)(x),
        "vmap": lambda: jax.vmap(op)(np.stack([x, x + 1])),
        "grad": lambda: jax.grad(lambda x: op(x).sum())(x),
    }


def _try_op() -> dict[str, dict[str, Any]]:
    results = {}
    for name, expected in _EXPECTED.items():
        got = error = None
        try:
            with jax.default_device(jax.devices("cpu")[0]):
                got = _trials()[name]().tolist()
        except Exception as failure:
            error = f"{type(failure).__name__}: {failure}"
        results[name] = {"ok": got == expected, "expected": expected, "got": got, "error": error}
    return results


def _warnings() -> list[str]:
    try:
        from ..ops.cpu import numba_internals
    except ImportError:  # The op reports it.
        return survey.warnings()
    untried = f"{numba_internals.DESCRIPTION} is not among those that compat was tested on."
    return survey.warnings() + ([] if numba_internals.IS_KNOWN else [untried])


def execute(options: argparse.Namespace) -> int:
    choices, problems = choose_all()
    report: dict[str, Any] = {"versions": survey.versions(), "choices": choices}
    if not options.json:
        _print_table("Versions", report["versions"])
        _print_table("Dispatch", choices)
        sys.stdout.flush()  # These must reach the user even if native code crashes.

    results = _try_op()
    is_well = not problems and all(result["ok"] for result in results.values())
    if options.json:
        say_json(
            {
                **report,
                "op": results,
                "warnings": _warnings(),
                "problems": problems,
                "ok": is_well,
            }
        )
    else:
        _print_table("A numba op on the CPU", {n: _outcome(r) for n, r in results.items()})
        for line in [*(f"Warning: {warning}" for warning in _warnings()), *problems]:
            say(printable(line))
        say("compat works here." if is_well else "compat does not work here.")
    return Exit.FINE if is_well else Exit.FOUND


def _outcome(result: dict[str, Any]) -> str:
    if result["ok"]:
        return f"ok, {result['got']}"
    return f"FAILED, {result['error'] or '{got} in place of {expected}'.format(**result)}"


def _print_table(title: str, rows: dict[str, Any]) -> None:
    say(title)
    width = max(map(len, rows))
    for name, value in rows.items():
        say(f"  {name:<{width}}  {printable('not installed' if value is None else value)}")
    say()
