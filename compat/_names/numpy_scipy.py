"""The names that NumPy and SciPy have dropped."""

# The modules that held them.
HOLDERS = ("numpy",)
