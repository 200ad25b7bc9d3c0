"""Flags that old libraries test before they use jaxlib's sparse lowerings, which went with them."""

cuda_is_supported = False
rocm_is_supported = False
