"""Answer questions about the installed JAX's behaviour. The census runs this on each release.

The file that it is given holds the questions, as JSON, and gets the answers.
"""

from __future__ import annotations

import json
import runpy
import sys
import warnings
from pathlib import Path
from typing import Any

import jax
import numpy as np

# By its path, so that JAX is measured with nothing of compat loaded.
_holds = runpy.run_path("compat/_names/behaviour/kinds.py")["holds"]


def members_of(sample: Any) -> list[str]:
    def has(name: str) -> bool:
        try:
            getattr(sample, name)
        except Exception as error:  # Some are there only to say that they are gone.
            return not isinstance(error, AttributeError)
        return True

    names = (name for name in dir(sample) if not name.startswith("_"))
    return [name for name in names if name not in jax.config.values and has(name)]


def answer(kind: str, source: str) -> Any:
    scope = {"__name__": "old_code", "jax": jax, "jnp": jax.numpy, "np": np}
    if kind == "options":
        return sorted(jax.config.values)
    if kind == "members":
        return members_of(eval(source, scope))
    try:
        return _holds(source, scope)
    except Exception:
        return None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    file = Path(sys.argv[1])
    file.write_text(json.dumps([answer(*each) for each in json.loads(file.read_text())]))
