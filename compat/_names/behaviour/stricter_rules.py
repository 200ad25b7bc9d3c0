"""Calls that JAX took, and now refuses."""

from .kinds import Stricter

STRICTER: list[Stricter] = []
