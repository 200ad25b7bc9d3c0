"""Old names put back on JAX itself, for libraries that you cannot edit."""

# Nothing here may import JAX or NumPy: `startup` loads it before a script's first line.

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from .._names.version_text import numbers
from . import launcher, supplied, usage, version
from .hooks import MemberHook
from .like import wanted
from .patches import LOCK, PATCHES
from .usage import Use

__all__ = ["Installation", "Use", "install", "run", "uninstall"]

_PACKAGES = ("jax", "jaxlib", "numpy", "scipy")
_UNDER_RUN = "_compat_legacy.legacy"
# By id. Holding them keeps the ids from being reused.
_in_force: dict[int, Installation] = {}


class Installation:
    """What `install` returns. As a context manager, it is undone when the block ends."""

    def __init__(self) -> None:
        self._log: usage.Log = {}
        self._members: list[MemberHook] = []

    def __enter__(self) -> Installation:
        return self

    def __exit__(self, *_: object) -> None:
        self.uninstall()

    def uninstall(self) -> None:
        """Undo this call of `install`. JAX is as it was once no other call is in force."""
        with LOCK:
            for table in (
                _in_force,
                usage.LOGS,
                version.PRETENDED,
                wanted.RELEASES,
                supplied.NAMES,
            ):
                table.pop(id(self), None)
            while self._members:
                self._members.pop().undo()
            if not (_in_force or id(PATCHES) in usage.LOGS):  # The second is `run`.
                PATCHES.undo()
        PATCHES.follow_wanted_release()

    def supply(self, path: str, value: Any) -> None:
        """Give old code your own stand-in for a name or a member that JAX has lost.

        Where JAX still has it, it stays JAX's own. This is undone with the installation.

        Args:
            path: A name such as ``"jax.core.new_main"``, in a module that may be gone too, or a
                member such as ``"jax.Array.unsafe_buffer_pointer"``. It may be NumPy's or SciPy's.
            value: The stand-in. For a member it is as in a class body: a function is a method.
        """
        from .owners import classes_of

        parts = path.split(".") if isinstance(path, str) else []
        if len(parts) < 2 or parts[0] not in _PACKAGES or not all(map(str.isidentifier, parts)):
            raise ValueError(
                f"supply takes a dotted path in one of {', '.join(_PACKAGES)}, such as "
                f"'jax.core.new_main', not {path!r}."
            )
        if id(self) not in _in_force:
            raise RuntimeError("This installation has been undone. Call install() again.")
        parent, _, name = path.rpartition(".")
        owners = classes_of(parent)
        for owner in owners:
            if not hasattr(owner, name):
                self._members.append(MemberHook(owner, name, path, value))
        if not owners:
            supplied.NAMES.setdefault(id(self), {})[path] = value
            PATCHES.catch_up()

    def used(self) -> list[Use]:
        """Return each line that relied on an old name while this was in force, earliest first."""
        return list(self._log)

    def report(self) -> str:
        """Return `used` as text, grouped by name."""
        return usage.describe(self._log.copy())


def install(*, pretend: Mapping[str, str] | None = None, like: str | None = None) -> Installation:
    """Give old code the names, members and keywords that JAX and NumPy have dropped.

    Call it before you import that code. A second call changes nothing more.

    Args:
        pretend: For a package that refuses a newer JAX outright, the version that its ``<`` and
            ``>`` comparisons should use, as in ``{"oldlib": "0.4.23"}``.
        like: The release of JAX whose results that code should get, random numbers included, as in
            ``"0.4.23"``. With none, results are the installed release's, and a change is logged.
    """
    # `run` has loaded these files under another name, and two copies would change things twice.
    running = sys.modules.get(_UNDER_RUN)
    if running and running.__name__ != __name__ and running.__file__ == __file__:
        theirs: Installation = running.install(pretend=pretend, like=like)
        _in_force[id(theirs)] = theirs
        return theirs
    if not isinstance(pretend, (Mapping, type(None))):
        raise TypeError(f"pretend must be a dict such as {{'oldlib': '0.4.23'}}, not {pretend!r}.")
    pretend = dict(pretend or {})
    for package, text in pretend.items():
        if not (isinstance(package, str) and isinstance(text, str) and numbers(text)):
            raise ValueError(
                "pretend maps a package's name to a version, as in {'oldlib': '0.4.23'}, "
                f"but it has {package!r}: {text!r}."
            )
    release = None if like is None else wanted.checked(like)
    installation = Installation()
    with LOCK:
        if release:
            wanted.want(id(installation), release)
        _in_force[id(installation)] = installation
        usage.LOGS[id(installation)] = installation._log
        version.PRETENDED[id(installation)] = pretend
    try:
        PATCHES.apply()
        PATCHES.follow_wanted_release()
    except BaseException:
        installation.uninstall()
        raise
    return installation


def uninstall() -> None:
    """Undo every call of `install`. Code keeps the objects that it has already imported."""
    with LOCK:
        for installation in list(_in_force.values()):
            installation.uninstall()
            _in_force.pop(id(installation), None)


def run(
    script: str | os.PathLike[str],
    arguments: Sequence[str] = (),
    report: bool = False,
    *,
    like: str | None = None,
    module: bool = False,
) -> int:
    """Run ``python SCRIPT ARGUMENTS...`` under `install`, in a new process.

    Args:
        script: A file, a folder or zip file with a ``__main__.py``, a notebook, or a command.
        arguments: The rest of the script's ``sys.argv``.
        report: Whether to list the old names that were used and the results that changed, on
            standard error at the end.
        like: As for `install`.
        module: Whether ``script`` names a module, as for ``python -m``.

    Returns:
        The exit status, or 128 plus the number of the signal that ended the script.
    """
    if isinstance(arguments, (str, bytes)):
        raise TypeError(f"arguments must be a list of strings, as in [{arguments!r}].")
    if like is not None:
        wanted.checked(like)
    return launcher.launch(os.fspath(script), list(arguments), report, like, module)
