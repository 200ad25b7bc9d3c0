"""jax.lax."""
