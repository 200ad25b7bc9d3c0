"""This project's own runs on real releases, on top of `compat.matrix`."""

import importlib.util
import sys
import types
from pathlib import Path

# nox runs with no JAX, which `import compat` loads and `compat.matrix` does not need.
if importlib.util.find_spec("jax") is None:
    sys.modules["compat"] = types.ModuleType("compat")
    sys.modules["compat"].__path__ = [str(Path(__file__).parent.parent / "compat")]
