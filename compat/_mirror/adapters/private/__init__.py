"""The internals that old libraries import."""
