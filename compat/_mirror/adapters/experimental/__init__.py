"""host_callback and export."""
