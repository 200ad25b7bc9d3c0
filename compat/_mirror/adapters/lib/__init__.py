"""Backends and the runtime."""
