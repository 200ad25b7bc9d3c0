"""jax.numpy and jax.dtypes."""
