"""The scoreboard: old releases of JAX libraries, run unmodified on the newest JAX."""
