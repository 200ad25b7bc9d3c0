"""Names directly in jax, and jax.nn."""
