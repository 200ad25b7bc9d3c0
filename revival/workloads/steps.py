"""What every workload shares: ``python use_LIBRARY.py OUTPUT [STEP...]`` runs its steps.

Each step stands alone, and adds a line of JSON to OUTPUT as it ends, so a crash loses no others.
Nothing here uses JAX or compat.
"""

from __future__ import annotations

import json
import sys
import sysconfig
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

Numbers = Any  # Arrays and scalars, in any nest of lists, tuples and dicts.

_STEPS: dict[str, Callable[[], Numbers]] = {}


def step(function: Callable[[], Numbers]) -> Callable[[], Numbers]:
    _STEPS[function.__name__] = function
    return function


def data(*shape: int, seed: int = 0) -> np.ndarray:
    """Inputs from the one stream that NumPy promises never to change."""
    return np.random.RandomState(seed).standard_normal(shape).astype("float32")


def refuses(error: type[BaseException], call: Callable[[], Any], saying: str = "") -> bool:
    """Whether a library's own check fires. Any other error fails the step."""
    try:
        call()
    except error as raised:
        if saying not in str(raised):
            raise
        return True
    return False


def main() -> None:
    for name in sys.argv[2:] or _STEPS:
        # The runner credits what is logged from here on to this step.
        print(f"\n[step {name}]", file=sys.stderr, flush=True)
        try:
            _write(step=name, numbers=_as_lists(_STEPS[name]()))
        except Exception as error:
            _write_failure(name, error)
    print("\n[step end]", file=sys.stderr, flush=True)


def _as_lists(numbers: Numbers) -> Any:
    if isinstance(numbers, Mapping):
        return [_as_lists(numbers[key]) for key in sorted(numbers)]
    if isinstance(numbers, (list, tuple)):
        return [_as_lists(each) for each in numbers]
    if isinstance(numbers, float):
        return float(f"{numbers:.6g}")
    if isinstance(numbers, int):
        return int(numbers)
    array = np.asarray(numbers)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"A step must give real numbers, not {numbers!r}.")
    return _as_lists(array.tolist())


def _write_failure(name: str, error: BaseException) -> None:
    frames = traceback.extract_tb(error.__traceback__)
    # Only the library and its companions are in this environment's own folder.
    library = Path(sysconfig.get_path("purelib"))
    inside = [frame for frame in frames if library in Path(frame.filename).parents]
    frame = (inside or [each for each in frames if each.filename == sys.argv[0]] or frames)[-1]
    file = Path(frame.filename).relative_to(library) if inside else Path(frame.filename).name
    _write(
        step=name,
        error=" ".join(f"{type(error).__name__}: {error}".split())[:240],
        where=f"{file}:{frame.lineno}: {frame.line}",
        traceback="".join(traceback.format_exception(type(error), error, error.__traceback__)),
    )


def _write(**record: Any) -> None:
    with open(sys.argv[1], "a") as output:
        print(json.dumps(record), file=output)


# Each workload imports this module first, so that a library that cannot be imported is reported.
sys.excepthook = lambda kind, error, frames: _write_failure("import", error)
