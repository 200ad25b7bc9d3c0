"""The code behind the table's `Supplied` and `Adapted` entries. Each module loads on first use."""

from ... import _dispatch  # noqa: F401  # It loads JAX before any adapter is half imported.
