"""Running ``python SCRIPT`` with the old names in force.

The script gets a process of its own. In ours JAX is loaded already, and would ignore a setting such
as JAX_ENABLE_X64 that the script makes before its ``import jax``.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .._names.version_text import numbers
from .hints import with_hint
from .like import wanted

_STARTUP = Path(__file__).with_name("startup")
_PREFIX = "COMPAT_LEGACY_PREFIX"  # Read by startup/sitecustomize.py.
_REPORT = "COMPAT_LEGACY_REPORT"
_LIKE = "COMPAT_LEGACY_LIKE"
_PASSED_ON = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def launch(
    script: str, arguments: Sequence[str], report: bool, like: str | None, is_module: bool
) -> int:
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
    environment.update({_LIKE: like} if like else {})
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    command = [*_program(script, is_module, [sys.executable, *flags]), *arguments]
    with subprocess.Popen(command, env=environment, close_fds=False) as child, _signals_to(child):
        status = child.wait()
    return status if status >= 0 else 128 - status  # As a shell reports a signal.


def _program(script: str, is_module: bool, python: list[str]) -> list[str]:
    if is_module:
        return [*python, "-m", script]
    if script.endswith(".ipynb"):
        return [*python, "-m", "_compat_legacy.legacy.notebook", script]
    is_script = os.path.isfile(script) or os.path.isfile(os.path.join(script, "__main__.py"))
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    command = None if is_script else shutil.which(script, path=folders)
    if command is None:
        return [*python, "--", script]
    with open(command, "rb") as file:
        first_line = file.readline(1024)
    # Its own first line may name another Python, in which nothing of ours would be in force.
    is_python = first_line.startswith(b"#!") and b"python" in first_line
    return [*python, "--", command] if is_python else [command]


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
    if like := numbers(os.environ.get(_LIKE, "")):
        wanted.want(id(PATCHES), like)
    PATCHES.apply()
    sys.excepthook = functools.partial(with_hint, sys.excepthook)
    if os.environ.pop(_REPORT, None):
        process = os.getpid()

        @atexit.register
        def _() -> None:
            if os.getpid() == process:
                print(usage.describe(log.copy()), file=sys.stderr)
