"""Wrapped functions and small helpers."""
