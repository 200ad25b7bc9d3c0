"""Running ``python SCRIPT`` with the old names in force.

The script gets a process of its own. In ours JAX is loaded already, and would ignore a setting such
as JAX_ENABLE_X64 that the script makes before its ``import jax``.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

_STARTUP = Path(__file__).with_name("startup")
_PREFIX = "COMPAT_LEGACY_PREFIX"  # Read by startup/sitecustomize.py.
_REPORT = "COMPAT_LEGACY_REPORT"
_PASSED_ON = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def launch(script: str, arguments: Sequence[str], report: bool) -> int:
    environment = dict(os.environ)
    flags: list[str] = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
    if sys.flags.ignore_environment:  # The child must read our PYTHONPATH, and nothing else.
        flags = ["-s" if flag == "-I" else flag for flag in flags if flag != "-E"]
        environment = {key: each for key, each in environment.items() if key[:6] != "PYTHON"}
    if getattr(sys.__stdout__, "write_through", False):
        flags.append("-u")
    search = [str(_STARTUP), environment.get("PYTHONPATH")]
    environment.update({"PYTHONPATH": os.pathsep.join(filter(None, search)), _PREFIX: sys.prefix})
    environment.update({_REPORT: "1"} if report else {})
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    command = [sys.executable, *flags, "--", script, *arguments]
    with subprocess.Popen(command, env=environment, close_fds=False) as child, _signals_to(child):
        status = child.wait()
    return status if status >= 0 else 128 - status  # As a shell reports a signal.


@contextlib.contextmanager
def _signals_to(child: subprocess.Popen[bytes]) -> Iterator[None]:
    def pass_on(number: int, frame: Any) -> None:
        if number != signal.SIGINT or not _is_in_foreground():  # A terminal sends Ctrl-C to both.
            child.send_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    names = [name for name in ("SIGINT", *_PASSED_ON) if is_main and hasattr(signal, name)]
    before = {name: signal.signal(getattr(signal, name), pass_on) for name in names}
    try:
        yield
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), signal.SIG_DFL if handler is None else handler)


def _is_in_foreground() -> bool:
    if os.name == "nt":
        return True
    with contextlib.suppress(OSError), open(os.ctermid(), "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def start() -> None:
    """In the script's process: put the old names in force as soon as there is a module for them."""
    from . import usage
    from .patches import PATCHES

    log = usage.LOGS[id(PATCHES)] = {}
    PATCHES.apply()
    sys.meta_path.insert(0, _AfterImport(PATCHES.catch_up))
    if os.environ.pop(_REPORT, None):
        process = os.getpid()

        @atexit.register
        def _() -> None:
            if os.getpid() == process:
                print(usage.describe(log), file=sys.stderr)


class _AfterImport:
    """A finder that leaves the work to the others, and acts once JAX or NumPy is loaded."""

    def __init__(self, action: Any) -> None:
        self._action = action

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in ("jax", "numpy"):
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self._action)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any, action: Any) -> None:
        self._loader, self._action = loader, action

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        spec: Any = module.__spec__
        module.__loader__ = spec.loader = self._loader
        self._loader.exec_module(module)
        spec._initializing = False  # Python says so itself only after we return.
        self._action()
