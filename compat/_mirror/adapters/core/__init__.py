"""Abstract values, jaxprs and traces."""
