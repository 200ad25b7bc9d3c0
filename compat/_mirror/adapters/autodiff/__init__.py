"""Derivative rules and the symbolic zero."""
