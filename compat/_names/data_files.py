"""Reading this room's data. `jax-compat vendor` replaces this module with one that holds it."""

from pathlib import Path


def read_text(name: str) -> str:
    return Path(__file__).parent.joinpath(name).read_text(encoding="utf-8")
