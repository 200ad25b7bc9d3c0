"""The parts of JAX that compat's own features stand on. Each module chooses once, at import."""

# First: under `run`, a pickle may lead here before JAX is loaded, and loading it imports from us.
import jax as _jax  # noqa: F401

from . import release  # noqa: F401
