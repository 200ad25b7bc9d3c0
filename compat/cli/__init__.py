"""The command line: ``python -m compat``, also installed as ``jax-compat``."""

from .parser import main

__all__ = ["main"]
