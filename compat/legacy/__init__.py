"""Old names put back on JAX itself, for libraries that you cannot edit."""

# Nothing here may import JAX or NumPy: `startup` loads it before a script's first line.

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from .._names.version_text import numbers
from . import launcher, usage, version
from .patches import LOCK, PATCHES
from .usage import Use

__all__ = ["Installation", "Use", "install", "run", "uninstall"]

# By id. Holding them keeps the ids from being reused.
_in_force: dict[int, Installation] = {}


class Installation:
    """What `install` returns. As a context manager, it is undone when the block ends."""

    def __init__(self) -> None:
        self._log: dict[Use, None] = {}

    def __enter__(self) -> Installation:
        return self

    def __exit__(self, *_: object) -> None:
        self.uninstall()

    def uninstall(self) -> None:
        """Undo this call of `install`. JAX is as it was once no other call is in force."""
        with LOCK:
            for table in (_in_force, usage.LOGS, version.PRETENDED):
                table.pop(id(self), None)
            if not _in_force:
                PATCHES.undo()

    def used(self) -> list[Use]:
        """Return each line that relied on an old name while this was in force, earliest first."""
        return list(self._log)

    def report(self) -> str:
        """Return `used` as text, grouped by name."""
        return usage.describe(self.used())


def install(*, pretend: Mapping[str, str] | None = None) -> Installation:
    """Give old code the names, modules and keywords that JAX and NumPy have dropped.

    Call it before you import that code. A second call changes nothing more.

    Args:
        pretend: For a package that refuses a newer JAX outright, the version that its ``<`` and
            ``>`` comparisons should use, as in ``{"oldlib": "0.4.23"}``.
    """
    if not isinstance(pretend, (Mapping, type(None))):
        raise TypeError(f"pretend must be a dict such as {{'oldlib': '0.4.23'}}, not {pretend!r}.")
    pretend = dict(pretend or {})
    for package, text in pretend.items():
        if not (isinstance(package, str) and isinstance(text, str) and numbers(text)):
            raise ValueError(
                "pretend maps a package's name to a version, as in {'oldlib': '0.4.23'}, "
                f"but it has {package!r}: {text!r}."
            )
    installation = Installation()
    with LOCK:
        _in_force[id(installation)] = installation
        usage.LOGS[id(installation)] = installation._log
        version.PRETENDED[id(installation)] = pretend
    try:
        PATCHES.apply()
    except BaseException:
        installation.uninstall()
        raise
    return installation


def uninstall() -> None:
    """Undo every call of `install`. Code keeps the objects that it has already imported."""
    with LOCK:
        for installation in list(_in_force.values()):
            installation.uninstall()


def run(script: str | os.PathLike[str], arguments: Sequence[str] = (), report: bool = False) -> int:
    """Run ``python SCRIPT ARGUMENTS...`` under `install`, in a new process.

    Args:
        script: A file, or a folder or zip file with a ``__main__.py``.
        arguments: The rest of the script's ``sys.argv``.
        report: Whether to list the old names that were used, on standard error at the end.

    Returns:
        The exit status, or 128 plus the number of the signal that ended the script.
    """
    if isinstance(arguments, (str, bytes)):
        raise TypeError(f"arguments must be a list of strings, as in [{arguments!r}].")
    return launcher.launch(os.fspath(script), list(arguments), report)
