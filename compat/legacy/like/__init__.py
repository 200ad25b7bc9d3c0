"""Giving an earlier release's results, or saying that a result has changed since."""
