"""Python imports this at its start, in a process that `launcher` made and in that one's children.

It loads compat under a private name, since the script may have a compat.py of its own, and without
its ``__init__``, which would import JAX ahead of the script.
"""

import importlib
import os
import sys
import types

_PACKAGE = "_compat_legacy"


def _start() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    ours = sys.modules.pop(__name__)
    try:
        # The script may start a Python of another environment, which is none of our business.
        if os.environ.get("COMPAT_LEGACY_PREFIX") == sys.prefix:
            _put_in_force(os.path.dirname(os.path.dirname(here)))
        importlib.import_module(__name__)  # The one that ours hides.
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


def _put_in_force(folder: str) -> None:
    package = sys.modules[_PACKAGE] = types.ModuleType(_PACKAGE)
    package.__path__ = [folder]
    try:
        importlib.import_module(f"{_PACKAGE}._former_homes").keep_importable()
        importlib.import_module(f"{_PACKAGE}.legacy.launcher").start()
    except Exception:  # Python would print one line, and run the script without the old names.
        importlib.import_module("traceback").print_exc()
        os._exit(1)


_start()
