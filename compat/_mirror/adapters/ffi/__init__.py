"""Calls to foreign functions."""
