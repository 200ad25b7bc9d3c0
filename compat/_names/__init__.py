"""The table of JAX's names, and which release has each. It is data, and imports no JAX."""
