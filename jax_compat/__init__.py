"""`compat` under a second name, for where a module of the user's has taken the first."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

_HOME = Path(__file__).resolve().parent.parent / "compat"


class _Aliases:
    """Makes each ``jax_compat.x`` the very module ``compat.x``."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith("jax_compat."):
            return None
        real = name.removeprefix("jax_")
        if name.endswith(".__main__"):
            return importlib.util.spec_from_file_location(name, _HOME / "__main__.py")
        loader: Any = self
        is_there = real in sys.modules or importlib.util.find_spec(real)
        return ModuleSpec(name, loader) if is_there else None

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(module.__name__.removeprefix("jax_"))


def _is_compat_ours() -> bool:
    module = sys.modules.get("compat")
    spec = getattr(module, "__spec__", None) if module else importlib.util.find_spec("compat")
    is_home = spec and spec.origin and Path(spec.origin).resolve() == _HOME / "__init__.py"
    # Another distribution with a package of that name writes over that one file.
    return bool(is_home) and b"_exports.fill" in (_HOME / "__init__.py").read_bytes()


if _is_compat_ours():
    sys.meta_path.insert(0, _Aliases())
    sys.modules[__name__] = importlib.import_module("compat")
else:
    __path__ = [str(_HOME)]
    importlib.import_module("._exports", __name__).fill(globals())
