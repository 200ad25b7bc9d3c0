"""The release whose results are wanted. This imports no JAX."""

from __future__ import annotations

import sys
import types
from typing import Any

from ..._names.version_text import numbers

# By installation. Copies of this package share it, since a script under `run` may call `install`.
_fresh: Any = types.ModuleType("_jax_compat_like_1", __doc__)
_fresh.releases = {}
RELEASES: dict[int, tuple[int, ...]] = sys.modules.setdefault(_fresh.__name__, _fresh).releases


def release() -> tuple[int, ...] | None:
    return next(iter(RELEASES.copy().values()), None)


def had(path: str) -> bool:
    """Whether a release is wanted that had this name of JAX's."""
    if (like := release()) is None or not path.startswith("jax"):
        return False
    from ..._names import census, releases

    index = census.releases().index(releases.around(like)[0])
    return census.rows().get(path, ".")[index:][:1] not in (".", "")


def want(key: int, asked: tuple[int, ...]) -> None:
    if release() not in (None, asked):
        other = ".".join(map(str, release() or ()))
        raise ValueError(f"The results of JAX {other} are in force. Uninstall that call first.")
    RELEASES[key] = asked


def checked(like: str) -> tuple[int, ...]:
    """Return the numbers of a release that may be asked for."""
    from ..._dispatch.release import DESCRIPTION, JAX_RELEASE, OLDEST

    asked = numbers(like, alone=True) if isinstance(like, str) else None
    if asked is None or len(asked) < 3:
        raise ValueError(f"like takes a release of JAX in full, such as '0.4.23', not {like!r}.")
    if asked > JAX_RELEASE:
        raise ValueError(
            f"{DESCRIPTION} cannot give the results of JAX {like}, which came later. "
            "Install that release or a newer one."
        )
    if asked < OLDEST:
        import logging

        logging.getLogger("compat").warning(
            "compat knows JAX's results from %s on. It gives those, and %s may have had others.",
            ".".join(map(str, OLDEST)),
            like,
        )
    return asked
