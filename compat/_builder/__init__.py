"""XLA's old builder, the rules that were written for it, and the handlers that they call."""
