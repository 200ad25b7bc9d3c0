"""Having every module look for the parts of JAX that it needs, for `doctor`."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator

from .._dispatch.choices import CHOICES, HOMELESS
from .._python.pickling import PACKAGE

ROOMS = ("_dispatch", "_builder", "_mirror", "legacy")


def _modules() -> Iterator[str]:
    for room in ROOMS:
        folders = importlib.import_module(f"{PACKAGE}.{room}").__path__
        yield from (each.name for each in pkgutil.walk_packages(folders, f"{PACKAGE}.{room}."))


def choose_all() -> tuple[dict[str, str], list[str]]:
    """Return the choices, and what is wrong with any."""
    problems, unavailable = [], {}
    for module in _modules():
        name = module.rpartition(".")[2]
        try:
            importlib.import_module(module)
        except ImportError as error:
            # Only the feature that needs it fails, as Pallas does where JAX has none.
            unavailable[name] = f"unavailable: {error}"
        except Exception as error:
            problems.append(f"Dispatch for {name} failed. {type(error).__name__}: {error}")
    problems += [
        f"This JAX lacks {names} ({concern}), so what needs it will refuse. Upgrade jax-compat."
        for concern, names in HOMELESS.items()
    ]
    ordered = sorted({**CHOICES, **unavailable}.items(), key=lambda item: item[0].lower())
    return dict(ordered), problems
