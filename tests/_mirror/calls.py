"""The record of which tests call which of the table's adapters and supplied names."""

CALLED = set()


def calls(*paths):
    """Declare that the test below calls these names through the mirror."""
    CALLED.update(paths)
    return lambda test: test


def calls_in(module, names):
    """As `calls`, for the names of one module."""
    return calls(*(f"{module}.{name}" for name in names.split()))
